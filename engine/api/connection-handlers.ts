import { handler } from "./handler.ts";

export const connectionHandlers = {
  secretsAreKept: handler({}, ({ engine }) => engine.secrets.areKept()),
};
