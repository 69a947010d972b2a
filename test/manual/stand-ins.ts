import { startBroker } from "../support/broker.ts";
import { startRedis } from "../support/cluster.ts";
import { modelServer, send, type Fault } from "../support/model-server.ts";
import { freePort } from "../support/services.ts";
import { fetchTestModel } from "../support/test-model.ts";
import { argumentsOf } from "./commands.ts";
import type { Terminal } from "./terminal.ts";

const KEY = "a-key-for-the-manual";
const MOST_AGENTS = 60;
const ADDRESS = /\b[a-z]+:\/\/[^\s,/]+/g;
const DOWNLOAD = /\bhf:|--(place|box|open)\b/;

/** Commands that go on until they are stopped, with what each prints once it works. */
const SERVICES: [command: RegExp, ready: RegExp][] = [
  [/^redis-server /, /Ready to accept/],
  [/^llama-server /, /server is listening/],
  [/^mosquitto_sub /, /runs\/[^/]+\/status/],
  [/ worker /, /has joined/],
  [/ serve\b/, /Populace is at/],
  [/--mqtt-(pace|stay)/, /Running /],
];

export const readinessOf = (command: string) => SERVICES.find(([pattern]) => pattern.test(command))?.[1];

/** The ids that earlier commands of a page have printed. */
export type Printed = Partial<Record<string, string>>;

export function idsIn(output: string): Printed {
  const [, kind, id] = /Use it with --(\w+) (\S+)/.exec(output) ?? [];
  const run = /runs\/([^/]+)\/status/.exec(output) ?? /^(\S+) +done /m.exec(output);
  const study = /^Study (\S+)$/m.exec(output);
  return { ...(kind && { [kind]: id }), ...(run && { run: run[1] }), ...(study && { study: study[1] }) };
}

/** A study runs at its smoke size, and once. */
function shrunk(command: string): string {
  if (!argumentsOf(command)?.startsWith("run ")) return command;
  const fewer = (_: string, agents: string) =>
    `--agents ${Math.min(Number(agents) || Infinity, MOST_AGENTS)}`;
  return `${command.replace(/--agents (\w+)/, fewer)} --smoke --replicates 1`;
}

/** The mock's own chances are at times too small for an answer to count, which would pause a study. */
const withEvenChances: Fault = (response, reply) => {
  const candidates = reply.choices[0]!.logprobs?.content[0]!.top_logprobs ?? [];
  for (const candidate of candidates) candidate.logprob = -Math.log(candidates.length);
  send(response, 200, reply);
};

/** Starts servers on loopback, and makes a study and its bundle, for the commands that need one. */
export async function startStandIns(terminal: Terminal, started: AsyncDisposableStack) {
  const newServer = async (key?: string) =>
    started.use(await modelServer({ key, fault: () => withEvenChances })).address;
  const [model, second, moving, moved] = [
    await newServer(),
    await newServer(),
    await newServer(),
    await newServer(),
  ];
  const hosted = await newServer(KEY);
  const [redis, broker] = [started.use(await startRedis()).address, started.use(await startBroker()).address];
  const [queuePort, llamaPort, gguf] = [await freePort(), await freePort(), await fetchTestModel()];
  const ownQueue = `rediss://localhost:${queuePort}`;
  const ours = new Set([model, second, moving, moved, hosted, redis, broker, ownQueue]);

  const populace = async (rest: string) =>
    JSON.parse(await terminal.run(`populace ${rest} --json 2>/dev/null`, "setup"));
  const reference = (await populace(`models --add ${moving}`)).servers[0].reference as string;
  const ready = await populace(`run polarization --smoke --model ${model}`);
  const spare = await populace("run dictator --smoke");
  await populace(`bundle ${ready.study} --out study.populace-bundle`);
  await terminal.run("populace templates poll > study.json", "setup");

  /** In order: the first that fits a part of a command replaces it. */
  const replacements = (printed: Printed): [RegExp, string][] => [
    [/lab-server/g, "localhost"],
    [/\b6380\b/g, String(queuePort)],
    [/^redis-server .*/g, "$& --bind 127.0.0.1"],
    [/the-password/g, "$$(awk '/requirepass/ { print $$2 }' populace-queue/queue.conf)"],
    [/(?<=CERTS=)certificate.pem/g, "populace-queue/certificate.pem"],
    [/(?<=--queue )URL/g, redis],

    [/mqtt:\/\/127\.0\.0\.1/g, broker],
    [/^mosquitto_\w+/g, `$& -h 127.0.0.1 -p ${new URL(broker).port}`],

    [/MODEL\.gguf(.*)/g, `${gguf}$1 --host 127.0.0.1 --port ${llamaPort} --threads 1 --no-op-offload`],
    [/http:\/\/(localhost:8080|gpu1:8000)/g, model],
    [/http:\/\/gpu2:8000/g, second],
    [/https:\/\/HOST/g, hosted],
    [/(?<=API_KEY=)\S+/g, KEY],
    [/(?<=--model-name )NAME/g, "mock"],
    [/(?<=--add )URL/g, moved],
    [/\bREFERENCE\b/g, reference],
    [/(?<= interview .*--model )FILE/g, gguf],
    [/(?<=--model )FILE|\bMODEL\b/g, model],

    [/town\.osm\.pbf|(?<=import city )FILE/g, "town.osm"],
    [/(?<=import population )FILE/g, "survey.sav"],
    [/(?<=import network )FILE/g, "edges.csv"],
    [/(?<=import survey )FILE/g, "questions.json"],
    [/"Wave 2"/g, "Data"],
    [/\blibcon7\b/g, "age"],
    ...["city", "population", "network"].map((kind): [RegExp, string] => [
      new RegExp(`(?<=--${kind} )ID`, "g"),
      printed[kind] ?? "ID",
    ]),
    [/(?<=survey RUN )ID/g, printed.survey ?? "ID"],

    [/\bTEMPLATE\b|(?<=templates )ID/g, "dictator"],
    [/(?<=run )FILE/g, "study.json"],
    [/\bBUNDLE\b|(?<=open )FILE/g, "study.populace-bundle"],
    [/(?<=--out )(DIR|FILE)/g, "written-$1"],
    [/\bFORMAT\b/g, "parquet"],
    [/(?<=--delete-study )STUDY/g, spare.study],
    [/\bSTUDY\b/g, printed.study ?? ready.study],
    [/(?<=interview RUN )(AGENT|\d+)/g, "0"],
    [/\bRUN\b/g, printed.run ?? ready.runs[0].id],
    [/\bQUESTION\b/g, "'How are you?'"],
    [/(?<=--(minutes|calls|tokens|dollars) )N\b/g, "100000"],
  ];

  /** The command as it is run. Throws if it could still reach anything but the stand-ins. */
  return (shown: string, printed: Printed): string => {
    const command = replacements(printed).reduce(
      (text, [pattern, standIn]) => text.replaceAll(pattern, standIn),
      shrunk(shown),
    );
    const foreign =
      command.match(ADDRESS)?.find((address) => !ours.has(address)) ?? DOWNLOAD.exec(command)?.[0];
    if (foreign !== undefined) throw new Error(`There is no stand-in for ${foreign}.`);
    return command;
  };
}
