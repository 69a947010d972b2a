import { readFile, stat } from "node:fs/promises";
import { setTimeout as delay } from "node:timers/promises";
import { Option, type Command } from "commander";
import { parseSettings, PASSWORD_VARIABLE, STREAM_NAMES } from "../../bridge/settings.ts";
import { InputError, messageOf } from "../../errors.ts";
import { count, plural } from "../../wording.ts";
import { wholeNumber } from "./arguments.ts";
import { addModel } from "./model-commands.ts";
import { onInterrupt, tell, type Session } from "./session.ts";

const FLUSH_MILLISECONDS = 30_000;
const LARGEST_CERTIFICATE_BYTES = 100_000;
/** A broker that is well then hears the study from its start, and a slow one does not hold it up. */
const HEAD_START_MILLISECONDS = 500;
const KEEP_ALIVE_MILLISECONDS = 60_000;

export interface BridgeFlags {
  mqtt?: string;
  mqttUser?: string;
  mqttCa?: string;
  mqttPrefix?: string;
  mqttPublish?: string;
  mqttPace?: number;
  mqttInput?: boolean;
  mqttModel?: string;
  mqttStay?: boolean;
}

export function addBridgeOptions(command: Command): void {
  const options = [
    new Option("--mqtt <url>", "publish the runs to this broker"),
    new Option("--mqtt-user <name>", `log in, with the password in ${PASSWORD_VARIABLE}`),
    new Option("--mqtt-ca <file>", "trust this authority's certificate"),
    new Option("--mqtt-prefix <prefix>", "the first levels of every topic; default: populace"),
    new Option("--mqtt-publish <list>", `default: ${STREAM_NAMES.join(",")}`),
    new Option("--mqtt-pace <n>", "at most so many simulated seconds a second").argParser(wholeNumber),
    new Option("--mqtt-input", "take messages, interviews and surveys from the broker"),
    new Option("--mqtt-model <model>", "answers interviews and surveys; default: the run's"),
    new Option("--mqtt-stay", "keep taking requests after the study ends or pauses, until Ctrl-C"),
  ];
  for (const option of options) command.addOption(option.helpGroup("MQTT:"));
}

async function readCertificate(path: string): Promise<string> {
  try {
    const file = await stat(path);
    if (!file.isFile() || file.size > LARGEST_CERTIFICATE_BYTES) throw new Error("it is not a small file");
    return await readFile(path, "utf8");
  } catch (error) {
    throw new InputError(
      "bad-bridge-settings",
      `${path} cannot be read as a certificate: ${messageOf(error)}.`,
    );
  }
}

/** The command line goes by its flags alone, and never by what the app has saved. */
export async function openBridge(session: Session, flags: BridgeFlags): Promise<void> {
  if (flags.mqtt === undefined) {
    if (!Object.keys(flags).some((name) => name.startsWith("mqtt"))) return;
    throw new InputError("bad-bridge-settings", "The other --mqtt flags need --mqtt URL.");
  }
  if (!flags.mqttInput && (flags.mqttStay || flags.mqttModel !== undefined))
    throw new InputError("bad-bridge-settings", "--mqtt-stay and --mqtt-model need --mqtt-input.");
  const settings = parseSettings({
    isOn: true,
    address: flags.mqtt,
    user: flags.mqttUser,
    certificate: flags.mqttCa && (await readCertificate(flags.mqttCa)),
    prefix: flags.mqttPrefix,
    streams: flags.mqttPublish?.split(",").filter(Boolean),
    takesInput: flags.mqttInput,
    pace: flags.mqttPace,
    model: flags.mqttModel && (await addModel(session, flags.mqttModel)),
  });
  const { bridge } = session.engine;
  bridge.log.onClose = ({ kind, id, fate, detail }) =>
    tell(`MQTT ${kind ?? "request"} ${id ?? "with no id"}, ${fate}. ${detail}`);
  await bridge.start(settings);
  const warned = bridge.firstAttempt().then(() => {
    const { problem } = bridge.status();
    if (problem !== null) tell(`Warning: ${problem} The study runs anyway, and the bridge keeps trying.`);
  });
  await Promise.race([warned, delay(HEAD_START_MILLISECONDS, undefined, { ref: false })]);
}

async function stayUntilInterrupted(): Promise<void> {
  tell("Still taking requests. Press Ctrl-C to finish.");
  const { promise, resolve } = Promise.withResolvers<void>();
  using _interrupt = onInterrupt(resolve);
  using _alive = setInterval(() => undefined, KEEP_ALIVE_MILLISECONDS);
  await promise;
}

/** Returns the fields that the command's JSON gains. Ctrl-C cuts the wait for the broker short. */
export async function closeBridge({ engine: { bridge } }: Session, { mqttStay }: BridgeFlags) {
  if (!bridge.isOn) return {};
  if (mqttStay) await stayUntilInterrupted();
  const interrupted = new AbortController();
  using _interrupt = onInterrupt(() => interrupted.abort());
  using _limit = setTimeout(() => interrupted.abort(), FLUSH_MILLISECONDS);
  await bridge.close(interrupted.signal);

  const { published, dropped, deferred, droppedReplies, requests, problem } = bridge.status();
  const parts = [
    `MQTT: ${plural(published, "item")} published, ${count(dropped)} dropped.`,
    deferred > 0 && `${count(deferred)} more go out when the study is resumed with --mqtt.`,
    droppedReplies > 0 && `Replies dropped: ${count(droppedReplies)}.`,
    problem,
  ];
  tell(parts.filter(Boolean).join(" "));
  return { mqtt: { published, dropped, deferred, droppedReplies, requests, problem } };
}
