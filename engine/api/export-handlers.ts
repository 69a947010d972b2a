import { exportNetwork, exportStudy, exportTrips } from "../analysis/export.ts";
import { InputError } from "../errors.ts";
import { handler, identifier, pathOrAddress } from "./handler.ts";

/** For hosts only, since they write to a path. */
export const exportHandlers = {
  /** With `trips`, only the trips of that run. */
  exportStudy: handler(
    { study: identifier, folder: pathOrAddress, trips: identifier.optional() },
    ({ engine }, input) =>
      input.trips === undefined
        ? exportStudy(engine.workspace, input.study, input.folder, engine.modelName)
        : exportTrips(engine.workspace, input.trips, input.folder),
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
