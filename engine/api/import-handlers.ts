import { basename } from "node:path";
import { z } from "zod";
import { unwrap } from "../errors.ts";
import { readMapping } from "../inputs/people/mapping.ts";
import { handler, pathOrAddress } from "./handler.ts";
import { box, countProperty, sheet, title } from "./input-handlers.ts";
import { AS_PROPOSED } from "./people-import.ts";

const file = pathOrAddress.transform((path) => ({ path, name: basename(path) }));

/** For hosts only, since they read from a path. */
export const importHandlers = {
  importPopulation: handler(
    { title, file, sheet: sheet.optional(), mapping: file.optional(), skipBadRows: z.boolean().optional() },
    ({ engine }, input) => {
      const mapping = input.mapping ? readMapping(input.mapping) : AS_PROPOSED;
      return engine.imports.people.add({ ...input.file, sheet: input.sheet }, input.title, {
        ...mapping,
        ...(input.skipBadRows && { leaveOutBadRows: true }),
      });
    },
  ),

  proposeMapping: handler({ file, sheet: sheet.optional() }, ({ engine }, input) =>
    engine.imports.people.propose({ ...input.file, sheet: input.sheet }),
  ),

  importNetwork: handler(
    { title, file, nodes: file.optional(), directed: z.boolean().optional() },
    ({ engine }, order) => engine.imports.addNetwork(order),
  ),

  importQuestionnaire: handler({ title: title.optional(), file }, ({ engine }, input) => {
    const { id, counts, warnings } = engine.imports.addQuestionnaire(input.file, input.title);
    return { id, counts, warnings };
  }),

  importCity: handler(
    { title, map: z.union([file, box]), gtfs: file.optional(), zones: file.optional(), countProperty },
    async ({ engine: { imports } }, request) => {
      imports.startCity(request);
      const state = await imports.settled();
      if (state.status === "failed") unwrap({ error: state.failure });
      return imports.keepCity();
    },
  ),
};
