import { InputError } from "../../errors.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { HOUR } from "../../kernel/calendar.ts";
import { RunFile } from "../../store/run-file.ts";
import type { Workspace } from "../../store/workspace.ts";
import { parseStudy } from "../design/check.ts";
import { INTERVENTIONS } from "../design/schema.ts";
import { refuseCrowd } from "../design/size.ts";
import { endTimeOf } from "../run/stage.ts";
import { alone } from "../design/waves.ts";

/**
 * Records an intervention for the next second of each run, from where a resume or a replay takes it. Nothing is
 * written unless it suits every run. The caller must hold the study's lock.
 */
export function interveneByHand(
  workspace: Workspace,
  catalogue: Catalogue,
  runs: string[],
  entry: Record<string, unknown>,
) {
  if (INTERVENTIONS.find(({ action }) => action === entry.action)?.isMeasurement)
    throw new InputError(
      "bad-intervention",
      "A survey is no intervention. Field it under Surveys, at any moment.",
    );

  const checked = [...new Set(runs)].map((run) => {
    if (workspace.run(run).result !== null)
      throw new InputError("run-finished", `The run ${run} has finished.`);
    using file = new RunFile(workspace.begunRunPath(run), { mustExist: true });
    const { study, parent } = file.header()!;
    refuseCrowd(
      study,
      "takes no interventions, since its agents share their profiles. Vary its seeding by arms.",
    );
    const time = Math.max(file.firstOpenTime(), (parent?.time ?? 0) + 1);
    if (time > endTimeOf(study)) throw new InputError("run-finished", `The run ${run} is on its last step.`);

    const earlier = [...study.timeline, ...file.byHand().filter(({ request }) => request === undefined)];
    let number = 1;
    while (earlier.some(({ id }) => id === `by-hand-${number}`)) number++;
    const timed = { ...entry, id: `by-hand-${number}`, atHour: time / HOUR, everyHours: 0, untilHour: 0 };
    return {
      run,
      time,
      entry: parseStudy({ ...alone(study), timeline: [...earlier, timed] }, catalogue).timeline.at(-1)!,
    };
  });
  for (const { run, entry: timed } of checked) {
    using file = new RunFile(workspace.runPath(run), { mustExist: true });
    file.addByHand(timed);
  }
  return checked.map(({ run, time, entry: { id } }) => ({ run, time, id }));
}
