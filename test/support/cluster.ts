import { Redis } from "ioredis";
import { parseQueueUrl } from "../../engine/cluster/address.ts";
import { ClusterWorker, type WorkerOptions } from "../../engine/cluster/worker/worker.ts";
import type { LoadedModel } from "../../engine/minds/language-model.ts";
import { ModelSlot } from "../../engine/minds/model-slot.ts";
import type { newCertificate } from "./certificate.ts";
import { CLI } from "./cli.ts";
import { newFolder } from "./files.ts";
import { scriptedModel, sourceOf } from "./scripted-model.ts";
import { findProgram, freePort, startService } from "./services.ts";

export const REDIS = findProgram(process.env.TEST_REDIS ?? "redis-server", "Install redis-server.");
const LOST_AFTER_SECONDS = 2;

interface RedisSettings {
  password?: string;
  tls?: ReturnType<typeof newCertificate>;
  keepsItsData?: boolean;
}

export async function startRedis({ password, tls, keepsItsData = false }: RedisSettings = {}) {
  const port = await freePort();
  const settings = {
    bind: "127.0.0.1",
    port: tls ? 0 : port,
    dir: newFolder(),
    save: "",
    appendonly: keepsItsData ? "yes" : "no",
    ...(password && { requirepass: password }),
    ...(tls && {
      "tls-port": port,
      "tls-cert-file": tls.certificate,
      "tls-key-file": tls.key,
      "tls-auth-clients": "no",
    }),
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const start = () => startService(REDIS!, flags, /Ready to accept/);
  let server = await start();
  const address = `${tls ? "rediss" : "redis"}://127.0.0.1:${port}`;
  return {
    address,
    url: password ? address.replace("//", `//:${encodeURIComponent(password)}@`) : address,
    async crashAndRestart() {
      await server.stop("SIGKILL");
      server = await start();
    },
    async inspect<Result>(look: (redis: Redis) => Promise<Result>): Promise<Result> {
      const redis = new Redis({ host: "127.0.0.1", port, password });
      return look(redis).finally(() => redis.disconnect());
    },
    [Symbol.asyncDispose]: () => server.stop("SIGKILL"),
  };
}

/** A worker in this process. */
export async function joinWorker(
  url: string,
  model: LoadedModel = scriptedModel(),
  options: Partial<WorkerOptions> = {},
) {
  const lines: string[] = [];
  const source = sourceOf(model);
  const worker = await ClusterWorker.join(parseQueueUrl(url), {
    name: "worker",
    jobs: 1,
    lostAfterSeconds: LOST_AFTER_SECONDS,
    folder: newFolder(),
    device: "none",
    models: { source, slot: new ModelSlot(source), nameOf: String, candidatesFor: async () => ["its-model"] },
    log: (line) => lines.push(line),
    ...options,
  });
  return Object.assign(worker, { lines });
}

/** `populace worker`, in a process and a workspace of its own. */
export function startWorker(url: string, name: string, flags: string[] = [], env = process.env) {
  const usual = ["--jobs", "1", "--lost-after", String(LOST_AFTER_SECONDS), "--workspace", newFolder()];
  return startService(
    process.execPath,
    [CLI, "worker", "--queue", url, "--name", name, ...usual, ...flags],
    /has joined/,
    env,
  );
}
