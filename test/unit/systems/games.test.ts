import { expect, test } from "vitest";
import { total } from "../../../engine/kernel/shares.ts";
import { present } from "../../../engine/minds/prompts/presentation.ts";
import { mindSettings } from "../../../engine/minds/settings.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { played, recalled } from "../../../engine/systems/games/events.ts";
import { parameters } from "../../../engine/systems/games/parameters.ts";
import { payoffsOf, utilityOf } from "../../../engine/systems/games/payoffs.ts";
import { acceptOrRefuse, howMuchToSend } from "../../../engine/systems/games/questions.ts";
import { alone, answering } from "../../support/economy.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { openLab } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";

const game = (settings: object, mind?: Parameters<typeof alone>[2], values = {}) =>
  alone("games", { durationDays: 0.1, "population.agents": 41, "systems.games": settings, ...values }, mind);

test("payoffs, worked out by hand", () => {
  // $4 become $12, of which half comes back.
  expect(payoffsOf({ game: "trust", stake: 10, multiplier: 3 }, 4, 5)).toEqual([12, 6]);
  expect(payoffsOf({ game: "trust", stake: 10, multiplier: 3 }, 0, 0)).toEqual([10, 0]);
  expect(payoffsOf({ game: "offer", stake: 100, multiplier: 3 }, 3, 1)).toEqual([70, 30]);
  expect(payoffsOf({ game: "offer", stake: 100, multiplier: 3 }, 3, 0)).toEqual([0, 0]);
  expect(payoffsOf({ game: "gift", stake: 100, multiplier: 3 }, 2, 0)).toEqual([80, 20]);
  expect([utilityOf(30, 70, { envy: 1, guilt: 0.25 }), utilityOf(70, 30, { envy: 1, guilt: 0.25 })]).toEqual([
    -10, 60,
  ]);
});

test("what a dictator and the other get is the stake, to the cent", () => {
  fc.assert(
    fc.property(fc.integer({ min: 10, max: 1e8 }), fc.nat(10), (cents, sent) => {
      const payoffs = payoffsOf({ game: "gift", stake: cents / 100, multiplier: 1 }, sent, 0);
      expect(total(payoffs.map((payoff) => Math.round(100 * payoff)))).toBe(cents);
    }),
  );
});

test("with no noise, the rule gives the predictions of Fehr and Schmidt", () => {
  const exact = (name: string) => parameters.parse({ game: name, stake: 100, rule: { noise: 0 } });
  const gift = (guilt: number) =>
    (howMuchToSend.rule({ round: 1, envy: 1, guilt, expects: 0 }, exact("gift")) as number[]).indexOf(1);
  expect([gift(0.49), gift(0.51)]).toEqual([0, 5]);
  // An envy of 1 refuses less than a third.
  const replies = [3, 4].map((sent) =>
    acceptOrRefuse.rule({ round: 1, envy: 1, guilt: 0, sent }, exact("offer")),
  );
  expect(replies).toEqual([
    [1, 0],
    [0, 1],
  ]);
});

test("an amount keeps its meaning in both orders of the scale, and the wording reaches the prompt", () => {
  const own = parameters.parse({ game: "gift", stake: 50, words: { partner: "your opponent" } });
  const { presentations } = present(
    howMuchToSend,
    { round: 1, envy: 0, guilt: 0, expects: 0 },
    own,
    mindSettings.parse({}),
  );
  expect(presentations[0]!.ending).toMatch(/given \$50.*your opponent.*from 0 to 10, where 0 is nothing/s);
  expect(presentations[1]!.ending).toContain("from 10 to 0, where 10 is all $50 and 0 is nothing");
  expect(presentations[1]!.meanings).toEqual(presentations[0]!.meanings);
});

test("the answers give the metrics, and a pair whose answer fails plays nothing", async () => {
  const life = await game({ game: "trust" }, answering({ "games.send": 4, "games.return": 5 }));
  const metrics = ["sent", "returned", "firstPayoff", "secondPayoff", "sentShares:40", "returnedShares:50"];
  expect(metrics.map((name) => life.last(`games.${name}`))).toEqual([0.4, 0.5, 12, 6, 1, 1]);
  expect(life.of(played)).toHaveLength(20);
  expect((await game({ game: "offer" }, answering({ "games.accept": null }))).of(played)).toEqual([]);
  expect((await game({ game: "offer" }, answering({ "games.accept": [1, 0] }))).last("games.refused")).toBe(
    1,
  );
});

test("partners stay or change, and everyone keeps their role", async () => {
  const partners = async (kind: string) => {
    const plays = (await game({ rounds: 5, partners: kind })).of(played);
    expect(plays.filter(({ agent, other }) => agent % 2 !== 0 || other % 2 !== 1)).toEqual([]);
    expect(new Set(plays.map(({ round, other }) => `${round} ${other}`)).size).toBe(100);
    return new Set(plays.map(({ agent, other }) => `${agent} ${other}`)).size;
  };
  expect(await partners("fixed")).toBe(20);
  expect(await partners("changing")).toBeGreaterThan(60);
});

test("those who remember being let down trust less, and those without memory do not", async () => {
  const letDown = (remembers: boolean) =>
    game({ rounds: 10, remembers }, answering({ "games.return": 0 }), { "population.agents": 200 });
  const [remembering, forgetting] = [await letDown(true), await letDown(false)];
  expect(remembering.last("games.sent")).toBeLessThan(forgetting.last("games.sent") / 2);
  expect(new Set(forgetting.of(recalled).map(({ round }) => round))).toEqual(new Set([10]));
});

test("with cognition on, anger at mean offers leads to more refusals", async () => {
  const refusals = async (values: object) => {
    const life = await game({ game: "offer", rounds: 10 }, answering({ "games.send": 3 }), {
      "population.agents": 200,
      ...values,
    });
    return life.last("games.refusedByOffer:30");
  };
  expect(await refusals({ "systems.cognition": {} })).toBeGreaterThan((await refusals({})) + 0.03);
});

test("rounds that do not fit the run are warned of", () => {
  const { warnings } = checkStudy(withValues(readTemplate("dictator"), { "systems.games.rounds": 20 }));
  expect(warnings).toContain("The run ends after 14 of the 20 rounds. They need a duration of 0.14 days.");
});

test("moves by attribute add up to the whole, and a smaller population gives what its size shows", async () => {
  await using lab = openLab();
  const sized = (agents: number) =>
    lab.run(
      withValues(readTemplate("ultimatum"), {
        "population.agents": agents,
        replicates: 3,
        arms: [{ id: "one" }],
      }),
    );
  const [large, small] = [await sized(60), await sized(20)];
  const { groups, arms } = await lab.api("plays", { study: large.study, move: "sent", by: "collegeed" });
  expect(groups).toEqual(["no college degree", "a college degree"]);
  expect(total(arms[0]!.byGroup.flatMap(({ counts }) => counts))).toBe(90);
  expect(arms[0]!.growth.map(({ agents }) => agents)).toEqual([10, 20, 50, 60]);
  expect(arms[0]!.growth[1]!.estimate).toBeCloseTo(
    total(small.runs.map(({ outcomes }) => outcomes.offered!)) / 3,
    10,
  );

  const folder = newFolder();
  await lab.api("exportStudy", { study: large.study, folder });
  expect(readCsv(folder, "plays.csv")).toHaveLength(90);
});
