import { mean, sampleCorrelation } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { toRows } from "../../../engine/api/columns.ts";
import { DAY, HOUR } from "../../../engine/kernel/calendar.ts";
import { withOnlyArms } from "../../../engine/study/design/arms.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { began, departed } from "../../../engine/systems/city/events.ts";
import { heard } from "../../../engine/systems/opinion/events.ts";
import { hotness } from "../../../engine/systems/social/feed.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { openLab } from "../../support/lab.ts";
import { platform, social, STORM, type Platform } from "../../support/platform.ts";

const chatting = (values: Record<string, unknown> = {}, more: Record<string, unknown> = {}) =>
  platform({
    "network.family": true,
    "network.colleagues": 2,
    "network.follows": 3,
    ...social({ "everyday.isOn": true, ...values }),
    ...more,
  });
const exposedTo = (life: Platform) =>
  life
    .acts("exposure")
    .map((row) => ({ ...row, post: life.messages[row.message]! }))
    .filter(({ post }) => post.to === null);

describe("feeds", () => {
  test("hot scores match values worked out by hand", () => {
    expect([hotness(100, 0), hotness(-10, 90_000), hotness(0, 45_000), hotness(1, 0)]).toEqual([2, 1, 1, 0]);
  });

  test("each feed favours what it says", async () => {
    const feeds = ["chronological", "hot", "interest", "random"];
    const lives = await Promise.all(
      feeds.map((feed) =>
        chatting(
          { "exposure.feed": feed, "exposure.scope": "everyone", "exposure.length": 3 },
          { "systems.opinion": {} },
        ),
      ),
    );
    const best = (measure: (life: Platform) => number) =>
      feeds[lives.map(measure).indexOf(Math.max(...lives.map(measure)))];
    expect(best((life) => -mean(exposedTo(life).map(({ time, post }) => time - post.time)))).toBe(
      "chronological",
    );
    expect(best((life) => life.acts("like").length / exposedTo(life).length)).toBe("interest");
    // Attention piles up on what was liked early.
    const liked = (life: Platform) => {
      const likedAt = new Map(
        life
          .acts("like")
          .toReversed()
          .map(({ message, time }) => [message, time]),
      );
      return mean(exposedTo(life).map(({ message, time }) => Number(likedAt.get(message)! < time)));
    };
    expect(liked(lives[1]!)).toBeGreaterThan(liked(lives[0]!) + 0.2);
    expect(lives[2]!.last("opinion.crossCutting")).toBeLessThan(lives[3]!.last("opinion.crossCutting") - 0.1);
  });

  test("noise makes agents overlook posts and misread views", async () => {
    const withOpinion = { "systems.opinion": {} };
    const [clear, noisy] = [
      await chatting({}, withOpinion),
      await chatting({ "exposure.overlooked": 0.5, "exposure.misreading": 2 }, withOpinion),
    ];
    const errors = (life: Platform) =>
      exposedTo(life).flatMap(({ view, post }) => (view === null ? [] : Math.abs(view - post.view!)));
    expect(Math.max(...errors(clear))).toBe(0);
    expect(mean(errors(noisy))).toBeCloseTo(1, 1);
    expect(exposedTo(noisy).length / exposedTo(clear).length).toBeLessThan(0.6);
  });
});

test("activity follows the hour of the day, unless it is flat", async () => {
  const eveningToNight = async (rhythm: string) => {
    const { messages } = await chatting({ rhythm }, { durationDays: 3, "population.agents": 300 });
    const between = (from: number) =>
      messages.filter(({ time }) => from < (time % DAY) / HOUR && (time % DAY) / HOUR <= from + 4).length;
    return between(18) / between(1);
  };
  expect(await eveningToNight("daily")).toBeGreaterThan(3);
  expect(await eveningToNight("flat")).toBeLessThan(1.3);
});

test("agents turn to strong ties and to family, reply as often as a tie is strong, and change ties by it", async () => {
  const life = await chatting(
    { "contact.inPerson": true, "contact.inPersonShare": 0.4 },
    { "population.agents": 400 },
  );
  const { network, messages } = life;
  const opened = messages.filter(({ to, parent }) => to !== null && parent === null);
  expect(opened.filter(({ form }) => form === "talk").length / opened.length).toBeCloseTo(0.4, 1);
  const tieOf = ({ author, to }: (typeof messages)[number]) => network.tieOf(author, to!)!;
  const uses = Map.groupBy(opened, tieOf);
  const perTie = (kind: string) =>
    mean([...network.ties].filter((tie) => tie.kind === kind).map((tie) => uses.get(tie)?.length ?? 0));
  expect(
    ["family", "friend", "colleague", "follower"]
      .map(perTie)
      .every((each, index, all) => index === 0 || each < all[index - 1]!),
  ).toBe(true);

  const answered = new Set(messages.filter(({ form }) => form === "direct").map(({ parent }) => parent));
  const letters = opened.filter(({ form, time }) => form === "direct" && time < 12 * HOUR);
  expect(
    sampleCorrelation(
      letters.map((each) => tieOf(each).strength),
      letters.map(({ id }) => Number(answered.has(id))),
    ),
  ).toBeGreaterThan(0.15);

  const { agent, other, strength } = life.acts("direct")[0]!;
  const before = network.tieOf(agent, other!)!.strength;
  expect(strength).toBeCloseTo(before + 0.02 * (100 - before));
  expect(
    ["follow", "unfollow", "like", "dislike", "comment", "repost"].filter(
      (act) => life.acts(act).length === 0,
    ),
  ).toEqual([]);
});

describe("other systems", () => {
  test("posted views move opinions, and a cut tie carries no opinion either", async () => {
    const silent = { "systems.opinion": { voices: 0, tickHours: 1 } };
    const [off, on] = [await platform(silent), await chatting({}, silent)];
    expect([off, on].map((life) => life.last("opinion.spread") < life.series("opinion.spread")[0]!)).toEqual([
      false,
      true,
    ]);

    const life = await chatting(
      { supervisor: { judge: "rule", ban: "tie", falseAlarmRate: 0.3 } },
      { "systems.opinion": { tickHours: 1, voices: 5 } },
    );
    const cuts = life.acts("cut");
    expect(cuts.length).toBeGreaterThan(20);
    expect(
      life
        .of(heard)
        .filter(({ time, agent, other }) =>
          cuts.some((cut) => cut.time < time && cut.agent === agent && cut.other === other),
        ),
    ).toEqual([]);
  });

  test("nobody hears the opinion of a suspended account", async () => {
    const life = await chatting(
      { supervisor: { judge: "rule", ban: "account", falseAlarmRate: 0.3 } },
      { "systems.opinion": { tickHours: 1 } },
    );
    const since = new Map(life.acts("suspend").map(({ agent, time }) => [agent, time]));
    expect([since.size > 10, life.of(heard).filter(({ time, other }) => since.get(other)! < time)]).toEqual([
      true,
      [],
    ]);
  });

  test("a story stirs an emotion, which agents then write about", async () => {
    const stirred = (emotion: string) =>
      chatting({}, { "systems.cognition": {}, "timeline.bank.settings.emotion": emotion });
    const [afraid, angry] = [await stirred("fear"), await stirred("anger")];
    expect(afraid.last("cognition.fear")).toBeGreaterThan(angry.last("cognition.fear"));
    const about = (life: Platform, subject: string) =>
      life.messages.filter((each) => each.subject === subject).length;
    expect([about(afraid, "fear") > 20, about(angry, "fear")]).toEqual([true, 0]);
  });

  test("in a city nobody is online while asleep, talk needs one place, and agents write of their needs and thoughts", async () => {
    const life = await platform(
      {
        durationDays: 1,
        "population.agents": 100,
        "timeline.storm.settings.wind": 130,
        arms: [{ id: "one" }],
      },
      STORM,
    );
    const doings = Map.groupBy(
      [
        ...life.of(began),
        ...life.of(departed).map((trip) => ({ ...trip, activity: "travel", place: "" })),
      ].sort((a, b) => a.time - b.time),
      ({ agent }) => agent,
    );
    const around = (agent: number, time: number) =>
      [time - 1, time].map((at) => doings.get(agent)!.findLast((each) => each.time <= at)!);
    const sent = life.messages.filter(({ story, parent }) => story === null || parent !== null);
    expect(
      sent.filter(({ author, time }) => around(author, time).every(({ activity }) => activity === "sleep")),
    ).toEqual([]);
    const talks = sent.filter(({ form }) => form === "talk");
    const { people } = life.stage.cast;
    const isApart = ({ author, to, time }: (typeof talks)[number]) =>
      people.householdOf(author) !== people.householdOf(to!) &&
      [author, to!].every((agent) => around(agent, time).every(({ place }) => place === "home"));
    expect([talks.length > 10, talks.filter(isApart)]).toEqual([true, []]);
    expect(
      ["hunger", "fear", "thought"].filter((subject) => !sent.some((each) => each.subject === subject)),
    ).toEqual([]);
  });

  test("a rumour in a hurricane runs from its study file, and the storm changes its spread", async () => {
    await using lab = openLab();
    const { effects } = await lab.run({ ...STORM, replicates: 6, durationDays: 1 });
    expect(effects.find(({ outcome }) => outcome === "reach")!.low).toBeGreaterThan(0);
  });
});

test("the feed, an agent's ties, the network view and the export tell the same story", async () => {
  await using lab = openLab();
  const template = readTemplate("inflammatory");
  const { study, runs } = await lab.run(
    withValues(template, { replicates: 1, arms: template.arms.slice(1, 3) }),
  );
  const [run, folder] = [runs[1]!.id, newFolder()];
  await lab.api("exportStudy", { study, folder });
  const rows = (name: string) => readCsv(folder, `${name}.csv`).filter((row) => row.run === run);
  const [messages, log] = [rows("messages"), rows("interactions")];
  const feed = (query: object) =>
    lab.api("messages", { run, search: "", only: "all", offset: 0, limit: 100, ...query });

  const second = await feed({ offset: 100 });
  expect([second.total, second.messages[0]!.id]).toEqual([messages.length, messages.length - 101]);
  expect(second.messages.map(({ exposures }) => exposures)).toEqual(
    second.messages.map(
      ({ id }) => log.filter(({ act, message }) => act === "exposure" && Number(message) === id).length,
    ),
  );
  expect((await feed({ search: "sickening!" })).total).toBe(
    messages.filter(({ story }) => story === "care-home").length,
  );
  expect((await feed({ only: "flagged" })).total).toBe(
    messages.filter(({ moderation }) => moderation !== "").length,
  );
  expect((await feed({ search: "%' OR 1" })).total).toBe(0);

  const cuts = log.filter(({ act }) => act === "cut");
  const graph = await lab.api("graph", { run });
  expect(new Set([...graph.endedAt].filter((_, tie) => graph.wasCut[tie]))).toEqual(
    new Set(cuts.map(({ time }) => Number(time))),
  );
  const [agent, other, time] = [Number(cuts[0]!.agent), Number(cuts[0]!.other), Number(cuts[0]!.time)];
  const tieAt = async (at: number) =>
    (await lab.api("ties", { run, agent, time: at })).ties.find((tie) => tie.agent === other)!;
  expect([
    (await tieAt(time - 1)).strength! > 0,
    (await tieAt(time)).strength,
    (await tieAt(time)).history.at(-1)!.act,
  ]).toEqual([true, null, "cut"]);

  const [story] = (await lab.api("cascades", { run })).stories;
  expect(toRows(story!.hearers).length / 100).toBe(runs[1]!.outcomes.reach);
  const { values } = await lab.api("levels", { run, variable: "social.arousal", time: 3 * DAY });
  expect(mean([...values]) / 10).toBeCloseTo(runs[1]!.outcomes.intensity!, 4);
  expect(readCsv(folder, "codebook.csv").filter(({ file }) => file === "cascades.csv").length).toBe(
    Object.keys(rows("cascades")[0]!).length,
  );
});

test("a network view that followed a run shows what a first look at its end does", async () => {
  await using lab = openLab();
  const template = readTemplate("inflammatory");
  const { study, runs } = await lab.run({
    ...withOnlyArms(template, ["edge"]),
    replicates: 1,
    pauseAtHour: 30,
  });
  const run = runs[0]!.id;
  const cutsIn = ({ wasCut }: { wasCut: Uint8Array }) => wasCut.filter(Boolean).length;
  const early = await lab.api("graph", { run });
  await lab.api("resumeStudy", { study });
  await lab.api("awaitStudy", { study });
  const followed = await lab.api("graph", { run });
  expect(cutsIn(early)).toBeGreaterThan(0);
  expect(cutsIn(followed)).toBeGreaterThan(cutsIn(early));
  lab.engine.runs.forget();
  expect(await lab.api("graph", { run })).toEqual(followed);
});
