import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { newFolder } from "../support/files.ts";
import { fetchTestModel } from "../support/test-model.ts";
import { withElectron } from "../support/with-electron.ts";
import { benchBridge } from "./bridge.ts";
import { benchCluster } from "./cluster.ts";
import { benchCity, benchCognition, benchEconomy, benchImport, benchRules } from "./commands.ts";
import { benchBillion, benchCrowd } from "./crowd.ts";
import { benchLongRun } from "./long-run.ts";
import { benchMesa } from "./mesa.ts";
import { benchCitizens, benchFidelity, benchScriptedCrowd, benchTeacher } from "./mixture.ts";
import { benchModel } from "./model-speed.ts";
import { benchPlatform } from "./platform.ts";
import { benchServers } from "./servers.ts";

/** Larger than the tests' model, whose cost is mostly attention, unlike that of any model that users run. */
const MODEL = "SmolLM2-360M-Instruct";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "string" }, agents: { type: "string", default: "8" } },
});

const BENCHMARKS: Record<string, () => boolean[] | Promise<boolean[]>> = {
  rules: benchRules,
  city: benchCity,
  cognition: benchCognition,
  month: benchLongRun,
  platform: benchPlatform,
  economy: benchEconomy,
  crowd: async () => [
    ...(await benchCrowd()),
    withElectron("the crowd in the window", [join(import.meta.dirname, "crowd-window.ts")]) === 0,
  ],
  billion: benchBillion,
  bridge: benchBridge,
  cluster: benchCluster,
  mesa: benchMesa,
  servers: benchServers,
  import: () => [
    ...benchImport(),
    spawnSync(process.execPath, [join(import.meta.dirname, "people-import.ts")], { stdio: "inherit" })
      .status === 0,
  ],
  launch: () => [withElectron("the launch", [join(import.meta.dirname, "launch.ts")]) === 0],
  map: () => [withElectron("the map's benchmark", [join(import.meta.dirname, "map-frames.ts")]) === 0],
  network: () => [
    withElectron("the network view's benchmark", [join(import.meta.dirname, "network-frames.ts")]) === 0,
  ],
  teacher: async () => [...(await benchTeacher()), await benchScriptedCrowd()],
  citizens: async () => benchCitizens(values.model ?? (await fetchTestModel())),
  fidelity: async () => [await benchFidelity(values.model ?? (await fetchTestModel(MODEL)))],
  model: async () => [
    await benchModel(newFolder(), values.model ?? (await fetchTestModel(MODEL)), Number(values.agents)),
  ],
};

const usual = Object.keys(BENCHMARKS).filter((name) => name !== "billion");

using folder = mkdtempDisposableSync(join(tmpdir(), "populace-bench-"));
process.env.TEST_FOLDER = folder.path;
for (const name of positionals.length > 0 ? positionals : usual) {
  const bench = BENCHMARKS[name];
  if (bench === undefined) throw new Error(`The benchmarks are ${Object.keys(BENCHMARKS).join(", ")}.`);
  if ((await bench()).includes(false)) process.exitCode = 1;
}
