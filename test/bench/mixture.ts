import { basename } from "node:path";
import { max, mean, sum } from "simple-statistics";
import type { Answer, AskedCase, Batch, Mind } from "../../engine/kernel/question.ts";
import type { WeighRequest } from "../../engine/minds/language-model.ts";
import { unpack } from "../../engine/minds/mixture/frozen.ts";
import { Observer } from "../../engine/minds/mixture/observer.ts";
import { predict } from "../../engine/minds/mixture/surrogate.ts";
import { meanInterval } from "../../engine/analysis/intervals.ts";
import { SHIPPED_ONLY } from "../../engine/inputs/catalogue.ts";
import { RunFile } from "../../engine/store/run-file.ts";
import { withOnlyArms } from "../../engine/study/design/arms.ts";
import { inputsOf } from "../../engine/study/design/declarations.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { Stage } from "../../engine/study/run/stage.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { rehearsalFor, allowanceIn, textsOf } from "../../engine/study/teaching/surrogate-plan.ts";
import type { Message } from "../../engine/systems/crowd/questions.ts";
import { STANCES } from "../../engine/systems/crowd/stances.ts";
import { populace } from "../support/cli.ts";
import { newFolder } from "../support/files.ts";
import { historyOf, openLab } from "../support/lab.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import {
  decisionsIn,
  EFFECTS,
  MIXED_MIND,
  recoveredEffects,
  taughtStudy,
  teach,
  type Decision,
} from "../support/teacher.ts";
import { judge } from "./target.ts";

const TOLERATED_POINTS = 2;
const FEWEST = { training: 100, audits: 30 };
/** As many as the model can answer in full in a quarter of an hour. */
const PROFILES = 24;
const SCRIPTED_PROFILES = 200;

const points = (share: number | null) => (100 * share!).toFixed(1);

/** Runs a command in a new workspace, whose cache is therefore cold. */
function runCold(...command: string[]) {
  const workspace = newFolder();
  console.log(`\npopulace run ${command.map((word) => basename(word)).join(" ")}`);
  const started = performance.now();
  const { status, stderr, json } = populace(workspace, "run", ...command);
  if (status !== 0) throw new Error(stderr);
  return { workspace, study: json.study as string, minutes: (performance.now() - started) / 60_000 };
}

export async function benchTeacher(): Promise<boolean[]> {
  await using lab = openLab(scriptedModel({ weigh: teach }));
  const { runs } = await lab.run(taughtStudy());
  const recovered = recoveredEffects(await decisionsIn(lab.engine.workspace.runPath(runs[0]!.id)));
  console.log("\nAgainst a scripted teacher");
  return (["profile", "stance", "treatment"] as const).map((effect) =>
    judge(
      `The effect of ${effect} is ${points(EFFECTS[effect])}, and the surrogate has ${points(recovered[effect])}. Gap`,
      100 * Math.abs(recovered[effect] - EFFECTS[effect]),
      TOLERATED_POINTS,
      "points",
    ),
  );
}

export async function benchCitizens(model: string): Promise<boolean[]> {
  const { workspace, study, minutes } = runCold(
    "daily-life",
    "--agents",
    "10000",
    "--mind",
    "mixture",
    "--model",
    model,
  );
  await using lab = openLab(undefined, workspace);
  const { mixture, backing, decisions } = (await lab.api("results", { study })).arms[0]!;
  const takenOver = mixture!.questions.filter(({ answered }) => answered.surrogate > 0);
  console.log(backing, decisions);
  console.table(
    takenOver.map(({ id, answered, training, audits, kinds, error }) => ({
      id,
      surrogate: answered.surrogate,
      training,
      audits,
      more: answered.unfamiliar + answered.drift,
      kind: kinds.join(),
      gap: `${points(error!.gap.estimate)} (${points(error!.gap.low)} to ${points(error!.gap.high)})`,
      distance: points(error!.distance.estimate),
    })),
  );
  const short = takenOver.filter(
    ({ training, audits }) => training < FEWEST.training || audits < FEWEST.audits,
  );
  return [
    judge("Time", minutes, 10, "minutes"),
    judge("Kinds of question short of 100 training or 30 audit answers", short.length, 0, ""),
  ];
}

function changeRateOf({ asked }: Decision, answer: readonly number[]): number {
  return 1 - answer[STANCES.indexOf((asked.features as Message).held)]! / sum([...answer]);
}

/** The listeners' share of each stance after each round. */
const sharesIn = (metrics: Iterable<readonly [number, string, number]>) =>
  new Map(
    [...metrics]
      .filter(([, id]) => id.startsWith("crowd.listenerShare"))
      .map(([time, id, share]) => [`${time} ${id}`, share]),
  );

/** The files of one crowd with the same luck, decided by the model alone and by the mixture. The mean of its lessons decides a third. */
async function compare(whole: string, mixed: string): Promise<boolean> {
  using wholeFile = new RunFile(whole, { mustExist: true });
  using mixedFile = new RunFile(mixed, { mustExist: true });
  const stage = Stage.read(mixedFile)!;
  const { study } = stage.header;
  const { surrogate, lessons } = unpack(mixedFile.surrogates.packed()!).questions.get("crowd.stance")!;
  const observer = new Observer(stage.narrator, textsOf(study));
  const frozen = (batch: Batch, asked: AskedCase<unknown>) =>
    predict(surrogate!, observer.observe(batch, [asked]))[0]!;
  const average = STANCES.map((_, stance) => mean(lessons.map(({ answer }) => answer[stance]!)));

  const rehearsal = rehearsalFor(study, allowanceIn(study));
  const { people } = Stage.draw(
    rehearsal,
    { arm: "", replicate: 0, seed: rehearsal.seed },
    inputsOf(rehearsal, SHIPPED_ONLY),
  ).cast;
  const taught = new Set(lessons.map(({ agent }) => people.members[agent]!.sourceId));
  const heldOut = (await decisionsIn(whole)).filter(
    ({ asked, answer }) => answer !== null && !taught.has(stage.cast.people.members[asked.agent]!.sourceId),
  );
  const byProfile = [...Map.groupBy(heldOut, ({ asked }) => asked.agent).values()];
  const ofModel = (decision: Decision) => changeRateOf(decision, decision.answer);
  const ofFrozen = (decision: Decision) => changeRateOf(decision, frozen(decision.batch, decision.asked));
  const gap = meanInterval(
    byProfile.map((own) => mean(own.map((decision) => ofFrozen(decision) - ofModel(decision)))),
  );
  console.log(
    `\nChange rate in ${heldOut.length} messages to ${byProfile.length} held-out profiles: the model ${points(mean(heldOut.map(ofModel)))}%, ` +
      `the frozen surrogate ${points(mean(heldOut.map(ofFrozen)))}% (gap ${points(gap.low)} to ${points(gap.high)}), ` +
      `and one that ignores its inputs ${points(mean(heldOut.map((decision) => changeRateOf(decision, average))))}%`,
  );

  const recorded = ({ view }: RunFile) =>
    sharesIn(
      [...view.metrics()].flatMap(([metric, samples]) =>
        samples.map(({ time, value }) => [time, metric, value] as const),
      ),
    );
  const blind: Mind = { answer: ({ cases }) => cases.map((): Answer => average) };
  const truth = recorded(wholeFile);
  for (const [name, shares] of [
    ["The mixture", recorded(mixedFile)],
    ["A surrogate that ignores its inputs", sharesIn((await historyOf(stage.simulate(blind))).metrics)],
  ] as const) {
    const gaps = Array.from(truth, ([key, share]) => Math.abs(shares.get(key)! - share));
    console.log(
      `${name} is off the all-model shares by ${points(mean(gaps))} points on average, and ${points(max(gaps))} at most`,
    );
  }
  return judge("Gap in the change rate", 100 * Math.abs(gap.estimate!), TOLERATED_POINTS, "points");
}

/** A listener gives way more to a well-educated speaker, and less with a degree of their own. One who does may go all the way. */
function persuade({ prompt: { context, ending } }: WeighRequest): number[] {
  const stanceIn = (pattern: RegExp) => ["disagree", "are", "agree"].indexOf(pattern.exec(ending)![1]!);
  const [held, told] = [stanceIn(/So far you (\w+)/), stanceIn(/that they (\w+)/)];
  const moving =
    0.25 +
    0.15 * Number(ending.includes("higher education")) -
    0.1 * Number(context.includes("have a college"));
  const chances = [0.02, 0.02, 0.02];
  chances[held]! += 0.94 - moving;
  chances[held + Math.sign(told - held)]! += 0.7 * moving;
  chances[told]! += 0.3 * moving;
  return Array.from(
    ending.matchAll(/^[A-C]\. I (\w+)/gm),
    ([, word]) => chances[["disagree", "am", "agree"].indexOf(word!)]!,
  );
}

/** Small models hardly heed what they are told, which leaves a surrogate little to get wrong. This teacher does heed it. */
export async function benchScriptedCrowd(): Promise<boolean> {
  await using lab = openLab(scriptedModel({ weigh: persuade }));
  const design = withOnlyArms(readTemplate("mass-opinion"), ["agree"]);
  const pathOf = async (kind: string) => {
    const size = { "population.agents": 100_000, "systems.crowd.profiles": SCRIPTED_PROFILES, replicates: 1 };
    const { runs } = await lab.run(withValues(design, { ...size, ...MIXED_MIND, "mind.kind": kind }));
    return lab.engine.workspace.runPath(runs[0]!.id);
  };
  console.log("\nA crowd with a scripted teacher");
  return await compare(await pathOf("model"), await pathOf("mixture"));
}

export async function benchFidelity(model: string): Promise<boolean> {
  const crowd = [
    "mass-opinion",
    "--agents",
    "100000",
    "--arm",
    "agree",
    "--replicates",
    "1",
    "--model",
    model,
  ];
  const pathOf = (mind: string) => {
    const { workspace, study, minutes } = runCold(
      ...crowd,
      "--mind",
      mind,
      "--set",
      `systems.crowd.profiles=${PROFILES}`,
    );
    console.log(`${minutes.toFixed(1)} minutes`);
    return `${workspace}/runs/${study}-agree-0.sqlite`;
  };
  return compare(pathOf("model"), pathOf("mixture"));
}
