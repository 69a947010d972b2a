import { Option, type Command } from "commander";
import { InputError } from "../../errors.ts";
import { isAddress } from "../../minds/remote/address.ts";
import { embedderOf, fieldsIn } from "../../study/design/declarations.ts";
import { valueAt, withValue } from "../../study/design/paths.ts";
import type { Study } from "../../study/design/schema.ts";
import { readTemplate, templateIds } from "../../study/design/study-file.ts";
import { modelOf, resolveArm } from "../../study/design/arms.ts";
import { usageInWords } from "../../wording.ts";
import { assignment, dollars, minutes, repeated, wholeNumber } from "./arguments.ts";
import { addBridgeOptions, closeBridge, openBridge, type BridgeFlags } from "./bridge-flags.ts";
import { queueOption } from "./cluster-commands.ts";
import { composeStudy, type StudyFlags } from "./compose.ts";
import { addGiven, addModel } from "./model-commands.ts";
import { describeRuns } from "./run-summary.ts";
import {
  A_MODEL,
  addServer,
  announce,
  refuseStrayFlags,
  withServerFlags,
  type ServerFlags,
} from "./server-flags.ts";
import {
  inSession,
  onInterrupt,
  printable,
  printerFor,
  showProgress,
  tell,
  type Session,
} from "./session.ts";
import { table } from "./text-table.ts";

export interface JobsFlag {
  jobs?: number;
}

type QueueFlag = { queue?: string };
type RunFlags = StudyFlags & ServerFlags & JobsFlag & QueueFlag & BridgeFlags;
type BudgetFlags = { minutes?: number; calls?: number; tokens?: number; dollars?: number };
type ResumeFlags = JobsFlag & QueueFlag & BridgeFlags & BudgetFlags & { here?: boolean; damaged?: boolean };

/** A smaller study is not worth the second that an estimate takes. */
const ESTIMATED_FROM_AGENTS = 50_000_000;

export const jobsOption = () => new Option("--jobs <n>", "runs at a time").argParser(wholeNumber);

/**
 * Adds each model that the study names, and names it in the study as the workspace does. A server's address counts
 * only if the flags give it, or the workspace has it already, since a file may be a stranger's.
 */
async function withModelsAdded(
  session: Session,
  study: Study,
  flags: StudyFlags & ServerFlags,
): Promise<Study> {
  const given = JSON.stringify([flags.model, flags.set]);
  const added = new Map<string, string>();
  const add = (model: string) => {
    if (!isAddress(model)) return addModel(session, model);
    if (given.includes(JSON.stringify(model))) return addServer(session, model, flags);
    return addModel(session, session.engine.servers.at(model, flags.modelName)?.reference ?? model);
  };
  let result = structuredClone(study);
  for (const [index, arm] of study.arms.entries()) {
    const resolved = resolveArm(study, arm.id);
    for (const { path, names } of fieldsIn(resolved)) {
      const named =
        names === "model" ? modelOf(resolved) : names === "embedder" ? embedderOf(resolved) : null;
      if (!named) continue;
      const reference = added.get(named) ?? (await add(named));
      added.set(named, reference);
      if (named === valueAt(study, path)) result = withValue(result, path, reference);
      else result.arms[index]!.overrides[path] = reference;
    }
  }
  refuseStrayFlags([...added.keys()].find(isAddress), flags);
  // Where no arm uses it, an address would stay in the study.
  return isAddress(result.mind.model) ? withValue(result, "mind.model", "") : result;
}

/** Nothing, if its model has not been timed. */
async function printEstimate({ api }: Session, document: Study): Promise<void> {
  const estimate = await api("estimate", { document });
  if (estimate?.bytes)
    console.error(
      `About ${Math.ceil(estimate.seconds)} s, and ${(estimate.bytes / 1e9).toFixed(1)} GB of memory`,
    );
}

async function waitFor({ api }: Session, study: string) {
  using _interrupt = onInterrupt(() => void api("pauseStudy", { study }));
  const { quota } = await api("status", { study });
  console.error(
    `Running ${study}${quota?.modelCalls ? `, with a quota of ${quota.modelCalls} model calls` : ""}`,
  );
  using _progress = showProgress(async () => {
    const { share, status, decisionsPerSecond, secondsLeft, teaching, spent, notes } = await api("status", {
      study,
    });
    if (notes.length > 0) return printable(`${Math.floor(100 * share)}%. ${notes.join(" ")}`);
    if (status === "loading") return "Loading the model";
    if (teaching) return `Teaching the surrogate: ${teaching.answered} of ${teaching.total} answers`;
    const pace =
      secondsLeft === null
        ? ""
        : `${decisionsPerSecond ? `, ${decisionsPerSecond.toFixed(1)} decisions/s` : ""}, ${Math.ceil(secondsLeft)} s left`;
    return `${Math.floor(100 * share)}%${pace}${spent.onServers ? `, ${usageInWords(spent.onServers)}` : ""}`;
  });
  return await api("awaitStudy", { study });
}

async function follow(session: Session, study: string, flags: BridgeFlags = {}): Promise<void> {
  const { cause, ...ended } = { ...(await waitFor(session, study)), ...(await closeBridge(session, flags)) };
  const message = `${cause?.message ?? "The study was paused."} To resume: populace resume ${study}${cause?.code === "budget-spent" ? " --minutes N --calls N --tokens N --dollars N" : ""}`;
  const failure = ended.status === "done" ? undefined : { code: cause?.code ?? "paused", message };
  for (const { problem } of ended.damaged)
    tell(`Warning: ${problem} It is left out. To run it again: populace resume ${study} --damaged`);
  const deviations = ended.deviations.map(
    ({ path, was, now }) => `Deviation from the frozen design: ${path} was ${was}, and is ${now}.`,
  );
  session.print({ json: ended, text: [...deviations, describeRuns(ended)].join("\n\n"), failure });
}

/** The latest study that is unfinished, or else the latest that is done, which then only prints. */
async function studyToResume({ api }: Session): Promise<string> {
  const studies = await api("studies", {});
  const [first, ...others] = studies.filter(({ status }) => status === "interrupted" || status === "paused");
  if (others.length > 0) console.error(`Also unfinished: ${others.map(({ id }) => id).join(", ")}`);
  const chosen = first ?? studies.find(({ status }) => status !== "cancelled");
  if (chosen === undefined) throw new InputError("no-such-study", "This workspace has no study to resume.");
  return chosen.id;
}

function printTemplates(id: string | undefined, _flags: object, command: Command): void {
  const print = printerFor(command);
  if (id !== undefined)
    return print({ json: readTemplate(id), text: JSON.stringify(readTemplate(id), null, 2) });
  const templates = templateIds().map((each) => ({ id: each, title: readTemplate(each).title }));
  print({ json: templates, text: table(templates.map((template) => [template.id, template.title])) });
}

export function addStudyCommands(program: Command): void {
  program
    .command("templates")
    .description("list the templates, or print one as a study file")
    .argument("[id]")
    .action(printTemplates);

  withServerFlags(program.command("run"))
    .description("run a template or a study file")
    .argument("<study>", "a template's id, or a file")
    .addOption(new Option("--mind <mind>", "what makes the decisions").choices(["rules", "model", "mixture"]))
    .option("--model <model>", `${A_MODEL}; implies --mind model, or mixture for a crowd`)
    .option("--smoke", "shrink the study to about a hundred model calls")
    .option("--agents <n>", "agents per run", wholeNumber)
    .option("--replicates <n>", "runs per arm", wholeNumber)
    .option("--seed <n>", "the study's seed", wholeNumber)
    .option("--population <id>", "the population to draw from")
    .option("--city <id>", "the city to live in; switches the city system on")
    .option("--network <id>", "an imported network; without --agents, each node gets an agent")
    .option("--survey <id>", "an imported questionnaire, to put to everyone at the end")
    .option("--arm <id>", "run only this arm (repeatable)", repeated)
    .option("--set <path=value>", "set a field of the study (repeatable)", assignment)
    .addOption(jobsOption())
    .addOption(queueOption())
    .action((source: string, flags: RunFlags, command: Command) =>
      inSession(command, async (session) => {
        const { catalogue } = session.engine;
        const study = composeStudy(source, flags, catalogue);
        const document = await withModelsAdded(session, study, flags);
        const { warnings, issues } = await session.api("checkStudy", { document });
        for (const warning of warnings) tell(`Warning: ${warning}`);
        const { jobs, queue } = flags;
        if (issues.length === 0) {
          await openBridge(session, flags);
          await announce(session, { document, queue });
          if (study.population.agents >= ESTIMATED_FROM_AGENTS) await printEstimate(session, document);
        }
        await follow(session, await session.api("startStudy", { document, jobs, queue }), flags);
      }),
    );

  program
    .command("resume")
    .description("finish a study that was interrupted or paused")
    .argument("[study]", "default: the latest such study")
    .option("--minutes <n>", "first set the budget of time, 0 for none", minutes)
    .option("--calls <n>", "first set the budget of model calls, 0 for none", wholeNumber)
    .option("--tokens <n>", "first set the budget of tokens on model servers, 0 for none", wholeNumber)
    .option("--dollars <n>", "first set the budget of cost on model servers, 0 for none", dollars)
    .addOption(jobsOption())
    .addOption(queueOption("go on with the workers of this queue (default: where it ran before)"))
    .option("--damaged", "first start again the runs whose files are damaged or missing")
    .addOption(new Option("--here", "go on without the cluster").conflicts("queue"))
    .action((id: string | undefined, { jobs, queue, here, ...flags }: ResumeFlags, command: Command) =>
      inSession(command, async (session) => {
        const study = id ?? (await studyToResume(session));
        if (flags.damaged) await session.api("resetDamaged", { study });
        const { budget, status, queue: earlier } = await session.api("status", { study });
        if ([flags.minutes, flags.calls, flags.tokens, flags.dollars].some((limit) => limit !== undefined))
          await session.api("setBudget", {
            study,
            budget: {
              minutes: flags.minutes ?? budget.minutes,
              modelCalls: flags.calls ?? budget.modelCalls,
              tokens: flags.tokens ?? budget.tokens,
              dollars: flags.dollars ?? budget.dollars,
            },
          });
        await openBridge(session, flags);
        const { document } = session.engine.workspace.study(study);
        if (status !== "done") await announce(session, { document, queue: here ? null : (queue ?? earlier) });
        await session.api("resumeStudy", { study, jobs, queue: here ? null : queue });
        await follow(session, study, flags);
      }),
    );

  for (const command of program.commands)
    if (["run", "resume"].includes(command.name())) addBridgeOptions(command);

  withServerFlags(program.command("robustness"))
    .description("run a study again under other prompts, schedule, exposure and minds, and with a placebo")
    .argument("<study>")
    .option("--model <model>", `a second model: ${A_MODEL}`)
    .addOption(queueOption())
    .action(
      (
        study: string,
        { model, queue, ...flags }: ServerFlags & QueueFlag & { model?: string },
        command: Command,
      ) =>
        inSession(command, async (session) => {
          refuseStrayFlags(model, flags);
          const secondModel = model === undefined ? null : await addGiven(session, model, flags);
          const { variations } = await session.api("robustnessPlan", { study, secondModel });
          for (const { title, leftOut } of variations) if (leftOut) tell(`Left out: ${title}. ${leftOut}`);
          const { document } = session.engine.workspace.study(study);
          await announce(session, { document, queue, models: secondModel === null ? [] : [secondModel] });
          await follow(session, await session.api("startRobustness", { study, secondModel, queue }));
        }),
    );
}
