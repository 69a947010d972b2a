import type { Input } from "../../engine/api/api.ts";
import { RunFile } from "../../engine/store/run-file.ts";
import { withOnlyArms } from "../../engine/study/design/arms.ts";
import { smokeOf, type openLab } from "./lab.ts";

type Lab = ReturnType<typeof openLab>;
type Settings = Partial<Input<"saveServer">["settings"]>;

export const orderFor = (servers: { address: string }[], settings: Settings = {}, concurrency = 4) => ({
  settings: { endpoints: servers.map(({ address }) => ({ address, concurrency })), ...settings },
});

/** One small run on this model. */
export const studyOn = (
  reference: string,
  values: Record<string, unknown> = {},
  template = "polarization",
) => {
  const study = smokeOf(template, { "mind.kind": "model", "mind.model": reference, ...values });
  return withOnlyArms(study, [study.arms.at(-1)!.id]);
};

export function recordOf({ engine }: Lab, run: string) {
  using file = new RunFile(engine.workspace.runPath(run), { mustExist: true });
  return { header: file.header()!, ledger: [...file.view.allDecisions()] };
}
