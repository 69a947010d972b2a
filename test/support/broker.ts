import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import mqtt, { type IClientOptions } from "mqtt";
import { newCertificate } from "./certificate.ts";
import { newFolder } from "./files.ts";
import { findProgram, freePort, startService } from "./services.ts";

export const MOSQUITTO = findProgram("mosquitto", "Install Debian's mosquitto.");

interface Options {
  port?: number;
  /** For WebSockets. */
  webPort?: number;
  /** The only user, who may only use topics under `populace`. */
  login?: { username: string; password: string };
  isEncrypted?: boolean;
}

/** A real Mosquitto on loopback. */
export async function startBroker({ port, webPort, login, isEncrypted }: Options = {}) {
  port ??= await freePort();
  const folder = newFolder();
  const path = (name: string) => join(folder, name);
  const lines = [`user ${userInfo().username}`, `listener ${port} 127.0.0.1`, `allow_anonymous ${!login}`];
  lines.push("max_queued_messages 0", "set_tcp_nodelay true");
  if (login) {
    execFileSync("mosquitto_passwd", ["-c", "-b", path("passwords"), login.username, login.password]);
    writeFileSync(path("access"), `user ${login.username}\ntopic readwrite populace/#\n`);
    lines.push(`password_file ${path("passwords")}`, `acl_file ${path("access")}`);
  }
  const tls = isEncrypted ? newCertificate() : undefined;
  if (tls) lines.push(`keyfile ${tls.key}`, `certfile ${tls.certificate}`);
  if (webPort) lines.push(`listener ${webPort} 127.0.0.1`, "protocol websockets", "socket_domain ipv4");
  writeFileSync(path("conf"), `${lines.join("\n")}\n`);
  return {
    ...(await startService(MOSQUITTO!, ["-c", path("conf")], /mosquitto version \S+ running/)),
    webAddress: `ws://127.0.0.1:${webPort}`,
    address: `${isEncrypted ? "mqtts" : "mqtt"}://127.0.0.1:${port}`,
    certificate: tls ? readFileSync(tls.certificate, "utf8") : "",
  };
}

type Json = ReturnType<typeof JSON.parse>;

/** Another program on the broker, which hears all that Populace publishes. */
export async function outsider(address: string, options: IClientOptions = {}) {
  const client = await mqtt.connectAsync(address, { reconnectPeriod: 0, ...options });
  const heard: { topic: string; json: Json }[] = [];
  const waiting = new Set<() => void>();
  client.on("message", (topic, payload) => {
    heard.push({ topic: topic.replace("populace/v1/", ""), json: JSON.parse(payload.toString()) });
    for (const look of waiting) look();
  });
  const filters = ["bridge", "runs/#", "replies/#"].map((filter) => `populace/v1/${filter}`);
  await client.subscribeAsync(filters, { qos: 1 });

  const on = (topic: string): Json[] => heard.filter((each) => each.topic === topic).map(({ json }) => json);
  const until = (topic: string, isWanted: (json: Json, index: number) => boolean = () => true) =>
    new Promise<Json>((resolve) => {
      const look = () => {
        const found = on(topic).find(isWanted);
        if (found === undefined) return;
        waiting.delete(look);
        resolve(found);
      };
      waiting.add(look);
      look();
    });
  const send = (kind: string, request: object | string, retain = false) =>
    client.publishAsync(
      `populace/v1/requests/${kind}`,
      typeof request === "string" ? request : JSON.stringify(request),
      { qos: 1, retain },
    );
  const ask = async (kind: string, request: Record<string, unknown> | string, id?: string) => {
    const topic = `replies/${id ?? String((request as Record<string, unknown>).id)}`;
    const earlier = on(topic).length;
    await send(kind, request);
    return until(topic, (_, index) => index === earlier);
  };
  return {
    heard,
    on,
    until,
    send,
    ask,
    itemsOf: (run: string, stream: string): Json[] =>
      on(`runs/${run}/${stream}`).flatMap(({ items }) => items),
    untilRun: (run: string, wanted: string) => until(`runs/${run}/status`, ({ status }) => status === wanted),
    [Symbol.asyncDispose]: () => client.endAsync(true),
  };
}
