import { setImmediate } from "node:timers/promises";
import { InputError } from "../errors.ts";
import { RunFile } from "../store/run-file.ts";
import { checkStudy } from "../study/design/check.ts";
import { receiptIn, recordLetter, timeOf, type Letter, type Receipt } from "../study/run/outside-letters.ts";
import { refuseCrowd } from "../study/design/size.ts";
import { alone } from "../study/design/waves.ts";
import type { BridgeMeans } from "./means.ts";
import type { RequestOf } from "./requests.ts";

/** A message is the timeline's `agents.tell`, and is checked as one. */
function letterOf({ runs, catalogue }: BridgeMeans, request: RequestOf<"message">): Letter {
  const { id, run, agent, text, title = "the message", from, importance, emotion, topic, stance } = request;
  using open = runs.open(run);
  const { study } = open.stage.header;
  refuseCrowd(study, "takes no messages, since its agents share their profiles.");
  open.requireAgent(agent);
  const entry = {
    id: "message",
    action: "agents.tell",
    who: { agents: [agent] },
    settings: { text, title, from, importance, emotion, topic, stance },
  };
  const { study: checked, issues } = checkStudy({ ...alone(study), timeline: [entry] }, catalogue);
  if (checked !== null && issues.length === 0) return { request: id, entry: checked.timeline[0]! };
  const problems = issues.map(({ path, message }) => `${path.split(".").at(-1)} ${message}`);
  throw new InputError("bad-request", `${problems.join("; ")}.`);
}

/** For a run that no thread of this process is executing. */
function leaveInFile({ workspace, queue }: BridgeMeans, run: string, letter: Letter): Receipt {
  const { study, result } = workspace.run(run);
  using file = new RunFile(workspace.runPath(run), { mustExist: true });
  const earlier = receiptIn(file, letter);
  if (earlier !== undefined) return earlier;
  if (result !== null) throw new InputError("run-finished", `The run ${run} has finished.`);
  if (workspace.study(study).state === "cancelled")
    throw new InputError("study-cancelled", `${study} was cancelled.`);

  const sitting = queue.sittingOf(study);
  if (sitting ? sitting.isRunning(run) : workspace.isStudyLocked(study))
    throw new InputError("study-busy", `${run} is being run by another Populace process.`);
  const record = () => ({ time: timeOf(recordLetter(file, letter)), applied: false });
  // A sitting holds the study's lock already.
  return sitting ? record() : queue.whileIdle(study, record);
}

/** A running run takes it between two instants. A stopped one keeps it for when it goes on. */
export async function sendMessage(means: BridgeMeans, request: RequestOf<"message">): Promise<Receipt> {
  const letter = letterOf(means, request);
  const { live } = means.queue;
  for (let running = live.get(request.run); running; running = live.get(request.run)) {
    const receipt = await running.deliver(letter);
    if (receipt !== undefined) return receipt;
    // The sitting lets go of the run a moment after its thread does.
    await setImmediate();
  }
  return leaveInFile(means, request.run, letter);
}
