import { z } from "zod";
import { exportNetwork, exportStudy, exportTrips, TABLE_FORMATS } from "../analysis/export/export.ts";
import { writeBundle } from "../bundle/write.ts";
import { InputError } from "../errors.ts";
import { writeReport } from "../report/report.ts";
import { handler, identifier, pathOrAddress } from "./handler.ts";

/** For hosts only, since they write to a path. */
export const exportHandlers = {
  /** With `trips`, only the trips of that run. */
  exportStudy: handler(
    {
      study: identifier,
      folder: pathOrAddress,
      trips: identifier.optional(),
      format: z.enum(TABLE_FORMATS).default("csv"),
    },
    ({ engine }, input) =>
      input.trips === undefined
        ? exportStudy(engine.workspace, input.study, input.folder, engine.modelName, input.format)
        : exportTrips(engine.workspace, input.trips, input.folder, input.format),
  ),

  writeStudyFile: handler(
    {
      study: identifier,
      file: pathOrAddress,
      kind: z.enum(["report", "bundle", "bundle-without-microdata"]),
    },
    (
      { engine },
      { study, file, kind },
    ): Promise<{ file: string; warnings: string[]; withoutMicrodata?: boolean }> =>
      kind === "report"
        ? writeReport(engine, study, file)
        : writeBundle(engine, study, file, kind !== "bundle"),
  ),

  exportNetwork: handler(
    { study: identifier, run: identifier, folder: pathOrAddress },
    async ({ engine }, { study, run, folder }) => {
      if (engine.workspace.run(run).study !== study)
        throw new InputError("no-such-run", `${run} is no run of ${study}.`);
      using open = engine.runs.open(run);
      return await exportNetwork(open, folder);
    },
  ),
};
