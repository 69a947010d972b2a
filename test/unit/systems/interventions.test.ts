import { describe, expect, test, vi } from "vitest";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import { userMessage } from "../../../engine/minds/language-model.ts";
import { checkStudy, parseStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { rehearse } from "../../../engine/study/planning/rehearsal.ts";
import { runUnrecorded } from "../../../engine/study/run/stage.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { planted, told } from "../../../engine/systems/agents/events.ts";
import { began } from "../../../engine/systems/city/events.ts";
import { learned, planned } from "../../../engine/systems/cognition/events.ts";
import { answered } from "../../../engine/systems/survey/events.ts";
import { live } from "../../support/city-life.ts";
import { newFolder, readCsv } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf, stageOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

const MAYOR = {
  id: "mayor",
  name: "Mayor {{name}}",
  description: "You run the town.",
  contacts: 3,
  traits: [{ column: "ideo", value: "Very Conservative" }],
};
const PAPER = {
  id: "paper",
  name: "The Bugle",
  kind: "organisation",
  description: "You are the local newspaper.",
};
const studyWith = (template: string, timeline: object[], values = {}) =>
  parseStudy(withValues(readTemplate(template), { arms: null, outcomes: [], timeline, ...values }));
const entry = (action: string, settings: object, more = {}) => ({
  id: "e",
  action: `agents.${action}`,
  settings,
  ...more,
});

describe("an audience", () => {
  const reached = async (more: object) => {
    const life = await live(
      stageOf(
        studyWith("polarization", [entry("plantMemory", {}, { atHour: 1, ...more })], { durationDays: 0.1 }),
      ),
    );
    return { people: life.stage.cast.people, agents: life.of(planted).map(({ agent }) => agent) };
  };
  const where = (...conditions: string[][]) => ({
    who: { where: conditions.map(([subject, is, value]) => ({ subject, is, value })) },
  });

  test("is narrowed by numbers, labels in any case, ranges and states", async () => {
    expect((await reached({ who: { agents: [7, "3"] } })).agents).toEqual([3, 7]);
    const { people, agents } = await reached(where(["female", "equal", "WOMAN"], ["age", "atMost", "40"]));
    expect(agents).toEqual(
      [...people.members.keys()].filter(
        (agent) => people.attribute(agent, "female") === 1 && Number(people.attribute(agent, "age")) <= 40,
      ),
    );
    const inFavour = (await reached(where(["opinion.attitude", "atLeast", "6"]))).agents;
    expect(
      inFavour.length > 20 && inFavour.every((agent) => Number(people.attribute(agent, "ideo")) <= 3),
    ).toBe(true);
  });

  test("gives a share of its members, and a larger share holds a smaller", async () => {
    const women = where(["female", "equal", "woman"]);
    const [all, half, fifth] = [
      await reached(women),
      await reached({ ...women, share: 0.5 }),
      await reached({ ...women, share: 0.2 }),
    ];
    expect(half.agents).toHaveLength(Math.round(all.agents.length / 2));
    expect([
      new Set(fifth.agents).isSubsetOf(new Set(half.agents)),
      new Set(half.agents).isSubsetOf(new Set(all.agents)),
    ]).toEqual([true, true]);
  });

  test.each([
    [entry("tell", {}, { who: { agents: [100] } }), "neither a number from 0 to 99 nor a character's id"],
    [entry("tell", {}, where(["height", "equal", "1"])), "a column of the population, or a state"],
    [entry("tell", {}, where(["female", "equal", "yes"])), "must be one of: man; woman"],
    [entry("tell", {}, where(["age", "atLeast", "old"])), "must be a number"],
    [entry("tell", {}, where(["state", "equal", "Narnia"])), "must be one of: Alabama"],
    [entry("tell", { from: "mayor" }), "the id of a character: there is none"],
    [entry("setState", { variable: "opinion.attitude", value: 11 }), "must be from 0 to 10"],
    [entry("plantGoal", { aim: "gathering", startsHour: 2 }, { atHour: 5 }), "must be after hour 5"],
  ])("%j is refused", (wrong, message) => {
    expect(() => studyWith("polarization", [wrong])).toThrow(message);
  });
});

describe("characters", () => {
  test("are added to a population without changing anyone else", () => {
    const [plain, joined] = [{}, { "population.characters": [MAYOR] }].map((values) =>
      stageOf(studyWith("polarization", [], values)),
    );
    const { people, network } = joined!.cast;
    expect(people.members.slice(0, 100)).toEqual(plain!.cast.people.members);
    expect([...network.ties].filter(({ b }) => b !== 100)).toEqual([...plain!.cast.network.ties]);
    expect([
      people.attribute(100, "ideo"),
      network.contactsOf(100).map((other) => network.contactsOf(other).at(-1)),
    ]).toEqual([5, [100, 100, 100]]);
    expect(joined!.narrator.persona(people.members[100]!)).toBe(
      "You are Mayor {{name}}. You run the town. Ideology: very conservative.",
    );
  });

  test("change at most one of those whom a random share reaches", async () => {
    const reached = async (characters: object[]) => {
      const values = { "population.characters": characters, durationDays: 0.1 };
      const life = await live(
        stageOf(studyWith("polarization", [entry("plantMemory", {}, { share: 0.3 })], values)),
      );
      return new Set(life.of(planted).map(({ agent }) => agent));
    };
    expect((await reached([])).difference(await reached([MAYOR])).size).toBeLessThanOrEqual(1);
  });

  test("that are organisations pass what they learn to their contacts, and can host", async () => {
    const who = { who: { agents: ["paper", "3"] } };
    const values = { "population.characters": [{ ...PAPER, contacts: 12 }] };
    const life = await live(
      stageOf(studyWith("party", [entry("plantGoal", { aim: "gathering" }, who)], values)),
    );
    const readers = life.of(learned).filter(({ how }) => how === "bulletin");
    expect(readers.map(({ agent }) => agent)).toEqual(
      life.stage.cast.network.contactsOf(25).filter((agent) => agent !== 3),
    );
    const visits = life
      .of(began)
      .filter(({ activity, place }) => activity === "attend" && place.endsWith("The Bugle"));
    expect([life.last("cognition.came:e") > 1, new Set(visits.map(({ agent }) => agent)).size]).toEqual([
      true,
      life.last("cognition.came:e"),
    ]);
  });

  test("can be the source of news, and an organisation neither travels nor is sampled", async () => {
    const timeline = [
      entry("tell", { from: "paper" }, { atHour: 7, share: 0.2 }),
      { id: "w", action: "survey.wave", atHour: 9, settings: { questionnaire: "q" } },
    ];
    const values = {
      "population.characters": [MAYOR, PAPER],
      "systems.survey.questionnaires": [{ id: "q", items: [{ id: "a", type: "yesNo" }] }],
    };
    const life = await live(stageOf(studyWith("party", timeline, values)));
    const hearers = life.of(learned).filter(({ how, agent }) => how === "told" && agent !== 26);
    expect(hearers.length > 0 && hearers.every(({ other }) => other === 26)).toBe(true);
    expect(life.of(learned).length).toBeGreaterThan(life.of(told).length);
    expect([25, 26].map((agent) => life.trips.some((trip) => trip.agent === agent))).toEqual([true, false]);
    expect(life.of(answered).map(({ agent }) => agent)).toEqual([...Array(26).keys()]);
  });
});

describe("an intervention on chosen agents", () => {
  test("reaches their prompts from then on, and nobody else's, with cognition off", async () => {
    const model = scriptedModel();
    const who = { atHour: 9, who: { agents: [1] } };
    const timeline = [
      entry("changeTrait", { column: "age", value: "123" }, who),
      { ...entry("plantGoal", { text: "Win.", aim: "words" }, who), id: "goal" },
    ];
    const stage = stageOf(
      studyWith("polarization", timeline, { "population.agents": 4, "mind.memories": 2 }),
    );
    await runUnrecorded(rehearse(stage, model));
    const marked = model.requests.map(({ prompt, owner }) =>
      [owner!.agent, /aged 123/.test(prompt.context), userMessage(prompt).includes("Your goal: Win.")].join(),
    );
    expect(new Set(marked)).toEqual(
      new Set(["0,false,false", "1,false,false", "1,true,true", "2,false,false", "3,false,false"]),
    );
    expect(marked.findLast((each) => each.startsWith("1"))).toBe("1,true,true");
    expect(stage.cast.people.attribute(1, "age")).not.toBe(123);
    expect(checkStudy(stage.header.study).warnings.join()).toContain("rules ignore it");
  });

  test("sets a state, from which the agent goes on", async () => {
    const views = await live(
      stageOf(
        studyWith("polarization", [
          entry("setState", { variable: "opinion.attitude", value: 0 }, { atHour: 1 }),
        ]),
      ),
    );
    expect(views.last("opinion.mean")).toBe(0);
    const hungry = entry("setState", { variable: "city.hunger", value: 0 }, { atHour: 15.01 });
    const meals = (await live(stageOf(studyWith("party", [hungry], { durationDays: 0.7 }))))
      .of(began)
      .filter(({ time, activity }) => activity === "eat" && time > 15 * HOUR && time < 15.7 * HOUR);
    expect(meals.length).toBeGreaterThan(20);
  });

  test("plants a goal that enters plans", async () => {
    const errands = async (timeline: object[]) =>
      (await live(stageOf(studyWith("party", timeline))))
        .of(planned)
        .flatMap(({ blocks }) => blocks.flat())
        .filter((part) => part === "errands").length;
    expect(await errands([entry("plantGoal", { aim: "errand" })])).toBeGreaterThan(2 * (await errands([])));
  });
});

describe("by hand", () => {
  const shove = {
    action: "agents.setState",
    who: { agents: [0, 1] },
    settings: { variable: "opinion.attitude", value: 0 },
  };

  test("at the study's pause, it is recorded, replayed, flagged and left out of effects", async () => {
    await using lab = openLab();
    const plain = await lab.run(smokeOf("polarization", { replicates: 3 }));
    const paused = await lab.run(smokeOf("polarization", { replicates: 3, pauseAtHour: 10 }));
    const { study } = paused;
    expect([paused.status, paused.runs.filter(({ status }) => status === "paused").length]).toEqual([
      "paused",
      9,
    ]);

    const run = paused.runs[1]!.id;
    await expect(
      lab.api("intervene", { study, runs: [run], entry: { ...shove, settings: { variable: "none" } } }),
    ).rejects.toThrow("a state of a system");
    expect(await lab.api("intervene", { study, runs: [run], entry: shove })).toEqual([
      { run, time: 10 * HOUR + 1, id: "by-hand-1" },
    ]);
    await lab.api("resumeStudy", { study });
    const done = await lab.api("awaitStudy", { study });
    expect(digestsOf(done).map((digest, index) => digest === digestsOf(plain)[index])).toEqual(
      done.runs.map(({ byHand }) => byHand === 0),
    );
    expect(done.effects.slice(0, 2).map(({ replicates }) => replicates)).toEqual([2, 3]);
    expect((await lab.api("results", { study, withTouched: true })).effects[0]!.replicates).toBe(3);

    const replayed = await lab.api("replayStudy", { study });
    expect([digestsOf(replayed), replayed.effects]).toEqual([digestsOf(done), done.effects]);
    const out = newFolder();
    await lab.api("exportStudy", { study, folder: out });
    expect(readCsv(out, "by-hand.csv")).toMatchObject([{ run, time: "36001", action: "agents.setState" }]);
    await expect(lab.api("intervene", { study, runs: [run], entry: shove })).rejects.toThrow("has finished");
  });

  test("in the middle of a model's step, it waits for the answers already given, over several pauses", async () => {
    await using lab = openLab(scriptedModel({ jitterMilliseconds: 60 }));
    const document = smokeOf("polarization", {
      ...SCRIPTED_MIND,
      arms: null,
      "population.agents": 100,
      durationDays: 2,
    });
    const study = await lab.api("startStudy", { document });
    const run = (await lab.api("status", { study })).runs[0]!.id;
    await expect(lab.api("intervene", { study, runs: [run], entry: shove })).rejects.toThrow(
      "Pause the study first",
    );
    for (const share of [0.15, 0.3]) {
      await vi.waitUntil(async () => (await lab.api("status", { study })).share > share, {
        timeout: 60_000,
        interval: 2,
      });
      await lab.api("pauseStudy", { study });
      const [recorded] = await lab.api("intervene", { study, runs: [run], entry: shove });
      const { decisions } = await lab.api("decisions", { run, agent: 0, offset: 0, limit: 1 });
      expect(recorded!.time).toBeGreaterThan(decisions[0]!.time);
      await lab.api("resumeStudy", { study });
    }
    const done = await lab.api("awaitStudy", { study });
    expect([done.runs[0]!.byHand, digestsOf(await lab.api("replayStudy", { study }))]).toEqual([
      2,
      digestsOf(done),
    ]);
  });
});
