import { describe, expect, test } from "vitest";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { varianceOf } from "../../../engine/analysis/variance.ts";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import type { Network } from "../../../engine/kernel/network.ts";
import { isRefusal } from "../../../engine/minds/refusals.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { reached } from "../../../engine/systems/social/events.ts";
import { chanceOfSharing } from "../../../engine/systems/social/stories/questions.ts";
import { parameters } from "../../../engine/systems/social/parameters.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { digestsOf, openLab } from "../../support/lab.ts";
import { platform, reachOf, social, type Platform } from "../../support/platform.ts";
import { fc } from "../../support/properties.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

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
    expect(["depth", "breadth", "reproduction", "delay", "passedOn"].map(last)).toEqual([4, 2, 1, 2.5, 9]);
    expect(life.series("social.speed:bank").slice(0, 6)).toEqual([0, 2, 2, 2, 2, 0]);
  });
});

test("a story that only its seeds pass on reproduces nothing, and nobody counts as having shared it", async () => {
  const life = await platform({ "systems.social.sharing.chance": 0 });
  expect([life.last("social.reproduction:bank"), life.last("social.passedOn:bank")]).toEqual([
    0,
    seedsOf(life).length,
  ]);
  expect(
    life.states.filter(([, variable, , value]) => variable === "social.storiesShared" && value > 0),
  ).toEqual([]);
});

test("the chance of sharing matches values worked out by hand", () => {
  const settings = parameters.parse({ sharing: { chance: 0.5, pull: 2, labelEffect: 0.2 } });
  expect([
    chanceOfSharing(0, false, settings),
    chanceOfSharing(1, false, settings),
    chanceOfSharing(0.5, true, settings),
  ]).toEqual([0.5, 0.875, 0.75 * 0.8]);
});

test("an intense story arouses more and goes further, and central seeds are those with the most readers", async () => {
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

test.each([
  ["rumor", { "systems.social.supervisor": { judge: "rule", ban: "account" } }, "few or none will be banned"],
  ["inflammatory", { "network.fixed": true }, "only if the people are too"],
])("%s warns of a design that cannot do what it says", (id, values, words) => {
  expect(checkStudy(readTemplate(id)).warnings).toEqual([]);
  expect(checkStudy(withValues(readTemplate(id), values)).warnings).toEqual([expect.stringContaining(words)]);
});
