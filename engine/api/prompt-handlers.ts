import { z } from "zod";
import { parseStudy } from "../study/check.ts";
import { previewPrompts } from "../study/preview.ts";
import { handler, identifier, wholeNumber } from "./handler.ts";

const document = z.unknown();

export const promptHandlers = {
  previewPrompts: handler({ document, arm: identifier, agent: wholeNumber }, ({ engine }, input) =>
    previewPrompts(parseStudy(input.document, engine.catalogue), input.arm, input.agent, engine.catalogue),
  ),
};
