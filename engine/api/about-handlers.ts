import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { PopulaceError } from "../errors.ts";
import { NOTICES_FILE } from "../installation.ts";
import type { Notices } from "../notices.ts";
import { handler } from "./handler.ts";

export const aboutHandlers = {
  notices: handler({}, async () => {
    if (!existsSync(NOTICES_FILE))
      throw new PopulaceError("not-built", "The notices are not built. Run npm run build.");
    return JSON.parse(await readFile(NOTICES_FILE, "utf8")) as Notices;
  }),
};
