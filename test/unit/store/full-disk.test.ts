import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toFailure } from "../../../engine/errors.ts";
import { CLI } from "../../support/cli.ts";
import { newFolder } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";
import { smallDisk } from "../../support/small-disk.ts";

const CANNOT_MOUNT = "It needs the right to mount a tmpfs, which root has on Linux.";
const KILOBYTE = 1024;
const FULL = { code: "disk-full" };

/** As a host passes it on. */
const expectFull = async (call: Promise<unknown>) => expect(await call.catch(toFailure)).toMatchObject(FULL);

test.for([
  ["rules", smokeOf("polarization", { "population.agents": 200 })],
  ["a model", smokeOf("polarization", SCRIPTED_MIND)],
] as const)(
  "under %s, a study pauses wherever the disk fills, and resumes to its digests",
  async ([, document], { skip }) => {
    using disk = smallDisk(16) ?? skip(CANNOT_MOUNT);
    await using roomy = openLab(scriptedModel());
    const expected = digestsOf(await roomy.run(document));

    await using lab = openLab(scriptedModel(), join(disk.folder, "workspace"));
    const study = await lab.api("startStudy", { document });
    await lab.api("pauseStudy", { study });
    for (const room of [0, 40, 100, 160, 220, 300]) {
      // As after a study that had room, the reserve is in place.
      disk.empty();
      lab.engine.workspace.reserve.hold();
      await lab.api("resumeStudy", { study });
      disk.fill(room * KILOBYTE);
      const stopped = await lab.api("awaitStudy", { study });
      expect(stopped).toMatchObject({ status: "paused", cause: FULL, damaged: [] });
      expect(stopped.cause!.message).toMatch(/^The disk is full/);
      await lab.api("results", { study });
    }

    disk.empty();
    await lab.api("resumeStudy", { study });
    expect(digestsOf(await lab.api("awaitStudy", { study }))).toEqual(expected);
    expect(await lab.engine.workspace.examineThoroughly(study)).toEqual([]);
    expect(digestsOf(await lab.api("replayStudy", { study }))).toEqual(expected);
  },
);

test("on a full disk nothing is half written, the workspace opens, and a study can be deleted", async ({
  skip,
}) => {
  using disk = smallDisk(8) ?? skip(CANNOT_MOUNT);
  await using roomy = openLab();
  const document = smokeOf("polarization", { "population.agents": 100 });
  const { study } = await roomy.run(document);
  const bundle = join(newFolder(), "bundle.zip");
  await roomy.api("writeStudyFile", { study, file: bundle, kind: "bundle" });

  const first = openLab(undefined, join(disk.folder, "workspace"));
  const own = await first.run(document);
  await first.engine.close();
  const earlier = join(disk.folder, "metrics.csv");
  writeFileSync(earlier, "earlier");
  disk.fill(8 * KILOBYTE);
  const before = readdirSync(disk.folder);
  for (const format of ["csv", "parquet"] as const)
    await expectFull(roomy.api("exportStudy", { study, folder: disk.folder, format }));
  for (const kind of ["report", "bundle"] as const)
    await expectFull(roomy.api("writeStudyFile", { study, file: earlier, kind }));
  expect([readdirSync(disk.folder), readFileSync(earlier, "utf8")]).toEqual([before, "earlier"]);

  disk.fill();
  await using lab = openLab(undefined, first.workspace);
  disk.fill(8 * KILOBYTE);
  const edges = Array.from({ length: 20_000 }, (_, node) => `${node},${(node * 7919) % 20_000}`).join("\n");
  const network = join(newFolder(), "edges.csv");
  writeFileSync(network, edges);
  await expectFull(lab.api("importNetwork", { title: "Ties", file: network }));
  await expectFull(lab.api("upload", { base64: btoa(edges) }));
  await expectFull(lab.api("openBundleFile", { file: bundle }));
  expect(readdirSync(lab.engine.workspace.scratchFolder())).toEqual(["lock"]);

  disk.fill();
  expect(await lab.api("storage", {})).toMatchObject({
    freeBytes: 0,
    inputs: [],
    leftovers: [],
    studies: [{ id: own.study }],
  });
  await lab.api("deleteStudy", { study: own.study });
  expect(await lab.api("studies", {})).toEqual([]);
});

test.skipIf(process.platform === "win32")(
  "over a limit on a file's size, the command line pauses and says why",
  async () => {
    const workspace = newFolder();
    const run = ["run", "polarization", "--agents", "2500", "--replicates", "1", "--arm", "control"];
    // In blocks of 512 bytes, which leaves room for the reserve and not for the run.
    const limited = ["-c", 'ulimit -f 2400; exec "$@"', "sh", process.execPath, CLI, ...run];
    const { status, stdout } = spawnSync("sh", [...limited, "--workspace", workspace, "--json"], {
      encoding: "utf8",
    });
    const { error, study } = JSON.parse(stdout) as { error: unknown; study: string };
    expect([status, error]).toMatchObject([
      1,
      { ...FULL, message: expect.stringContaining("populace resume") },
    ]);

    await using lab = openLab(undefined, workspace);
    await lab.api("resumeStudy", { study });
    const resumed = await lab.api("awaitStudy", { study });
    expect(digestsOf(resumed)).toEqual(digestsOf(await lab.run(await lab.api("designOf", { study }))));
  },
);
