import type { Command } from "commander";
import { InputError } from "../../errors.ts";
import { roundSource } from "../../fieldwork/orders.ts";
import { hoursToSeconds } from "../../kernel/calendar.ts";
import { isHubReference } from "../../minds/models/downloads.ts";
import { isAddress } from "../../minds/remote/address.ts";
import { modelOf, resolveArm } from "../../study/design/arms.ts";
import { usageInWords } from "../../wording.ts";
import { hours, wholeNumber } from "./arguments.ts";
import { checkModel } from "./model-check.ts";
import {
  A_MODEL,
  addServer,
  announce,
  refuseStrayFlags,
  withServerFlags,
  type ServerFlags,
} from "./server-flags.ts";
import { inSession, showProgress, type Session } from "./session.ts";
import { table } from "./text-table.ts";

const FIT_IN_WORDS = { gpu: "on the GPU", split: "partly on the GPU", cpu: "on the CPU", no: "no" };

type ModelFlags = ServerFlags & { model?: string; at?: number };

const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(1)} GB`;

/** Checks a file, or downloads an address, and returns the name by which a study refers to it. */
export async function addModel({ engine, api }: Session, model: string): Promise<string> {
  const describe = async () => {
    const { downloadedBytes, totalBytes } = engine.library.downloads.state(model);
    return `Downloading ${gigabytes(downloadedBytes)} of ${gigabytes(totalBytes)}`;
  };
  using _ = isHubReference(model) ? showProgress(describe) : undefined;
  return await api("addModel", { model });
}

/** As `addModel`, for what the user gave on the command line, which alone may be a server's address. */
export async function addGiven(session: Session, model: string, flags: ServerFlags): Promise<string> {
  refuseStrayFlags(model, flags);
  return isAddress(model) ? addServer(session, model, flags) : addModel(session, model);
}

/** The model that is about to be asked: the one given, or else the run's own. */
async function modelToAsk(session: Session, model: string, flags: ModelFlags): Promise<string> {
  refuseStrayFlags(flags.model, flags);
  const reference = await (flags.model === undefined
    ? addModel(session, model)
    : addGiven(session, model, flags));
  await announce(session, { models: [reference] });
  return reference;
}

type ListFlags = ServerFlags & { add?: string; remove?: string };

async function listModels(session: Session, { add, remove, ...flags }: ListFlags): Promise<void> {
  refuseStrayFlags(add, flags);
  if (remove !== undefined) await session.api("removeModel", { reference: remove });
  if (add !== undefined) await addGiven(session, add, flags);
  const { fits, ...device } = await session.api("device", {});
  const models = (await session.api("models", {})).models.map((model) => ({
    ...model,
    fit: fits[model.reference]!,
  }));
  const rows = models.map(({ name, bytes, licence, fit, status, fitness, reference, hosts }) => [
    name,
    hosts ? "" : gigabytes(bytes),
    licence ?? "",
    hosts ? "on a server" : FIT_IN_WORDS[fit],
    status,
    fitness?.verdict ?? "",
    reference,
  ]);
  const gpu = device.gpu === null ? "no GPU" : `${gigabytes(device.gpuMemoryBytes)} of GPU memory`;
  const heading = `${device.name}: ${gigabytes(device.memoryBytes)} of memory, ${gpu}`;
  const picked = `Picked for it, as memory allows: ${device.picked}`;
  const text = `${heading}\n${picked}\n\n${table([["Model", "Size", "Licence", "Fits", "Status", "Check", "For --model"], ...rows])}`;
  const { servers } = await session.api("servers", {});
  const onServers = servers.map(
    ({ name, hosts, reading, usage }) => `${name} on ${hosts}: ${usageInWords(usage)} so far. ${reading}`,
  );
  session.print({ json: { device, models, servers }, text: [text, ...onServers].join("\n\n") });
}

function mindOfRun({ engine: { workspace } }: Session, runId: string): string | null {
  const { study, arm } = workspace.run(runId);
  return modelOf(resolveArm(workspace.study(study).document, arm));
}

const secondsAt = (hour: number | undefined) => (hour === undefined ? undefined : hoursToSeconds(hour));

async function fieldSurvey(session: Session, run: string, survey: string, flags: ModelFlags) {
  const { title, items } = session.engine.catalogue.get("survey", survey).description;
  const named = flags.model ?? mindOfRun(session, run);
  const model = named === null ? null : await modelToAsk(session, named, flags);
  const questionnaire = { id: "imported", title, items };
  const round = await session.api("startSurvey", { run, time: secondsAt(flags.at), questionnaire, model });
  const { study, status, cause, answers, mind } = await session.api("awaitRound", { round });
  const { text } = await session.api("fieldworkCsv", { study, source: roundSource(round) });
  const failure =
    status === "done"
      ? undefined
      : { code: cause?.code ?? "stopped", message: cause?.message ?? "The survey was stopped." };
  session.print({ json: { round, answers, mind, csv: text }, text: text.trimEnd(), failure });
}

function modelOfRun(session: Session, runId: string): string {
  const model = mindOfRun(session, runId);
  if (model !== null) return model;
  throw new InputError(
    "model-missing",
    "An interview needs a language model, and this run used rules. Name one with --model.",
  );
}

export function addModelCommands(program: Command): void {
  withServerFlags(program.command("interview"))
    .description("ask an agent a question, which changes nothing in the run")
    .argument("<run>", "a run's id")
    .argument("<agent>", "the agent's index, from 0", wholeNumber)
    .argument("<question>")
    .option("--model <model>", `${A_MODEL} (default: the run's model)`)
    .option("--at <hours>", "answer as of this simulated hour (default: the latest)", hours)
    .action((run: string, agent: number, question: string, flags: ModelFlags, command: Command) =>
      inSession(command, async (session) => {
        const time = secondsAt(flags.at);
        const { model: decidedBy } = await session.api("agent", { run, agent });
        const model = await modelToAsk(session, flags.model ?? modelOfRun(session, run), flags);
        const exchange = await session.api("interview", { run, agent, question, model, time });
        const mind = decidedBy?.name ?? "rules";
        console.error(
          `An account after the fact, written by ${exchange.modelName}. Decisions were made by ${mind}.`,
        );
        session.print({ json: { ...exchange, mind }, text: exchange.answer });
      }),
    );

  withServerFlags(program.command("survey"))
    .description("put an imported questionnaire to a run's agents, and print the answers as CSV")
    .argument("<run>", "a run's id")
    .argument("<survey>", "the id that `import survey` gave")
    .option("--model <model>", `${A_MODEL} (default: the run's mind)`)
    .option("--at <hours>", "answer as of this simulated hour (default: the latest)", hours)
    .action((run: string, survey: string, flags: ModelFlags, command: Command) =>
      inSession(command, (session) => fieldSurvey(session, run, survey, flags)),
    );

  withServerFlags(program.command("check-model"))
    .description("test whether a model is fit to play agents, and how its choices are best read")
    .argument("<model>", A_MODEL)
    .option("--quick", "a first look, with about a sixth of the calls")
    .action((model: string, flags: ServerFlags & { quick?: boolean }, command: Command) =>
      inSession(command, async (session) =>
        checkModel(
          session,
          await modelToAsk(session, model, { ...flags, model }),
          flags.quick ? "quick" : "full",
        ),
      ),
    );

  withServerFlags(program.command("models"))
    .description("show this computer's device, and the models that are suggested or added")
    .option("--add <model>", `first add ${A_MODEL}`)
    .option("--replace <server>", "with --add: the server: name of one that has moved to that URL")
    .option("--remove <model>", "first forget a file or a server, or delete a download")
    .action((flags: ListFlags, command: Command) =>
      inSession(command, (session) => listModels(session, flags)),
    );
}
