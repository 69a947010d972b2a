import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import type { TimelineEntry } from "../../../engine/kernel/timeline.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { RunFile } from "../../../engine/store/run-file.ts";
import { recordLetter } from "../../../engine/study/run/outside-letters.ts";
import { runUnrecorded } from "../../../engine/study/run/stage.ts";
import { MOSQUITTO, outsider, startBroker } from "../../support/broker.ts";
import { newFolder } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf, stageOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { SCRIPTED_MIND, scriptedModel, type Script } from "../../support/scripted-model.ts";

const SOON = { timeout: 30_000, interval: 10 };
const NEWS = "The bridge on Mill Road is closed.";
const small = (values = {}) => smokeOf("polarization", { arms: null, replicates: 1, ...values });
const tell = (text: string, agent = 0) =>
  small({ timeline: [{ id: "news", action: "agents.tell", who: { agents: [agent] }, settings: { text } }] })
    .timeline[0]!;

async function connect(settings: object = {}, script?: Script) {
  const stack = new AsyncDisposableStack();
  const { address } = stack.use(await startBroker());
  const ear = stack.use(await outsider(address));
  const model = scriptedModel(script);
  const lab = stack.use(openLab(model));
  const set = async (changes: object = {}) => {
    await lab.api("saveBridge", {
      settings: { isOn: true, address, takesInput: true, ...settings, ...changes },
    });
    await lab.engine.bridge.firstAttempt();
  };
  const start = async (document: unknown) => {
    const study = await lab.api("startStudy", { document });
    const run = lab.engine.workspace.runs(study)[0]!.id;
    await ear.until(`runs/${run}/status`, ({ time }) => time !== null);
    return { study, run };
  };
  await set();
  return { ear, lab, model, set, start, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

test("entries that are added on the way fall where a replay has them", async () => {
  const stage = stageOf(smokeOf("polarization"));
  const news = [0, 1, 2].map((agent) => tell(`News ${agent}`, agent));
  const addition = fc.record({
    entry: fc.constantFrom(...news),
    // The next instant has the timeline's own entries and the systems' ticks.
    when: fc.constantFrom("next second", "next instant", "later"),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(addition, { maxLength: 3 }), { maxLength: 6 }), async (steps) => {
      const live = stage.simulate(rulesMind);
      const byHand: TimelineEntry[] = [];
      for (const additions of steps) {
        if (!live.finished) await live.advance();
        for (const { entry, when } of additions) {
          const next = Math.min(live.nextTime, live.time + 24 * HOUR);
          const time = { "next second": live.time + 1, "next instant": next, later: next + HOUR }[when];
          byHand.push({ ...entry, id: `outside-${byHand.length}`, atHour: time / HOUR });
          live.addByHand(byHand.at(-1)!);
        }
      }
      await runUnrecorded(live);
      expect(live.digest).toBe((await runUnrecorded(stage.simulate(rulesMind, { byHand }))).digest);
    }),
  );
});

describe.skipIf(!MOSQUITTO)("a message", () => {
  test("reaches a running run once, and holds over a pause, a replay, a branch and a bundle", async () => {
    await using outside = await connect({ pace: 1 });
    const { ear, lab } = outside;
    const { study, run } = await outside.start(small());
    const message = { id: "m1", run, agent: 1, text: NEWS };
    const first = await ear.ask("message", message);
    expect(first).toMatchObject({ ok: true, applied: true, run });
    const { memories } = await lab.api("memories", {
      run,
      agent: 1,
      offset: 0,
      limit: 50,
      search: "Mill",
      only: "all",
    });
    expect(memories).toMatchObject([{ time: first.time }]);
    expect(await ear.ask("message", message)).toEqual(first);

    await lab.api("pauseStudy", { study });
    const second = await ear.ask("message", { ...message, id: "m2", agent: 2 });
    expect(second).toMatchObject({ ok: true, applied: false });
    // A new connection has forgotten the ids, but the run has not.
    await outside.set({ pace: 0, streams: ["messages"] });
    expect((await ear.ask("message", { ...message, text: "Other words." })).error.code).toBe("id-taken");
    expect(await ear.ask("message", message)).toEqual(first);
    await lab.api("resumeStudy", { study });
    const done = await lab.api("awaitStudy", { study });

    expect(await ear.untilRun(run, "done")).toMatchObject({ byHand: 2 });
    expect(ear.itemsOf(run, "messages").filter(({ text }) => text === NEWS)).toMatchObject([
      { from: null, to: 1, time: first.time },
      { from: null, to: 2, time: second.time },
    ]);
    expect((await lab.api("interventions", { study }))[0]!.entries).toMatchObject([
      { request: "m1" },
      { request: "m2" },
    ]);
    expect((await lab.api("results", { study })).touchedRuns).toBe(1);
    expect(digestsOf(await lab.api("replayStudy", { study }))).toEqual(digestsOf(done));
    expect(digestsOf(await lab.run(small()))).not.toEqual(digestsOf(done));
    expect((await ear.ask("message", { ...message, id: "m3" })).error.code).toBe("run-finished");

    const branch = await lab.run(small({ branch: { run, atHour: (second.time + 1) / HOUR } }));
    expect(digestsOf(branch)).toEqual(digestsOf(done));
    const file = join(newFolder(), "study.zip");
    await lab.api("writeStudyFile", { study, file, kind: "bundle" });
    await using elsewhere = openLab();
    const opened = await elsewhere.api("openBundleFile", { file });
    expect(digestsOf(await elsewhere.api("replayStudy", { study: opened.study }))).toEqual(digestsOf(done));
  });

  test("enters a model's prompts in mid-run, and the run replays", async () => {
    await using outside = await connect({ pace: 1 }, { jitterMilliseconds: 20 });
    const { ear, lab, model } = outside;
    const { study, run } = await outside.start(small({ ...SCRIPTED_MIND, durationDays: 10 }));
    await outside.set({ pace: 0 });
    await vi.waitUntil(() => model.requests.length > 0, SOON);
    const replies = await Promise.all(
      [0, 1, 2].map((agent) => ear.ask("message", { id: `m${agent}`, run, agent, text: NEWS })),
    );
    expect(replies).toMatchObject([{ applied: true }, { applied: true }, { applied: true }]);
    const done = await lab.api("awaitStudy", { study });
    expect(model.requests.some(({ prompt }) => prompt.context.includes(NEWS))).toBe(true);
    expect(digestsOf(await lab.api("replayStudy", { study }))).toEqual(digestsOf(done));
  });

  test("that a crash left on record ahead of the checkpoint happens once, and is not overtaken", async () => {
    await using outside = await connect();
    const { ear, lab } = outside;
    const { study, runs } = await lab.run(small({ pauseAtHour: 1 }));
    const run = runs[0]!.id;
    {
      using file = new RunFile(lab.engine.workspace.runPath(run), { mustExist: true });
      recordLetter(file, { request: "before", entry: tell("First.") }, 9 * HOUR);
    }
    expect(await ear.ask("message", { id: "after", run, agent: 0, text: "Second." })).toMatchObject({
      time: 9 * HOUR,
    });
    await lab.api("resumeStudy", { study });
    const done = await lab.api("awaitStudy", { study });
    await ear.untilRun(run, "done");
    const told = ear.itemsOf(run, "messages").filter(({ type }) => type === "agents.told");
    expect(told.map(({ text }) => text)).toEqual(["First.", "Second."]);
    expect(digestsOf(await lab.api("replayStudy", { study }))).toEqual(digestsOf(done));
  });
});

describe.skipIf(!MOSQUITTO)("requests", () => {
  test("interviews and surveys are answered, show in the app, and change nothing", async () => {
    await using outside = await connect({ pace: 1 }, { write: () => "I have no idea." });
    const { ear, lab } = outside;
    const { study, run } = await outside.start(small());
    const interview = { id: "i1", run, agent: 3, question: "What do you think?" };
    expect((await ear.ask("interview", interview)).error.code).toBe("no-model");
    await outside.set({ model: "scripted" });
    expect(await ear.ask("interview", interview)).toMatchObject({
      answer: "I have no idea.",
      mind: "Scripted",
    });
    await ear.ask("interview", interview);
    expect(await lab.api("transcript", { run, agent: 3 })).toMatchObject([{ question: interview.question }]);

    const items = [{ id: "agree", type: "yesNo", text: "Do you agree?", weights: [1, 0] }];
    const agents = small().population.agents;
    expect(await ear.ask("survey", { id: "s1", run, items })).toMatchObject({
      mind: "rules",
      counts: { agree: { 1: agents } },
      omitted: 0,
    });
    await outside.set({ model: "scripted", pace: 0 });
    const done = await lab.api("awaitStudy", { study });
    const open = {
      id: "s2",
      run,
      agent: 2,
      mind: "model",
      items: [{ id: "why", type: "text", text: "Why?" }],
    };
    expect((await ear.ask("survey", open)).responses).toEqual([
      { agent: 2, key: "why", code: null, text: "I have no idea." },
    ]);
    expect((await lab.api("fieldwork", { study })).surveys).toMatchObject([
      { answers: agents },
      { answers: 1 },
    ]);
    expect([done.runs[0]!.byHand, digestsOf(done)]).toEqual([0, digestsOf(await lab.run(small()))]);
  });

  test("none is taken by default, nor a retained one, and bad ones get the reason", async () => {
    await using outside = await connect({ takesInput: undefined });
    const { ear, lab } = outside;
    const { study, runs } = await lab.run(small({ pauseAtHour: 1 }));
    const message = { id: "m", run: runs[0]!.id, agent: 0, text: NEWS };
    expect(ear.on("bridge")).toEqual([{ version: 1, online: true, input: false }]);
    await ear.send("message", message, true);
    await outside.set({ takesInput: true });

    const nested = `{"id":"m","who":${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
    const cases: [string, Record<string, unknown> | string, string, string?][] = [
      ["message", "{", "must be JSON", "_invalid"],
      ["message", { ...message, id: "a/#" }, "id must be up to 64", "_invalid"],
      ["message", { ...message, text: "x".repeat(70_000) }, "at most 64,000 bytes", "_invalid"],
      ["survey", nested, "nested at most 8", "m"],
      ["shout", message, "must end in one of"],
      ["message", { ...message, text: " " }, "text must not be empty"],
      ["message", { ...message, version: 2 }, "version must be 1"],
      ["message", { ...message, importance: 11 }, "importance must be"],
      ["message", { ...message, agent: 10_000 }, "There is no agent 10000"],
      ["message", { ...message, run: "../x" }, "There is no run ../x."],
      ["interview", { id: "m", run: message.run, agent: 0, question: "Why?", model: "x" }, 'key: "model"'],
      ["survey", { id: "m", run: message.run, items: [{ id: "q", type: "single" }] }, "at least two lines"],
    ];
    for (const [kind, request, reason, id] of cases)
      expect(await ear.ask(kind, request, id)).toMatchObject({
        ok: false,
        error: { message: expect.stringContaining(reason) },
      });
    const { requests } = await lab.api("bridgeStatus", {});
    expect(requests).toEqual({ served: 0, repeated: 0, ignored: 1, refused: cases.length });
    expect((await lab.api("interventions", { study }))[0]!.entries).toEqual([]);

    const flood = await Promise.all(
      Array.from({ length: 100 }, (_, index) => ear.ask("message", { id: `f${index}` })),
    );
    expect(flood.map(({ error }) => error.code)).toContain("too-fast");
  });
});
