import { expect, test, vi } from "vitest";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { openLab, smokeOf } from "../../support/lab.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const model = "scripted";
const PAGE = { offset: 0, limit: 100 };
const party = (values = {}) =>
  withValues(readTemplate("party"), { replicates: 1, "mind.memories": 6, ...values });

test("an answer shows the memories that it drew on, and retrieval brings back an old one", async () => {
  await using lab = openLab(scriptedModel());
  const memory = {
    id: "m",
    action: "agents.plantMemory",
    who: { agents: [4] },
    settings: { text: "Your canary escaped.", importance: 5 },
  };
  const arms = [{ id: "with" }, { id: "without", overrides: { "systems.cognition.parts.retrieval": false } }];
  const { runs } = await lab.run(party({ timeline: [memory], arms }));
  const ask = (run: number, question: string) =>
    lab.api("interview", { run: runs[run]!.id, agent: 4, question, model });

  const { memories, prompt } = await ask(0, "What of the canary?");
  expect(memories[0]).toMatchObject({ text: "Your canary escaped.", scores: { relevance: 1 } });
  for (const { text } of memories) expect(prompt).toContain(text);
  expect((await ask(1, "What of the canary?")).prompt).not.toContain("escaped");
  expect((await lab.api("transcript", { run: runs[0]!.id, agent: 4 }))[0]!.memories).toEqual(memories);
});

test("the panel's plan, memories and relationships are as of their moment", async () => {
  await using lab = openLab();
  const run = (await lab.run(party({ arms: null }))).runs[0]!.id;
  const { hearers } = (await lab.api("spread", { run })).facts[0]!;
  const guest = hearers.findLast(({ cameAt, depth }) => cameAt !== null && depth > 1)!;
  const [before, after] = [
    { run, agent: guest.agent, time: guest.time - 1 },
    { run, agent: guest.agent, time: 44 * HOUR },
  ];
  const search = (who: typeof before) =>
    lab.api("memories", { ...who, ...PAGE, search: "PARTIES valentine", only: "all" });

  expect([(await search(before)).total, (await lab.api("relations", before)).facts]).toEqual([0, []]);
  expect((await search(after)).memories.some(({ perceives }) => perceives?.text.includes("told you"))).toBe(
    true,
  );
  const { facts, relationships, conversations } = await lab.api("relations", after);
  expect(facts[0]!.chain.map(({ agent }) => agent)).toEqual([
    0,
    ...facts[0]!.chain.slice(1, -2).map(({ agent }) => agent),
    guest.from,
    guest.agent,
  ]);
  expect(relationships.reduce((sum, each) => sum + each.conversations, 0)).toBe(conversations.length);
  expect((await lab.api("plan", after)).blocks).toContainEqual(
    expect.objectContaining({ starts: 42 * HOUR, purpose: "a Valentine's Day party" }),
  );
  const { memories } = await lab.api("memories", { ...after, ...PAGE, search: "", only: "insights" });
  expect(memories.length > 0 && memories.every(({ evidence }) => evidence.length > 0)).toBe(true);
});

test("a group is interviewed, and its answers are coded as model-labelled and exported", async () => {
  const weigh = ({ prompt, labels }: { prompt: { ending: string }; labels: string[] }) =>
    labels.map((label) =>
      prompt.ending.includes(`${label}. ${prompt.ending.includes('"=Rent') ? "Housing" : "None"}`)
        ? 0.9
        : 0.01,
    );
  await using lab = openLab(
    scriptedModel({ weigh, write: ({ owner }) => (owner!.agent % 2 === 0 ? "=Rent is high." : "Nothing.") }),
  );
  const { study, runs } = await lab.run(smokeOf("polarization"));
  const round = await lab.api("startInterviews", {
    run: runs[0]!.id,
    who: { agents: [0, 1, 2] },
    questions: ["Any worries?", "And else?"],
    model,
  });
  expect(await lab.api("awaitRound", { round })).toMatchObject({ status: "done", answers: 6, total: 6 });

  const question = { study, source: `round:${round}`, key: "Any worries?" };
  const coding = await lab.api("startCoding", { ...question, themes: ["Work", "Housing"], model });
  await lab.api("awaitRound", { round: coding });
  const { answers } = await lab.api("openAnswers", { ...question, ...PAGE, coding });
  expect(answers.map(({ theme }) => theme)).toEqual(["Housing", "None of these", "Housing"]);

  const out = newFolder();
  await lab.api("exportStudy", { study, folder: out });
  expect(readCsv(out, "interviews.csv")).toHaveLength(6);
  expect(readCsv(out, "codes.csv")[0]).toMatchObject({
    text: "'=Rent is high.",
    theme: "Housing",
    labelled_by: "scripted",
  });
  expect(readCsv(out, "codebook.csv").find(({ column }) => column === "theme")!.meaning).toContain(
    "Model-labelled",
  );
  await lab.api("deleteRound", { round });
  expect(await lab.api("fieldwork", { study })).toMatchObject({ interviews: [], codings: [] });
});

test("a round can be stopped, and keeps what it has", async () => {
  await using lab = openLab(scriptedModel({ jitterMilliseconds: 30 }));
  const { study, runs } = await lab.run(smokeOf("polarization", { "population.agents": 400 }));
  const round = await lab.api("startInterviews", { run: runs[0]!.id, questions: ["Well?"], model });
  await vi.waitUntil(async () => (await lab.api("fieldwork", { study })).interviews[0]!.answers > 0, {
    timeout: 20_000,
    interval: 5,
  });
  await lab.api("stopRound", { round });
  expect(await lab.api("awaitRound", { round })).toMatchObject({
    status: "stopped",
    cause: null,
    answers: expect.toSatisfy((count: number) => count > 0 && count < 400),
  });
});

test("answers across arms are ranked blind, once", async () => {
  await using lab = openLab(scriptedModel());
  const { study } = await lab.run(party());
  const questions = Array.from({ length: 8 }, (_, index) => `Question ${index}?`);
  const round = await lab.api("startComparison", { study, replicate: 0, agent: 0, questions, model });
  await lab.api("awaitRound", { round });
  const blind = await lab.api("comparison", { round });
  expect(blind[0]!.answers).toHaveLength(4);
  expect(JSON.stringify(blind)).not.toMatch(/full|no-planning/);

  expect((await lab.api("fieldworkCsv", { study, source: `round:${round}` })).text).not.toContain("Question");
  await expect(lab.api("rank", { round, question: questions[0]!, places: [0, 0, 1, 2] })).rejects.toThrow(
    "every answer once",
  );
  await lab.api("rank", { round, question: questions[0]!, places: [2, 0, 3, 1] });
  await expect(lab.api("rank", { round, question: questions[0]!, places: [0, 1, 2, 3] })).rejects.toThrow(
    "would not be blind",
  );
  for (const question of questions.slice(1)) await lab.api("rank", { round, question, places: [] });
  const shown = await lab.api("comparison", { round });
  expect(shown[0]!.answers.map(({ answer, shown: own }) => [answer, own!.rank])).toEqual(
    blind[0]!.answers.map(({ answer }, place) => [answer, [2, 4, 1, 3][place]]),
  );
  expect(
    new Set(shown.map(({ answers }) => answers.map((each) => each.shown!.arm).join())).size,
  ).toBeGreaterThan(1);
  expect((await lab.api("fieldwork", { study })).ranks[0]).toEqual({
    arm: shown[0]!.answers[2]!.shown!.arm,
    meanRank: 1,
    firsts: 1,
    rankings: 1,
  });
});
