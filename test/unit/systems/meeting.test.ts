import { expect, test } from "vitest";
import type { Mind } from "../../../engine/kernel/question.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { decide } from "../../../engine/systems/meeting/decision.ts";
import { concluded, seated, spoke } from "../../../engine/systems/meeting/events.ts";
import type { Situation } from "../../../engine/systems/meeting/questions.ts";
import { live } from "../../support/city-life.ts";
import { alone, erratic } from "../../support/economy.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { openLab, smokeOf } from "../../support/lab.ts";
import { stageWith } from "../../support/party.ts";

const TEMPLATE = readTemplate("deliberation");
const own = (values: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(values).map(([path, value]) => [`systems.meeting.${path}`, value]));
const meet = (values: Record<string, unknown> = {}, mind?: Mind) =>
  live(stageWith({ "population.agents": 210, ...own(values) }, TEMPLATE), mind);
const STAFFED = { "roles.chair.seats": 1, "roles.clerk.seats": 1 };

test("decision rules, worked out by hand", () => {
  const under = (votes: (number | null)[]) =>
    (["plurality", "majority", "twoThirds", "unanimity", "chair"] as const).map((rule) =>
      decide(rule, votes, 3),
    );
  expect(under([1, 1, 2, 3])).toEqual([1, null, null, null, 3]);
  expect(under([1, 1, 1, 2, 2])).toEqual([1, 1, null, null, 3]);
  expect(under([2, 2, null])).toEqual([2, 2, 2, null, 3]);
  expect(under([2, 2])).toEqual([2, 2, 2, 2, 3]);
  expect(under([1, 2])).toEqual([null, null, null, null, 3]);
});

test.each(["peers", "central", "layered"])(
  "among %s, nobody raises or ends with a fact that never reached them",
  async (structure) => {
    for (const mind of [rulesMind, erratic]) {
      const life = await meet({ structure, ...STAFFED, turnOrder: "floor" }, mind);
      const known = new Map(life.of(seated).map(({ agent, knows }) => [agent, new Set(knows.split(" "))]));
      const unknown = (agent: number, facts: string[]) =>
        facts.filter((fact) => !known.get(agent)!.has(fact));
      for (const { agent, facts, hearers } of life.of(spoke)) {
        expect(unknown(agent, facts)).toEqual([]);
        for (const hearer of hearers) for (const fact of facts) known.get(hearer)!.add(fact);
      }
      expect(life.of(concluded).flatMap(({ agent, facts }) => unknown(agent, facts))).toEqual([]);
      expect(life.of(concluded)).toHaveLength(210);
    }
  },
);

test("the structure decides who hears whom", async () => {
  const hearers = async (structure: string) => {
    const remarks = (await meet({ structure, ...STAFFED, "stages.gather.rounds": 5 })).of(spoke);
    return [0, 4, 5, 6].map((seat) => remarks.find(({ agent }) => agent === seat)!.hearers.join(""));
  };
  // Seats 0 to 3 are members, 4 the engineer, 5 the chair and 6 the clerk.
  expect(await hearers("peers")).toEqual(["123456", "012356", "012346", "012345"]);
  expect(await hearers("central")).toEqual(["5", "5", "012346", "5"]);
  expect(await hearers("layered")).toEqual(["1234", "5", "6", "0123"]);
});

test("the hidden profile is solved by talk that is remembered, and less often with opposed goals", async () => {
  const long = { "stages.gather.rounds": 6, memory: 100 };
  const [talking, forgetting, opposed] = [
    await meet(long),
    await meet({ ...long, memory: 0 }),
    await meet({ ...long, goals: "opposed" }),
  ];
  expect(talking.series("meeting.votersRight")[0]).toBeLessThan(0.3);
  expect(talking.last("meeting.right")).toBeGreaterThan(0.9);
  expect(forgetting.last("meeting.shift")).toBe(0);
  expect(opposed.last("meeting.pooled")).toBeLessThan(talking.last("meeting.pooled"));
  expect(opposed.last("meeting.consensus")).toBeLessThan(talking.last("meeting.consensus"));
});

test("an open floor is less even, and speaking shares add up", async () => {
  const [seats, floor] = [await meet(STAFFED), await meet({ ...STAFFED, turnOrder: "floor" })];
  expect(floor.last("meeting.dominance")).toBeGreaterThan(seats.last("meeting.dominance") + 0.1);
  const shares = ["member", "engineer", "chair", "clerk"].map((role) =>
    seats.last(`meeting.speaking:${role}`),
  );
  expect(shares.reduce((a, b) => a + b)).toBeCloseTo(1);
  expect(shares[2]).toBe(shares[3]);
});

test("a prompt has only its member's brief, facts and remembered remarks", async () => {
  const prompts: { agent: number; words: string; lines: number }[] = [];
  const watching: Mind = {
    answer(batch, counts) {
      for (const { agent, features } of batch.cases) {
        const words = JSON.stringify(batch.question.words(features, batch.parameters));
        prompts.push({ agent, words, lines: (features as Situation).lines.length });
      }
      return rulesMind.answer(batch, counts);
    },
  };
  await meet({ memory: 3 }, watching);
  const first = prompts.slice(0, 5);
  expect(first.map(({ words }) => /town's engineer/.test(words) && /roof/.test(words))).toEqual([
    false,
    false,
    false,
    false,
    true,
  ]);
  expect(first.map(({ words }) => /generator/.test(words))).toEqual([false, false, true, false, false]);
  expect(Math.max(...prompts.map(({ lines }) => lines))).toBe(3);
});

test("an open task has no votes, and ends in a closing statement", async () => {
  const life = await alone("meeting", { "population.agents": 4, "systems.meeting.options": [] }, erratic);
  expect(life.of(concluded)[0]).toMatchObject({ last: null, decision: null, closing: "Well." });
  expect(life.series("meeting.consensus")).toEqual([]);
});

test("settings that cannot run are named", () => {
  const issues = (values: Record<string, unknown>) =>
    checkStudy(withValues(TEMPLATE, values)).issues.map(({ path }) => path.replace("systems.meeting.", ""));
  expect(issues(own({ correct: 4 }))).toEqual(["correct"]);
  expect(issues(own({ "facts.roof.role": "mayor" }))).toEqual(["facts.roof.role"]);
  expect(issues(own({ "roles.member.seats": 0 }))).toEqual(["roles"]);
  expect(issues({ "population.agents": 4 })).toEqual(["population.agents"]);
});

test("a transcript reads as the export has it", async () => {
  await using lab = openLab();
  const { study, runs } = await lab.run(smokeOf("deliberation", { "population.agents": 14 }));
  const run = runs.at(-1)!.id;
  const transcript = (await lab.api("minutes", { run, group: 9 }))!;
  expect(transcript).toMatchObject({ group: 1, groups: 2, isOver: true, rightAnswer: "The sports hall" });
  expect([transcript.remarks[0]!.act, transcript.remarks.at(-1)!.role]).toEqual(["call", "clerk"]);

  const folder = newFolder();
  await lab.api("exportStudy", { study, folder });
  const rows = readCsv(folder, "transcripts.csv").filter((row) => row.run === run && row.group === "1");
  expect(rows.map(({ name }) => name)).toEqual(transcript.remarks.map(({ name }) => name));
});

test("a central chair reports back, so members end with facts that only the chair heard raised", async () => {
  const life = await meet({ structure: "central" });
  const own = new Map(life.of(seated).map(({ agent, knows }) => [agent, knows.split(" ")]));
  const raised = life.of(spoke).filter(({ act }) => act === "fact");
  for (const { agent, group, facts } of life.of(concluded)) {
    const ofGroup = raised.filter((remark) => remark.group === group).flatMap((remark) => remark.facts);
    expect(new Set(facts)).toEqual(new Set([...own.get(agent)!, ...ofGroup]));
  }
});

test("clearing the answers is enough to make the task open", async () => {
  const { issues, warnings } = checkStudy(withValues(TEMPLATE, own({ options: [] })));
  expect([issues, warnings.join(" ")]).toEqual([[], expect.stringContaining("nobody votes")]);
  const life = await meet({ options: [] });
  expect([life.series("meeting.right"), life.of(concluded).length]).toEqual([[], 210]);
});
