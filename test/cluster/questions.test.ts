import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { Dealer } from "../../engine/cluster/dealer.ts";
import { PopulaceError } from "../../engine/errors.ts";
import { populace } from "../support/cli.ts";
import { joinWorker, REDIS, startRedis, startWorker } from "../support/cluster.ts";
import { newFolder } from "../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../support/lab.ts";
import { fc } from "../support/properties.ts";
import { SCRIPTED_MIND, scriptedModel } from "../support/scripted-model.ts";

const ARM = smokeOf("polarization").arms.slice(0, 1);
const oneRun = (values = {}) =>
  smokeOf("polarization", { ...SCRIPTED_MIND, "mind.useCache": false, replicates: 1, arms: ARM, ...values });
const LARGE = oneRun({ "population.agents": 40 });

async function runOn(lab: ReturnType<typeof openLab>, queue: string, document: unknown) {
  return lab.api("awaitStudy", { study: await lab.api("startStudy", { document, queue }) });
}

describe("dealing", () => {
  const seats = fc
    .array(fc.record({ inHand: fc.nat(4), capacity: fc.integer({ min: 1, max: 4 }) }), { maxLength: 4 })
    .map((list) => list.map((seat, index) => ({ ...seat, worker: String(index) })));
  const round = fc.record({ groups: fc.array(fc.nat(9).map(String)), seats });

  test("gives each item out once, overfills nobody, and moves a group only to an idle worker from a busy one", () => {
    fc.assert(
      fc.property(fc.array(round), (rounds) => {
        const dealer = new Dealer<number>();
        const [homes, given] = [new Map<string, string>(), [] as number[]];
        let items = 0;
        for (const { groups, seats: now } of rounds) {
          for (const group of groups) dealer.add(group, [items++]);
          const dealt = dealer.deal(now);
          const holding = (seat: (typeof now)[number]) =>
            seat.inHand + dealt.filter(({ worker }) => worker === seat.worker).length;
          for (const { worker, group, items: some } of dealt) {
            const [seat, home] = [now[Number(worker)]!, now[Number(homes.get(group))]];
            expect(holding(seat)).toBeLessThanOrEqual(seat.capacity);
            if (home && home !== seat) expect([seat.inHand, holding(home) > 0]).toEqual([0, true]);
            homes.set(group, worker);
            given.push(...some);
          }
          if (now.some((seat) => holding(seat) === 0)) expect(given).toHaveLength(items);
        }
        given.push(
          ...dealer.deal([{ worker: "last", inHand: 0, capacity: 10 }]).flatMap((each) => each.items),
        );
        expect(given.sort((a, b) => a - b)).toEqual(Array.from({ length: items }, (_, item) => item));
      }),
    );
  });

  test("shares a few groups with a worker that comes late, and then leaves them where they are", () => {
    const dealer = new Dealer<string>();
    const dealTo = (...workers: string[]) => {
      for (const group of "abcdefgh") dealer.add(group, [group]);
      const dealt = dealer.deal(workers.map((worker) => ({ worker, inHand: 0, capacity: 32 })));
      return workers.map((name) =>
        dealt.flatMap(({ worker, items }) => (worker === name ? items : [])).join(""),
      );
    };
    expect(dealTo("early")).toEqual(["abcdefgh"]);
    expect(dealTo("early", "late")).toEqual(["abcde", "fgh"]);
    expect(dealTo("late", "early")).toEqual(["fgh", "abcde"]);
  });
});

describe.runIf(REDIS)("one run with a model", () => {
  test("spreads its agents over two workers, where most of their questions stay, and gives the digest of one machine", async () => {
    await using redis = await startRedis();
    const [own, ...models] = [0, 10, 10].map((jitterMilliseconds) => scriptedModel({ jitterMilliseconds }));
    await using lab = openLab(own);
    await using _first = await joinWorker(redis.url, models[0]);
    await using _second = await joinWorker(redis.url, models[1]);
    const spread = await runOn(lab, redis.url, LARGE);
    expect(own!.requests).toEqual([]);
    expect(digestsOf(spread)).toEqual(digestsOf(await lab.run(LARGE)));
    expect(models.flatMap(({ requests }) => requests)).toHaveLength(own!.requests.length);

    const askedOf = (agent: number) =>
      models.map(({ requests }) => requests.filter(({ owner }) => owner?.agent === agent).length);
    const atHome = Array.from({ length: 40 }, (_, agent) => Math.max(...askedOf(agent)));
    expect(atHome.reduce((total, asked) => total + asked) / own!.requests.length).toBeGreaterThan(0.8);
    for (const { requests } of models) expect(requests.length).toBeGreaterThan(own!.requests.length / 5);
    expect(lab.engine.workspace.runs(spread.study)[0]!.result!.devices).toEqual(["none"]);
    expect(await redis.inspect((client) => client.keys("populace:requests:*"))).toEqual([]);
  });

  test("keeps its digest and its count of calls when a worker leaves and Redis loses everything", async () => {
    await using redis = await startRedis();
    const [own, leaving, staying] = [0, 20, 20].map((jitterMilliseconds) =>
      scriptedModel({ jitterMilliseconds }),
    );
    await using lab = openLab(own);
    const first = await joinWorker(redis.url, leaving);
    await using _second = await joinWorker(redis.url, staying);
    const study = await lab.api("startStudy", { document: LARGE, queue: redis.url });
    await vi.waitUntil(() => leaving!.requests.length > 10, { timeout: 60_000, interval: 5 });
    await redis.crashAndRestart();
    await first[Symbol.asyncDispose]();
    const spread = await lab.api("awaitStudy", { study });
    expect(digestsOf(spread)).toEqual(digestsOf(await lab.run(LARGE)));
    expect((await lab.api("status", { study })).spent.modelCalls).toBe(own!.requests.length);
  });

  test("refuses a worker with another model file, and goes on once a fit one joins", async () => {
    await using redis = await startRedis();
    await using lab = openLab(scriptedModel({ sha256: "aaaa" }));
    const other = scriptedModel({ sha256: "bbbb" });
    await using unfit = await joinWorker(redis.url, other, { name: "attic" });
    const { study, cause } = await runOn(lab, redis.url, oneRun());
    expect(cause?.message).toMatch(/attic is refused. It has another model file.*bbbb.*needs.*aaaa/);
    expect(unfit.lines[0]).toContain("another model file");
    expect((await lab.api("workers", { queue: redis.url })).workers[0]!.refusal).toContain("bbbb");

    await using _fit = await joinWorker(redis.url, scriptedModel({ sha256: "aaaa" }));
    await lab.api("resumeStudy", { study });
    expect((await lab.api("awaitStudy", { study })).status).toBe("done");
    expect(other.requests).toEqual([]);
  });

  test("pauses with a worker's error, at its budget, and on answers that are no numbers", async () => {
    await using redis = await startRedis();
    await using lab = openLab(scriptedModel());
    let [isBroken, weight] = [true, 0.05];
    const weigh = ({ labels }: { labels: string[] }) => {
      if (isBroken) throw new PopulaceError("prompt-too-long", "It does not fit.");
      return labels.map(() => weight);
    };
    await using _worker = await joinWorker(redis.url, scriptedModel({ weigh }), { name: "attic" });
    expect((await runOn(lab, redis.url, oneRun())).cause).toMatchObject({
      code: "prompt-too-long",
      message: "On the worker attic: It does not fit.",
    });
    isBroken = false;
    expect((await runOn(lab, redis.url, oneRun({ "budget.modelCalls": 3 }))).cause?.code).toBe(
      "budget-spent",
    );
    weight = NaN;
    expect((await runOn(lab, redis.url, oneRun())).cause?.code).toBe("too-many-failures");
  });

  test.runIf(process.env.TEST_MODEL)("on two workers' real models replays here to its digest", async () => {
    await using redis = await startRedis();
    const [workspace, renamed] = [newFolder(), join(newFolder(), "renamed.gguf")];
    symlinkSync(process.env.TEST_MODEL!, renamed);
    const workers = await Promise.all([
      startWorker(redis.url, "first"),
      startWorker(redis.url, "second", ["--model", renamed]),
    ]);
    await using _first = workers[0];
    await using _second = workers[1];
    const flags = ["--smoke", "--replicates", "1", "--arm", ARM[0]!.id, "--set", "mind.drawOneOrder=true"];
    const ran = populace(
      workspace,
      "run",
      "polarization",
      ...flags,
      "--model",
      process.env.TEST_MODEL!,
      "--queue",
      redis.url,
    );
    expect(ran.status, ran.stderr).toBe(0);
    expect(ran.stderr).toContain(`go to the queue at ${redis.address}`);
    expect(ran.json.runs[0].decisions).toMatchObject({ rules: 0, failed: 0 });

    const listed = populace(workspace, "workers", "--queue", redis.url).json.workers as {
      answersGiven: number;
    }[];
    expect(listed.map(({ answersGiven }) => answersGiven > 0)).toEqual([true, true]);
    await Promise.all(workers.map((worker) => worker.stop("SIGINT")));
    expect(workers.map(({ child }) => child.exitCode)).toEqual([0, 0]);
    expect(digestsOf(populace(workspace, "replay", ran.json.study).json)).toEqual(digestsOf(ran.json));
  });
});
