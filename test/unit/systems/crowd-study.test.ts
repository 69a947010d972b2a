import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { spreadBySize } from "../../../engine/analysis/crowd/spread-by-size.ts";
import type { Output } from "../../../engine/api/api.ts";
import { DAY } from "../../../engine/kernel/calendar.ts";
import { userMessage } from "../../../engine/minds/language-model.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { withValue, withValues } from "../../../engine/study/design/paths.ts";
import { rehearse } from "../../../engine/study/planning/rehearsal.ts";
import { memoryIssues } from "../../../engine/study/design/size.ts";
import { runUnrecorded } from "../../../engine/study/run/stage.ts";
import { SHARED_FROM_AGENTS } from "../../../engine/systems/crowd/crowd.ts";
import { CASCADING, smallCrowd } from "../../support/crowds.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { foreignLines, TRANSLATED } from "../../support/foreign-words.ts";
import { digestsOf, historyOf, openLab, smokeOf, stageOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

const FIRST_PAGE = { offset: 0, limit: 100 };
const REFUSED = { code: "not-for-a-crowd" };

describe("a size that does not fit", () => {
  test.each([
    ["without cascades", {}, 1],
    ["with cascades", CASCADING, 2],
  ])("is refused %s, with the largest that does", (_, values, bytesPerAgent) => {
    const study = smallCrowd({ ...values, "population.agents": 2_000_000_000 });
    const largestIn = (memory: number) => {
      const [issue] = memoryIssues(study, memory);
      expect(issue!.path).toBe("population.agents");
      return Number(/at most ([\d,]+) on this computer/.exec(issue!.message)![1]!.replaceAll(",", ""));
    };
    // What a run needs beside its agents depends on the cores.
    let memory = 1e9;
    while (largestIn(memory) === 0) memory += 1e9;
    const largest = largestIn(memory);
    expect(memoryIssues(withValue(study, "population.agents", largest), memory)).toEqual([]);
    expect(memoryIssues(withValue(study, "population.agents", largest + 1), memory)).toHaveLength(1);
    expect(largestIn(memory + 1e9) - largest).toBeCloseTo(0.6e9 / bytesPerAgent, -1);
  });

  test("is blamed on the arm that sets it", () => {
    const arms = [{ id: "small" }, { id: "huge", overrides: { "population.agents": 2_000_000_000 } }];
    expect(memoryIssues(smallCrowd({ arms }), 3e9).map(({ path }) => path)).toContain(
      "arms.1.overrides.population.agents",
    );
  });
});

test("what a crowd cannot take is refused, and what it ignores is named", () => {
  const checked = (values: Record<string, unknown>) => checkStudy(withValues(smallCrowd(), values));
  const refused = {
    "systems.opinion": { "systems.opinion": {} },
    "network.shape": { "network.shape": "imported" },
    "mind.mixture.focal": { "mind.kind": "mixture", "mind.model": "any", "mind.mixture.focal": ["40"] },
    "systems.crowd.seeding.disagreeing": { "systems.crowd.seeding.agreeing": 0.9 },
    durationDays: { durationDays: 0.5 },
  };
  for (const [path, values] of Object.entries(refused))
    expect(checked(values).issues.map((issue) => issue.path)).toEqual([path]);
  expect(checked({}).warnings).toEqual([]);
  expect(checked({ "schedule.order": "random", "network.contacts": 9 }).warnings).toEqual([
    "A crowd does not use network.contacts, schedule.order.",
  ]);
  expect(
    checkStudy(withValue(smokeOf("polarization"), "population.agents", 100_001)).issues[0]!.message,
  ).toContain("Only a crowd");
});

describe("prompts", () => {
  const SHOWN = {
    en: { positive: "AI will cause mass", negative: "AI will not cause mass", yes: "I agree" },
    fr: { positive: "artificielle provoquera", negative: "ne provoquera pas", yes: "Je suis d'accord" },
    zh: { positive: "将导致大规模失业", negative: "不会导致大规模失业", yes: "我同意" },
  };
  const cases = (["en", ...TRANSLATED] as const).flatMap((language) =>
    (["positive", "negative"] as const).map((framing) => [language, framing] as const),
  );

  test.each(cases)(
    "in %s with %s framing show one statement, and yes to it counts toward the topic's",
    async (language, framing) => {
      const shown = SHOWN[language];
      const model = scriptedModel({
        weigh: ({ prompt, labels }) => {
          const line = prompt.ending.split("\n").find((each) => each.endsWith(shown.yes))!;
          return labels.map((label) => Number(line.startsWith(label.trim())));
        },
      });
      const values = {
        "mind.language": language,
        "systems.crowd.framing": framing,
        "systems.crowd.profiles": 3,
      };
      const stage = stageOf(smallCrowd(values));
      const { metrics } = await historyOf(rehearse(stage, model));
      const prompts = model.requests.map(({ prompt }) => prompt);
      const other = shown[framing === "positive" ? "negative" : "positive"];
      expect(
        prompts.filter(({ ending }) => !ending.includes(shown[framing]) || ending.includes(other)),
      ).toEqual([]);
      if (language !== "en") expect(foreignLines(prompts, stage)).toEqual([]);
      const flows = metrics.filter(
        ([time, id, value]) => time === 10 * DAY && id.startsWith("crowd.flow") && value > 0,
      );
      expect(flows.map(([, id]) => id.split(" to ")[1])).toEqual(
        Array(2).fill(framing === "positive" ? "agree" : "disagree"),
      );
    },
  );

  test("under negative framing tell someone who agrees with the topic that they disagree with its denial", async () => {
    const model = scriptedModel();
    const study = smallCrowd({
      "systems.crowd.framing": "negative",
      "systems.crowd.profiles": 2,
      "mind.drawOneOrder": true,
    });
    await runUnrecorded(rehearse(stageOf(study), model));
    // The first case is of two who disagree with the topic.
    expect(userMessage(model.requests[0]!.prompt)).toContain(
      "So far you agree with it. Someone you know tells you that they agree with it.",
    );
  });
});

describe.each([
  ["no cascades", {}],
  ["cascades", CASCADING],
])("a finished crowd with %s", (_, values) => {
  const model = scriptedModel();
  const study = smallCrowd({
    ...values,
    "mind.memories": 4,
    arms: [{ id: "random" }, { id: "agree", overrides: { "systems.crowd.seeding.side": "agree" } }],
  });
  let lab: ReturnType<typeof openLab>;
  let ran: Output<"awaitStudy">;
  let run: string;
  /** A listener far beyond the profiles, who has changed their mind. */
  let agent = 1000;
  beforeAll(async () => {
    lab = openLab(model);
    ran = await lab.run(study, 1);
    run = ran.runs[0]!.id;
    while ((await lab.api("crowdStory", { run, agent, ...FIRST_PAGE })).changes === 0) agent++;
  });
  afterAll(() => lab.engine.close());

  test("is the same after a pause, and replays", async () => {
    const paused = await lab.run({ ...study, pauseAtHour: 4 * 24 }, 1);
    const entry = { action: "agents.message", settings: {} };
    const runs = paused.runs.map(({ id }) => id);
    expect((await lab.api("crowd", { run: runs[0]! })).rounds).toBe(4);
    expect((await lab.api("crowdStory", { run: runs[0]!, agent, ...FIRST_PAGE })).rounds).toBe(4);
    await expect(lab.api("intervene", { study: paused.study, runs, entry })).rejects.toMatchObject(REFUSED);

    await lab.api("resumeStudy", { study: paused.study });
    expect(digestsOf(await lab.api("awaitStudy", { study: paused.study }))).toEqual(digestsOf(ran));
    expect(digestsOf(await lab.api("replayStudy", { study: paused.study }))).toEqual(digestsOf(ran));
    expect(await lab.api("crowdStory", { run: runs[0]!, agent, ...FIRST_PAGE })).toEqual(
      await lab.api("crowdStory", { run, agent, ...FIRST_PAGE }),
    );
  });

  test("opens any agent, whose contacts know them too", async () => {
    const [detail, profile] = await Promise.all(
      [agent, agent % 40].map((each) => lab.api("agent", { run, agent: each })),
    );
    expect(detail).toMatchObject({
      agent,
      sharedProfile: agent % 40,
      persona: profile!.persona,
      housemates: [],
    });
    const member = await lab.api("crowdMember", { run, agent });
    expect(member).toMatchObject({ isInfluencer: false, alike: 50, canHear: true, name: detail!.name });
    const quietest = member.contacts.some.toSorted((a, b) => a.ties - b.ties)[0]!;
    const { contacts } = await lab.api("crowdMember", { run, agent: quietest.agent });
    expect(contacts.some.map((each) => each.agent)).toContain(agent);

    const { examples, influencers } = await lab.api("crowd", { run });
    expect([influencers, examples[0]!.isInfluencer, examples.at(-1)!.agent]).toEqual([400, true, 1999]);
    const search = { run, sortBy: "agent", descending: false, ...FIRST_PAGE } as const;
    expect(await lab.api("agents", { ...search, search: "1999" })).toMatchObject({
      total: 1,
      rows: [{ agent: 1999 }],
    });
    expect(await lab.api("agents", { ...search, search: "2000" })).toMatchObject({ total: 0, rows: [] });
    for (const call of ["agent", "crowdMember"] as const)
      await expect(lab.api(call, { run, agent: 2000 })).rejects.toThrow("numbered from 0 to 1999");
  });

  test("tells an interviewed agent what they had heard by then, and where they stood", async () => {
    const { messages } = await lab.api("crowdStory", { run, agent, ...FIRST_PAGE });
    const words = { agree: "agree with", neutral: "are undecided about", disagree: "disagree with" };
    const decided = async (round: number) => {
      const asked = { run, agent, time: round * DAY, question: "Why?", model: "scripted" };
      const { memories, prompt } = await lab.api("interview", asked);
      expect(memories.filter(({ time, text }) => time > round * DAY || !prompt.includes(text))).toEqual([]);
      expect(memories.length).toBeLessThanOrEqual(5);
      return memories[0]!.text;
    };
    const first = messages.findLast(({ held, ended }) => held !== ended)!;
    expect(await decided(first.round - 1)).toContain(
      `You decided that you ${words[first.held]} the statement`,
    );
    expect(await decided(10)).toContain(`You decided that you ${words[messages[0]!.ended]} the statement`);
  });

  test("keeps interviews of such an agent in comparisons, exports, reports and bundles", async () => {
    const asked = { agent, questions: ["What do you think?"], model: "scripted" };
    const round = await lab.api("startComparison", { study: ran.study, replicate: 0, ...asked });
    await lab.engine.fieldwork.ended(round);
    expect((await lab.api("fieldwork", { study: ran.study })).comparisons).toMatchObject([
      { status: "done", answers: 2 },
    ]);
    await lab.api("interview", { run, agent: 1999, question: "And you?", model: "scripted" });

    const folder = newFolder();
    await lab.api("exportStudy", { study: ran.study, folder });
    expect(readCsv(folder, "interviews.csv").map((row) => row.agent)).toContain("1999");
    expect(readdirSync(folder).filter((name) => /^(ties|states|events)/.test(name))).toEqual([]);
    const profiles = readCsv(folder, "agents.csv").filter((row) => row.run === run);
    expect(profiles.map((row) => row.played_by)).toEqual(Array(40).fill("50"));

    const [report, file] = [join(folder, "report.html"), join(folder, "crowd.populace")];
    await lab.api("writeStudyFile", { study: ran.study, file: report, kind: "report" });
    expect(readFileSync(report, "utf8")).not.toMatch(/undefined|NaN/);
    await lab.api("writeStudyFile", { study: ran.study, file, kind: "bundle" });
    await using other = openLab(model);
    await other.api("openBundleFile", { file });
    expect(await other.api("transcript", { run, agent: 1999 })).toMatchObject([{ question: "And you?" }]);
    expect(await other.api("crowdStory", { run, agent, ...FIRST_PAGE })).toEqual(
      await lab.api("crowdStory", { run, agent, ...FIRST_PAGE }),
    );
  });

  test("branches into futures that differ in luck, and refuses another mind for them", async () => {
    const branch = await lab.api("branchOf", { run, time: 5 * DAY });
    const arms = [{ id: "same" }, { id: "lucky", overrides: { salt: 1 } }];
    const futures = digestsOf(await lab.run({ ...branch, arms }, 1));
    expect(futures.map((digest) => digest === ran.runs[0]!.digest)).toEqual([true, false]);
    const { issues } = await lab.api("checkStudy", { document: withValues(branch, SCRIPTED_MIND) });
    expect(issues.map(({ path }) => path)).toContain("mind.kind");
  });

  test("refuses what needs a record of every agent", async () => {
    const questionnaire = { id: "any", items: [{ id: "any", type: "text" }] };
    const calls = [
      () => lab.api("startSurvey", { run, questionnaire, model: null }),
      () => lab.api("startInterviews", { run, questions: ["Why?"], model: "scripted" }),
      () => lab.api("behind", { run, metric: "crowd.reach", time: DAY, since: 0, ...FIRST_PAGE }),
      () => lab.api("subgroups", { study: ran.study, measure: "crowd.reach", by: "age" }),
      () => lab.api("memories", { run, agent, search: "", only: "all", ...FIRST_PAGE }),
      () => lab.api("exportNetwork", { study: ran.study, run, folder: newFolder() }),
    ];
    for (const call of calls) await expect(call()).rejects.toMatchObject(REFUSED);
  });
});

test("a crowd large enough for threads has the digest of one hand, replays, and tells an agent's story", async () => {
  await using lab = openLab();
  const size = {
    "population.agents": SHARED_FROM_AGENTS,
    durationDays: 3,
    "systems.crowd.spread.speaking": 0.01,
  };
  const study = smallCrowd({ ...CASCADING, ...size });
  const ran = await lab.run(study);
  expect(digestsOf(ran)).toEqual([(await runUnrecorded(stageOf(study).simulate(rulesMind))).digest]);
  expect((await lab.api("replayStudy", { study: ran.study })).runs).toMatchObject([{ status: "done" }]);
  const { total } = await lab.api("crowdStory", { run: ran.runs[0]!.id, agent: 0, ...FIRST_PAGE });
  expect(total).toBeGreaterThan(10);
});

test.each(TRANSLATED)("an interview's memories are in %s too", async (language) => {
  const model = scriptedModel({ write: () => "1" });
  await using lab = openLab(model);
  const study = smallCrowd({
    ...CASCADING,
    "population.agents": 200,
    "mind.language": language,
    "mind.memories": 50,
  });
  const { runs } = await lab.run(study);
  const { memories } = await lab.api("interview", {
    run: runs[0]!.id,
    agent: 3,
    question: "?",
    model: "scripted",
  });
  // Deciding, hearing and telling.
  expect(new Set(memories.map(({ text }) => text.slice(0, language === "zh" ? 3 : 12))).size).toBe(3);
  expect(foreignLines([model.requests[0]!.prompt], stageOf(study))).toEqual([]);
});

test("a crowd's robustness check varies what a crowd has, and its placebo has other luck", async () => {
  await using lab = openLab();
  const { study } = await lab.run(smallCrowd());
  const { variations } = await lab.api("robustnessPlan", { study });
  expect(variations.filter(({ leftOut }) => leftOut === null).map(({ check }) => check)).toEqual([
    "original",
    "exposure",
    "placebo",
  ]);
  const checked = await lab.api("awaitStudy", { study: await lab.api("startRobustness", { study }) });
  expect(new Set(digestsOf(checked)).size).toBe(3);
});

test("arms that differ only in size form one family, each with the deviation of its runs", () => {
  const study = smallCrowd({
    arms: [
      { id: "large" },
      { id: "seeded", overrides: { "systems.crowd.seeding.side": "agree" } },
      { id: "small", overrides: { "population.agents": 100 } },
    ],
  });
  const runs = Object.entries({ large: [4, 5, 6], seeded: [1, 3, 5], small: [1, 5, 9] }).flatMap(
    ([arm, values]) =>
      values.map((agree, replicate) => ({ arm, replicate, result: { outcomes: { agree } } })),
  );
  expect(spreadBySize(study, runs)).toMatchObject([
    { family: "large", arm: "small", agents: 100, deviation: 4, variance: 16, replicates: 3 },
    { family: "large", arm: "large", agents: 2000, deviation: 1 },
    { family: "seeded", arm: "seeded", agents: 2000, deviation: 2 },
  ]);
});
