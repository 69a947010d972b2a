import { randomBytes } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import mqtt, { type IClientOptions, type MqttClient } from "mqtt";
import { messageOf, PopulaceError } from "../errors.ts";
import { causeOf } from "./causes.ts";
import type { BridgeSettings } from "./settings.ts";
import { payloadOf, topicsUnder } from "./topics.ts";

const CONNECT_MILLISECONDS = 8000;
const KEEPALIVE_SECONDS = 10;
/** The broker discards anything larger, so that it never has to be held here. */
const LARGEST_PACKET_BYTES = 1_000_000;

/** Given an address as text, the library reads it with a parser of which Node warns on stderr. */
function placeOf(address: string): IClientOptions {
  const { protocol, hostname, port, pathname } = new URL(address);
  return {
    protocol: protocol.slice(0, -1) as IClientOptions["protocol"],
    // An IPv6 address keeps its brackets only within a URL.
    host: protocol.startsWith("ws") ? hostname : hostname.replace(/^\[(.*)]$/, "$1"),
    port: port === "" ? undefined : Number(port),
    path: pathname,
  };
}

/** `onLoss` gets the cause whenever an attempt fails or the connection ends. */
export function openClient(
  settings: BridgeSettings,
  password: string | undefined,
  options: IClientOptions,
  onLoss: (cause: string) => void,
): MqttClient {
  const { address, user, certificate } = settings;
  const client = mqtt.connect({
    ...placeOf(address),
    // Earlier versions cannot tell that a publication was refused.
    protocolVersion: 5,
    clientId: `populace${randomBytes(6).toString("hex")}`,
    connectTimeout: CONNECT_MILLISECONDS,
    keepalive: KEEPALIVE_SECONDS,
    properties: { maximumPacketSize: LARGEST_PACKET_BYTES },
    ...(user !== "" && { username: user, password }),
    ...(certificate !== "" && { ca: certificate }),
    ...options,
  });
  let firstError: unknown;
  let wasIn = false;
  client.on("error", (error) => (firstError ??= error));
  client.on("connect", () => ([firstError, wasIn] = [undefined, true]));
  client.on("close", () => {
    onLoss(wasIn ? "The connection to the broker was lost." : causeOf(firstError, settings));
    [firstError, wasIn] = [undefined, false];
  });
  return client;
}

/** Connects, and tries what the bridge would have to do. Throws the cause of a failure. */
export async function testConnection(settings: BridgeSettings, password: string | undefined): Promise<void> {
  const topics = topicsUnder(settings.prefix);
  const lost = Promise.withResolvers<never>();
  const failure = (cause: string) => new PopulaceError("broker-failed", cause);
  const client = openClient(settings, password, { reconnectPeriod: 0 }, (cause) =>
    lost.reject(failure(cause)),
  );
  const refused = (deed: string) => (error: unknown) => {
    throw failure(`The broker lets you in, but not ${deed} under ${topics.root}. ${messageOf(error)}.`);
  };
  const tryAll = async () => {
    await new Promise((resolve) => client.once("connect", resolve));
    await client.publishAsync(topics.test, payloadOf({}), { qos: 1 }).catch(refused("publish"));
    if (settings.takesInput) await client.subscribeAsync(topics.requests).catch(refused("subscribe"));
  };
  const giveUp = async () => {
    await delay(2 * CONNECT_MILLISECONDS, undefined, { ref: false });
    throw failure(causeOf(new Error("timeout"), settings));
  };
  try {
    await Promise.race([tryAll(), lost.promise, giveUp()]);
  } finally {
    client.end(true);
  }
}
