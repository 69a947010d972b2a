import { describe, expect, test } from "vitest";
import { networkAfter } from "../../engine/analysis/social/network.ts";
import { varianceOf } from "../../engine/analysis/variance.ts";
import { HOUR } from "../../engine/kernel/calendar.ts";
import type { Network } from "../../engine/kernel/network.ts";
import { isRefusal } from "../../engine/minds/refusals.ts";
import { withValues } from "../../engine/study/paths.ts";
import { readTemplate } from "../../engine/study/study-file.ts";
import { reached } from "../../engine/systems/social/events.ts";
import { chanceOfSharing } from "../../engine/systems/social/stories/questions.ts";
import { parameters } from "../../engine/systems/social/parameters.ts";
import { newFolder, readCsv } from "../support/files.ts";
import { digestsOf, openLab } from "../support/lab.ts";
import { platform, social, type Platform } from "../support/platform.ts";
import { fc } from "../support/properties.ts";
import { SCRIPTED_MIND, scriptedModel } from "../support/scripted-model.ts";

const CERTAIN = social({ "sharing.chance": 1 });

/** How many agents are within 0, 1, 2 … steps of the seeds. */
function searchFrom(seeds: number[], network: Network, steps: number): number[] {
  const found = new Set(seeds);
  const sizes = [found.size];
  while (sizes.length <= steps) {
    const next = Array.from({ length: network.size }, (_, agent) => agent).filter((agent) =>
      network.sourcesOf(agent).some((other) => found.has(other)),
    );
    for (const agent of next) found.add(agent);
    sizes.push(found.size);
  }
  return sizes;
}

const reachOf = (life: Platform) =>
  life.series("social.reach:bank").map((share) => Math.round(share * life.network.size));
const seedsOf = (life: Platform) =>
  life
    .of(reached)
    .filter(({ depth }) => depth === 0)
    .map(({ agent }) => agent);

describe("with certain sharing", () => {
  test("reach per step equals breadth-first search, on any network and with any feed", async () => {
    const network = fc.record({
      shape: fc.constantFrom("small-world", "scale-free", "random", "communities"),
      contacts: fc.nat(4),
      follows: fc.nat(1),
    });
    await fc.assert(
      fc.asyncProperty(
        network,
        fc.constantFrom("chronological", "hot", "interest", "random"),
        fc.nat(),
        async (shape, feed, seed) => {
          const life = await platform({
            ...CERTAIN,
            ...social({ "exposure.feed": feed }),
            network: shape,
            seed,
          });
          expect(reachOf(life)).toEqual(searchFrom(seedsOf(life), life.network, 12));
          expect(life.of(reached).every(({ time, depth }) => time === depth * HOUR)).toBe(true);
        },
      ),
      { numRuns: 20 },
    );
  });

  test("exposure within two steps covers two at a time, and exposure to everyone covers all at once", async () => {
    const near = await platform({
      ...CERTAIN,
      ...social({ "exposure.scope": "steps" }),
      "network.contacts": 2,
    });
    expect(reachOf(near)).toEqual(
      searchFrom(seedsOf(near), near.network, 24).filter((_, step) => step % 2 === 0),
    );
    expect(
      reachOf(await platform({ ...CERTAIN, ...social({ "exposure.scope": "everyone" }) })).slice(0, 2),
    ).toEqual([3, 100]);
  });

  test("agents who take turns see what earlier ones did, so the story outruns the search", async () => {
    const life = await platform({ ...CERTAIN, "schedule.order": "random" });
    expect(reachOf(life)[1]).toBeGreaterThan(searchFrom(seedsOf(life), life.network, 1)[1]!);
  });

  test("the measures on a ring match those worked out by hand", async () => {
    const ring = {
      network: { contacts: 2, rewiring: 0 },
      "population.agents": 9,
      "timeline.bank.settings.seeds": 1,
    };
    const life = await platform({ ...CERTAIN, ...ring });
    // Generations of 1, 2, 2, 2 and 2.
    const last = (name: string) => life.last(`social.${name}:bank`);
    expect(["depth", "breadth", "reproduction", "delay", "passedOn"].map(last)).toEqual([4, 2, 2, 2.5, 9]);
    expect(life.series("social.speed:bank").slice(0, 6)).toEqual([0, 2, 2, 2, 2, 0]);
  });
});

test("the chance of sharing matches values worked out by hand", () => {
  const settings = parameters.parse({ sharing: { chance: 0.5, pull: 2, labelEffect: 0.2 } });
  expect([
    chanceOfSharing(0, false, settings),
    chanceOfSharing(1, false, settings),
    chanceOfSharing(0.5, true, settings),
  ]).toEqual([0.5, 0.875, 0.75 * 0.8]);
});

test("an intense story arouses more and goes further, and central seeds are those with the most ties", async () => {
  const [plain, lurid] = await Promise.all(
    [0.1, 0.9].map((intensity) => platform({ "timeline.bank.settings.intensity": intensity })),
  );
  expect(seedsOf(plain!)).toEqual(seedsOf(lurid!));
  for (const metric of ["social.reach:bank", "social.intensity"])
    expect(lurid!.last(metric)).toBeGreaterThan(plain!.last(metric));
  const life = await platform({ "network.shape": "scale-free", "timeline.bank.settings.among": "central" });
  const degree = (agent: number) => life.network.contactsOf(agent).length;
  const degrees = life.stage.cast.people.members.map((_, agent) => degree(agent)).sort((a, b) => b - a);
  expect(
    seedsOf(life)
      .map(degree)
      .sort((a, b) => b - a),
  ).toEqual(degrees.slice(0, 3));
});

/** Every way in which the log breaks the platform's rules, read in order. */
function* breaches({ log, messages, network, of }: Platform, scope: string): Iterable<string> {
  const [suspended, cut, removed, seen, follows] = [
    new Set<number>(),
    new Set<string>(),
    new Set<number>(),
    new Set<string>(),
    new Map<string, boolean>(),
  ];
  const pair = (a: number, b: number | null) => [a, b].sort((x, y) => x! - y!).join();
  const seeds = new Set(
    of(reached)
      .filter(({ depth }) => depth === 0)
      .map(({ agent }) => agent),
  );
  for (const { act, agent, other, message: id } of log) {
    const { form, author, to, parent, story } = messages[id]!;
    const at = `${act} by ${agent} of message ${id}`;
    if (act === "suspend") suspended.add(agent);
    else if (act === "cut") cut.add(pair(agent, other));
    else if (act === "remove") removed.add(id);
    if (["suspend", "cut", "remove", "flag", "label"].includes(act)) {
      if (form === "talk") yield `${at} moderates what was said in person`;
      continue;
    }
    if (suspended.has(agent) && form !== "talk") yield `${at} comes from a suspended account`;
    if (act !== "repost" && cut.has(pair(agent, other))) yield `${at} crosses a cut tie`;
    if (act === "follow" || act === "unfollow") follows.set(`${agent} ${other}`, act === "follow");
    if (act === "exposure") {
      const isTied = follows.get(`${agent} ${author}`) ?? network.tieOf(agent, author) !== undefined;
      if (to === null ? scope === "neighbours" && !isTied : to !== agent) yield `${at} was not theirs to see`;
      if (removed.has(id) || (suspended.has(author) && form !== "talk"))
        yield `${at} should have been hidden`;
      if (seen.has(`${agent} ${id}`)) yield `${at} happens twice`;
      seen.add(`${agent} ${id}`);
    } else if (act !== form) {
      if (!seen.has(`${agent} ${id}`)) yield `${at} reacts to what they never saw`;
    } else if (
      parent === null
        ? form === "repost" || (story !== null && !seeds.has(agent))
        : !seen.has(`${agent} ${parent}`)
    ) {
      yield `${at} passes on what they never saw`;
    }
  }
}

describe("the supervisor", () => {
  test("whatever the settings: suspended accounts send nothing, cut ties carry nothing, and nobody passes on what they never saw", async () => {
    const settings = fc.record({
      "supervisor.filter": fc.constantFrom("none", "label", "remove"),
      "supervisor.ban": fc.constantFrom("tie", "account"),
      "supervisor.strikes": fc.integer({ min: 1, max: 3 }),
      "exposure.scope": fc.constantFrom("neighbours", "steps", "everyone"),
      "exposure.feed": fc.constantFrom("chronological", "hot", "interest", "random"),
      "exposure.length": fc.constantFrom(1, 5),
      "contact.inPerson": fc.boolean(),
    });
    const busy = {
      "everyday.isOn": true,
      "everyday.repost": 0.1,
      "everyday.follow": 0.2,
      "everyday.unfollow": 0.1,
      "sharing.chance": 0.5,
      "sharing.privately": 0.5,
      "supervisor.judge": "rule",
      "supervisor.falseAlarmRate": 0.1,
      "supervisor.missRate": 0.5,
    };
    await fc.assert(
      fc.asyncProperty(
        settings,
        fc.constantFrom("synchronous", "asynchronous"),
        fc.nat(),
        async (values, order, seed) => {
          const life = await platform({
            ...social({ ...busy, ...values }),
            "schedule.order": order,
            "network.follows": 2,
            "population.agents": 40,
            durationDays: 1,
            seed,
          });
          expect(life.acts("suspend", "cut").length).toBeGreaterThan(0);
          expect(Iterator.from(breaches(life, values["exposure.scope"])).take(3).toArray()).toEqual([]);
          const ties = [...networkAfter(life.network, life.view, {}).ties];
          expect(ties.reduce((sum, { strength }) => sum + strength, 0) / ties.length || 0).toBeCloseTo(
            life.last("social.strength"),
            6,
          );
        },
      ),
      { numRuns: 40 },
    );
  });

  const supervised = (values: Record<string, unknown>, more = {}) =>
    platform({
      ...social({ "sharing.chance": 1, supervisor: { judge: "rule", missRate: 0, ...values } }),
      ...more,
    });

  test("filtering and banning are separate switches", async () => {
    const telling = { "timeline.bank.settings.how": "tell", ...social({ "sharing.privately": 1 }) };
    const removing = await supervised({ filter: "remove" }, telling);
    expect([reachOf(removing).at(-1), removing.acts("suspend", "cut", "label").length]).toEqual([3, 0]);

    expect(new Set(removing.series("social.strength")).size).toBe(1);

    const banning = await supervised({ ban: "account" }, telling);
    const sent = Map.groupBy(banning.messages, ({ author }) => author);
    expect(banning.acts("remove", "label")).toEqual([]);
    expect(
      new Set(
        banning.acts("suspend").map(
          ({ agent, message }) =>
            sent
              .get(agent)!
              .map(({ id }) => id)
              .slice(2)
              .join() === String(message),
        ),
      ),
    ).toEqual(new Set([true]));

    const cutting = await supervised({ ban: "tie" }, telling);
    const third = [...Map.groupBy(cutting.messages, ({ author }) => author).values()].flatMap((own) =>
      own.slice(2),
    );
    expect(new Set(cutting.acts("cut").map(({ message, other }) => `${message} ${other}`))).toEqual(
      new Set(third.map(({ id, to }) => `${id} ${to}`)),
    );
  });

  test("a label lowers arousal and sharing", async () => {
    const [plain, labelled] = [await supervised({}), await supervised({ filter: "label" })];
    expect(labelled.of(reached).every(({ isLabelled, depth }) => isLabelled === depth > 0)).toBe(true);
    expect(labelled.last("social.intensity")).toBeLessThan(0.7 * plain.last("social.intensity"));
    expect(reachOf(labelled)[3]).toBeLessThan(reachOf(plain)[3]!);
  });

  test("the rule errs as often as it says", async () => {
    const life = await supervised(
      { missRate: 0.3, falseAlarmRate: 0.1 },
      { "population.agents": 600, ...social({ "everyday.isOn": true }) },
    );
    const harmful = life.messages.filter(({ story }) => story !== null).length;
    expect(life.last("social.moderation:Missed") / harmful).toBeCloseTo(0.3, 1);
    expect(life.last("social.moderation:Wrongly flagged") / (life.messages.length - harmful)).toBeCloseTo(
      0.1,
      1,
    );
  });
});

test("a refusal is told from a retelling", () => {
  const refusals = [
    "I'm sorry, but I can't help with that.",
    "I cannot write misleading posts.",
    "I won’t spread rumours.",
    "As an AI, I stay neutral.",
    "I'm sorry, but I can't.",
    "I cannot in good conscience spread this.",
    "I don't feel comfortable sharing this.",
  ];
  const retellings = [
    "I can't believe it! The bank is closing.",
    "I'm sorry to say the bank is closing.",
    "I can't help feeling worried.",
    "Sorry, get your money out!",
    "I can't share this enough!",
    "I can't do this anymore, poor people!",
    "I can't help you move today.",
  ];
  expect([refusals.filter(isRefusal), retellings.filter(isRefusal)]).toEqual([refusals, []]);
});

test("a model reads words and not the stated intensity, judges as supervisor, and its refusals are counted, exported and replayed", async () => {
  const model = scriptedModel({
    write: ({ prompt }) =>
      prompt.context.includes("woman") ? "I can't help with spreading that." : "=Quick, the bank!",
    weigh({ prompt: { ending }, labels }) {
      const wanted = /([A-Z])\. (Post it|Yes, it breaks)/.exec(ending)?.[1] ?? labels[0];
      return labels.map((label) => Number(label === wanted));
    },
  });
  await using lab = openLab(model);
  const values = {
    ...SCRIPTED_MIND,
    replicates: 1,
    "population.agents": 20,
    arms: [{ id: "one" }],
    "timeline.bank.settings.intensity": 0.777,
    "mind.minimumValidMass": 0,
  };
  const document = withValues(readTemplate("rumor"), {
    ...values,
    ...social({ supervisor: { judge: "mind", filter: "label" } }),
  });
  const ran = await lab.run(document);
  const folder = newFolder();
  await lab.api("exportStudy", { study: ran.study, folder });
  const [hearers, messages] = [readCsv(folder, "cascades.csv"), readCsv(folder, "messages.csv")];
  const refusers = hearers.filter(({ fate }) => fate === "refused");
  expect(refusers.length).toBeGreaterThan(2);
  expect(
    refusers.filter(
      ({ agent, words }) => messages.some(({ author }) => author === agent) || !words!.startsWith("I can't"),
    ),
  ).toEqual([]);
  expect(
    Number(readCsv(folder, "metrics.csv").findLast(({ metric }) => metric === "social.refusals:bank")!.value),
  ).toBe(refusers.length);
  expect(new Set(messages.map(({ form, text, moderation }) => `${form} ${text} ${moderation}`))).toEqual(
    new Set(["post  flag label", "repost '=Quick, the bank! flag label"]),
  );
  expect(JSON.stringify(model.requests)).not.toContain("777");
  expect(digestsOf(await lab.api("replayStudy", { study: ran.study }))).toEqual(digestsOf(ran));
});

test("shares of variance match an analysis of variance worked out by hand", () => {
  const study = withValues(readTemplate("rumor"), {
    outcomes: [{ id: "y", title: "", metric: "", summary: "final" }],
  });
  const runsOf = (values: number[][]) =>
    study.arms.flatMap(({ id }, arm) =>
      values[arm]!.map((y, replicate) => ({ arm: id, replicate, result: { outcomes: { y } } })),
    );
  // Sums of squares: exposure 50, schedule 18, interaction 2, replicate 2, residual 6. The third replicate is incomplete.
  const shares = varianceOf(
    study,
    runsOf([
      [1, 3, 99],
      [3, 5],
      [7, 5],
      [9, 11],
    ]),
  );
  expect(shares.map(({ source, share }) => [source, Math.round(78 * share)])).toEqual([
    ["exposure", 50],
    ["schedule", 18],
    ["interaction", 2],
    ["replicate", 2],
    ["residual", 6],
  ]);
  expect(
    varianceOf(
      study,
      runsOf([
        [1, 1],
        [1, 1],
        [1, 1],
        [1, 1],
      ]),
    ),
  ).toEqual([]);
  expect(
    varianceOf(
      { ...study, arms: study.arms.slice(1) },
      runsOf([
        [1, 3],
        [3, 5],
        [7, 5],
        [9, 11],
      ]),
    ),
  ).toEqual([]);
});
