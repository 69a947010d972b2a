import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { isAbsolute } from "node:path";
import { Option, type Command } from "commander";
import type { WantedModel } from "../../cluster/protocol.ts";
import { InputError } from "../../errors.ts";
import { processorName } from "../../minds/llama/device.ts";
import { defaultJobs } from "../../study/queue/run-thread.ts";
import { count } from "../../wording.ts";
import { repeated, wholeNumber } from "./arguments.ts";
import { addModel } from "./model-commands.ts";
import { inSession, onInterrupt, tell, type Session } from "./session.ts";
import { table } from "./text-table.ts";

const LOST_AFTER_SECONDS = 20;
const LINGER_MILLISECONDS = 500;
const LIMITS = { jobs: [1, 256], lostAfter: [2, 3600], name: [1, 100] } as const;

interface WorkerFlags {
  queue: string;
  model?: string[];
  name: string;
  jobs: number;
  lostAfter: number;
}

export const queueOption = (purpose = "spread the work over the workers of this Redis queue") =>
  new Option("--queue <url>", purpose);

function requireWithin(what: string, value: number, [least, most]: readonly [number, number]): void {
  if (value < least || value > most)
    throw new InputError("bad-arguments", `${what} must be from ${least} to ${most}.`);
}

/** With no model named, the worker offers those that it knows, and the study's own path, which a shared disk may have. */
async function knownModels({ engine: { library } }: Session, { reference, name }: WantedModel) {
  if (isAbsolute(reference) && existsSync(reference)) await library.add(reference).catch(() => undefined);
  const files = library.list().filter(({ kind, status }) => kind === "chat" && status === "ready");
  return files
    .sort((a, b) => Number(b.name === name) - Number(a.name === name))
    .map((model) => model.reference);
}

async function work(session: Session, { queue, model, name, jobs, lostAfter }: WorkerFlags): Promise<void> {
  requireWithin("--jobs", jobs, LIMITS.jobs);
  requireWithin("--lost-after", lostAfter, LIMITS.lostAfter);
  requireWithin("The length of --name", name.length, LIMITS.name);
  const { engine, api } = session;
  const target = await engine.cluster.targetOf(queue);
  const named: string[] = [];
  for (const each of model ?? []) named.push(await addModel(session, each));

  const { ClusterWorker } = await import("../../cluster/worker/worker.ts");
  const interrupted = Promise.withResolvers<void>();
  await using worker = await ClusterWorker.join(target, {
    name,
    jobs,
    lostAfterSeconds: lostAfter,
    folder: engine.workspace.scratchFolder(),
    // Runs under rules need no llama.cpp.
    device: await api("device", {}).then((device) => device.name, processorName),
    models: {
      source: engine.models,
      slot: engine.slot,
      nameOf: engine.modelName,
      candidatesFor: async (wanted) => (model ? named : knownModels(session, wanted)),
    },
    log: tell,
  });
  using _ = onInterrupt(interrupted.resolve);
  session.print({
    json: { id: worker.id, name, queue: target.address, release: worker.release },
    text: `${name} has joined ${target.address}, with Populace ${worker.release}.\nPress Ctrl-C to leave.`,
  });
  await interrupted.promise;
}

async function listWorkers(session: Session, queue?: string): Promise<void> {
  const found = await session.api("workers", { queue });
  const rows = found.workers.map((worker) => [
    worker.name,
    worker.device,
    worker.model ?? "",
    count(worker.runsDone),
    count(worker.decisionsPerSecond),
    worker.answersPerSecond.toFixed(1),
    worker.refusal ?? "",
  ]);
  const headings = ["Worker", "Device", "Model", "Runs", "Decisions/s", "Answers/s", "Refused"];
  const listed = rows.length === 0 ? "No worker has joined." : table([headings, ...rows]);
  session.print({ json: found, text: `${found.server} at ${found.address}\n\n${listed}` });
}

export function addClusterCommands(program: Command): void {
  program
    .command("worker")
    .description("join this computer to a cluster, until Ctrl-C")
    .addOption(queueOption("the cluster's Redis or Valkey").makeOptionMandatory())
    .option("--model <model>", "a GGUF file or hf: address to answer with (repeatable)", repeated)
    .option("--name <name>", "how the app lists it", hostname())
    .option("--jobs <n>", "runs at a time", wholeNumber, defaultJobs())
    .option(
      "--lost-after <seconds>",
      "the silence after which others take its work",
      wholeNumber,
      LOST_AFTER_SECONDS,
    )
    .action(async (flags: WorkerFlags, command: Command) => {
      await inSession(command, (session) => work(session, flags));
      // BullMQ may be left connecting to a server that has frozen.
      setTimeout(() => process.exit(), LINGER_MILLISECONDS).unref();
    });

  program
    .command("workers")
    .description("list a cluster's workers")
    .addOption(queueOption("the cluster's Redis or Valkey (default: the one set up in the app)"))
    .action(({ queue }: { queue?: string }, command: Command) =>
      inSession(command, (session) => listWorkers(session, queue)),
    );
}
