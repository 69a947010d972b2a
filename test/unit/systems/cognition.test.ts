import { describe, expect, test } from "vitest";
import { DAY, HOUR } from "../../../engine/kernel/calendar.ts";
import { OUTSIDER } from "../../../engine/kernel/people.ts";
import type { Mind } from "../../../engine/kernel/question.ts";
import { userMessage } from "../../../engine/minds/language-model.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { rehearse } from "../../../engine/study/planning/rehearsal.ts";
import { began, departed } from "../../../engine/systems/city/events.ts";
import {
  attended,
  heardNews,
  learned,
  observed,
  perceived,
  planned,
  refined,
  reflected,
  replied,
  talked,
} from "../../../engine/systems/cognition/events.ts";
import { expectLawfulMovement, type Life } from "../../support/city-life.ts";
import { also, lifeWith, stageWith } from "../../support/party.ts";
import { fc } from "../../support/properties.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const [STARTS, ENDS] = [42 * HOUR, 45 * HOUR];

const moves = ({ of }: Life) =>
  JSON.stringify([of(began), of(talked).map(({ time, agent, other }) => [time, agent, other])]);

/** Answers that follow no rule, as a weak model's do. */
const erratic: Mind = {
  answer: ({ question, parameters, cases }) =>
    cases.map(({ features }) => {
      if (question.form === "speech") return "Words.";
      if (question.form === "choice") return question.options(features, parameters).map(() => 1);
      const { min, max } = question.scale(parameters, features);
      return Array.from({ length: max - min + 1 }, () => 1);
    }),
};

function placeAt(life: Life, agent: number, time: number) {
  const stay = life.of(began).findLast((each) => each.agent === agent && each.time <= time)!;
  const trip = life.of(departed).findLast((each) => each.agent === agent && each.time < time);
  const { people } = life.stage.cast;
  const home = `the home of ${people.name(people.households[people.householdOf(agent)]![0]!)}`;
  return trip && trip.time > stay.time ? "on the way" : stay.place === "home" ? home : stay.place;
}

describe("the party", async () => {
  const full = await lifeWith();

  test("has guests, each of whom was told, said yes and had it in their plan", () => {
    const guests = full.of(attended).filter(({ occasion, agent }) => occasion === "valentine" && agent !== 0);
    expect(guests.length).toBeGreaterThan(2);
    expect(full.last("cognition.came:valentine")).toBe(guests.length);
    for (const { agent, time, wasPlanned } of guests) {
      const before = <Event extends { agent: number; time: number }>(events: Event[]) =>
        events.filter((each) => each.agent === agent && each.time <= time);
      expect(before(full.of(learned))).toHaveLength(1);
      expect(before(full.of(replied)).some((reply) => reply.occasion === "valentine" && reply.accepted)).toBe(
        true,
      );
      expect(before(full.of(planned)).at(-1)!.blocks).toContainEqual([
        STARTS,
        ENDS,
        "a Valentine's Day party",
      ]);
      expect([wasPlanned, placeAt(full, agent, time), time > STARTS - HOUR && time < ENDS]).toEqual([
        true,
        placeAt(full, 0, 0),
        true,
      ]);
    }
    expectLawfulMovement(full);
  });

  test.each([{ timeline: [] }, { "timeline.valentine.share": 0 }])(
    "does not happen without the goal: %j",
    async (values) => {
      const life = await lifeWith(values);
      expect([
        life.of(learned),
        life.of(attended).filter(({ occasion }) => occasion === "valentine"),
      ]).toEqual([[], []]);
      expect(JSON.stringify(life.events)).not.toContain("Valentine");
      expect(life.of(talked).length).toBeGreaterThan(20);
    },
  );

  test("makes acquaintances, and meetings that enter both plans and are kept", async () => {
    const density = full.series("cognition.density");
    expect(density.at(-1)! - density[0]!).toBeCloseTo(
      full.of(talked).filter(({ isFirst }) => isFirst).length / (25 * 24),
    );
    const life = await lifeWith({ "population.agents": 150 });
    const kept = life.of(attended).filter(({ occasion }) => occasion.startsWith("meeting"));
    const together = [...Map.groupBy(kept, ({ occasion }) => occasion).values()].filter(
      (pair) => pair.length === 2,
    );
    expect(together.length).toBeGreaterThan(0);
    for (const { agent, time, title } of kept)
      expect(
        life
          .of(planned)
          .findLast((plan) => plan.agent === agent && plan.time <= time)!
          .blocks.flat(),
      ).toContain(title);
  });

  test("days are drafted in 5 to 8 blocks, and followed more often than not", () => {
    const drafts = full.of(planned).filter(({ cause }) => cause === null);
    expect(drafts).toHaveLength(2 * 25);
    expect(drafts.filter(({ blocks }) => blocks.length < 5 || blocks.length > 8)).toEqual([]);
    const outings = full.of(refined).filter(({ detail }) => detail.startsWith("go to"));
    const followed = outings.filter(({ agent, time, detail }) =>
      full.trips.some(
        (trip) =>
          trip.agent === agent &&
          trip.time >= time &&
          trip.time < time + 3 * HOUR &&
          detail.endsWith(trip.place),
      ),
    );
    expect(followed.length).toBeGreaterThan(0);
  });

  test("insights cite earlier memories about their subject, once importance has passed the threshold", () => {
    const { kinds } = full.stage.narrator;
    const insights = full.of(reflected);
    expect(insights.length).toBeGreaterThan(25);
    for (const { agent, time, about, drawsOn } of insights) {
      const memories = full.events
        .filter(([, type, own]) => own === agent && kinds.find(type))
        .map(([at, type, , other, data]) => ({ time: at, type, agent, other, data: JSON.parse(data) }));
      const subjectOf = (id: number) =>
        kinds.impact(memories[id]!).about ?? full.stage.cast.people.name(memories[id]!.other);
      expect(drawsOn.length).toBeGreaterThan(0);
      expect(drawsOn.filter((id) => memories[id]!.time > time || subjectOf(id) !== about)).toEqual([]);
      expect(
        memories
          .filter((each) => each.time <= time)
          .reduce((sum, each) => sum + kinds.impact(each).importance, 0),
      ).toBeGreaterThanOrEqual(50);
    }
    expect(
      Math.max(
        ...Map.groupBy(insights, ({ agent, time }) => `${agent} ${time}`)
          .values()
          .map(({ length }) => length),
      ),
    ).toBeLessThanOrEqual(5);
  });

  const news = {
    id: "news",
    action: "agents.tell",
    share: 0.2,
    settings: { emotion: "fear", importance: 6 },
  };
  const withNews = await lifeWith(also(news));

  test.each([
    ["emotions", []],
    ["thoughts", [perceived]],
    ["retrieval", []],
    ["reflection", [reflected]],
    ["planning", [planned, refined, replied]],
    ["observation", [observed]],
    ["conversation", [talked, heardNews, replied]],
  ] as const)("switching off %s changes what agents do", async (part, gone) => {
    // Under rules a thought repeats what its event states, so it shows only where a mind judges for itself.
    const mind = part === "thoughts" ? erratic : rulesMind;
    const before = part === "thoughts" ? await lifeWith(also(news), mind) : withNews;
    const life = await lifeWith({ ...also(news), [`systems.cognition.parts.${part}`]: false }, mind);
    expect(moves(life)).not.toBe(moves(before));
    for (const { id } of gone)
      expect([before, life].map(({ events }) => events.some(([, type]) => type === id))).toEqual([
        true,
        false,
      ]);
  });
});

test("nobody knows a fact that never reached them, whatever the seed, schedule and answers", async () => {
  const news = {
    id: "news",
    action: "agents.tell",
    who: { agents: [3] },
    settings: { text: "The bridge will close.", title: "the bridge" },
  };
  const order = fc.constantFrom("synchronous", "random", "asynchronous");
  await fc.assert(
    fc.asyncProperty(fc.nat(), order, fc.boolean(), async (seed, schedule, isErratic) => {
      const life = await lifeWith(
        { seed, "schedule.order": schedule, "population.agents": 15, ...also(news) },
        isErratic ? erratic : rulesMind,
      );
      const since = new Map<string, number>();
      for (const { time, agent, other, fact, how } of life.of(learned)) {
        expect(since.has(`${fact} ${agent}`)).toBe(false);
        since.set(`${fact} ${agent}`, time);
        if (how === "goal" || how === "told")
          expect([agent, other]).toEqual([fact === "news" ? 3 : 0, OUTSIDER]);
        else
          expect(placeAt(life, agent, time)).toBe(
            placeAt(life, how === "sight" ? 0 : other, how === "sight" ? 0 : time),
          );
        if (how === "conversation") expect(since.get(`${fact} ${other}`)).toBeLessThanOrEqual(time);
      }
      for (const [time, , agent, , data] of life.events) {
        if (data.includes("Valentine")) expect(since.get(`valentine ${agent}`)).toBeLessThanOrEqual(time);
        if (data.includes("the bridge")) expect(since.get(`news ${agent}`)).toBeLessThanOrEqual(time);
      }
      expect(Math.max(...life.of(talked).map(({ lines }) => lines.length))).toBeLessThanOrEqual(16);
    }),
    { numRuns: 8 },
  );
});

test("impressions still tell people apart after two weeks", async () => {
  const late = (await lifeWith({ durationDays: 14 })).of(talked).filter(({ time }) => time > 11 * DAY);
  expect(late.filter(({ warmth }) => warmth > 9.5).length).toBeLessThan(late.length / 5);
});

test("a model's prompts speak of a fact only to those whom it has reached, and stay bounded", async () => {
  const model = scriptedModel();
  const stage = stageWith({
    "population.agents": 6,
    durationDays: 12,
    "mind.memories": 10,
    "systems.cognition.memory.capacity": 40,
  });
  const simulation = rehearse(stage, model);
  const knowing = new Set<number>();
  const longest = [0, 0, 0];
  while (!simulation.finished) {
    await simulation.advance();
    const { events, metrics } = simulation.drainHistory()[0] ?? { events: [], metrics: [] };
    for (const [, type, agent] of events) if (type === learned.id) knowing.add(agent);
    for (const [, metric, value] of metrics)
      if (metric === "cognition.memories") expect(value).toBeLessThanOrEqual(40);
    for (const { prompt, owner } of model.requests.splice(0)) {
      const [text, third] = [userMessage(prompt), Math.min(2, Math.floor(simulation.time / (4 * DAY)))];
      if (!knowing.has(owner!.agent)) expect(text).not.toContain("Valentine");
      if (owner!.agent === 0) expect(text).toContain("Your goal: You want to throw a party");
      longest[third] = Math.max(longest[third]!, text.length);
    }
  }
  expect(longest[2]).toBeLessThan(1.25 * longest[0]!);
});
