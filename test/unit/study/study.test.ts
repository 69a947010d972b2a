import { describe, expect, test } from "vitest";
import { SHIPPED_ONLY } from "../../../engine/inputs/catalogue.ts";
import { InputError } from "../../../engine/errors.ts";
import { drawPeople } from "../../../engine/inputs/population.ts";
import { planRuns, resolveArm } from "../../../engine/study/design/arms.ts";
import { checkStudy, parseStudy } from "../../../engine/study/design/check.ts";
import { fieldsIn } from "../../../engine/study/design/declarations.ts";
import { estimate } from "../../../engine/study/planning/estimate.ts";
import { summarize } from "../../../engine/study/run/outcomes.ts";
import { Pace } from "../../../engine/study/queue/pace.ts";
import { valueAt, withValue, withValues } from "../../../engine/study/design/paths.ts";
import { inputsOf } from "../../../engine/study/design/declarations.ts";
import { previewPrompts } from "../../../engine/study/design/prompt-preview.ts";
import { quickSize } from "../../../engine/study/planning/quick-size.ts";
import { smallStage } from "../../../engine/study/planning/rehearsal.ts";
import { Stage } from "../../../engine/study/run/stage.ts";
import { decodeStudyFile, readTemplate } from "../../../engine/study/design/study-file.ts";
import { newFolder } from "../../support/files.ts";
import { fc } from "../../support/properties.ts";
import { SCRIPTED_MIND } from "../../support/scripted-model.ts";

const template = readTemplate("polarization");
const paths = fieldsIn(template).map(({ path }) => path);

describe("checking a study", () => {
  test.each([
    [{ "population.agents": 1 }, "population.agents must be a whole number from 2 to 2,000,000,000, not 1"],
    [
      { "systems.opinion.rule.rate": "0,5" },
      'systems.opinion.rule.rate must be a number from 0 to 1, not "0,5"',
    ],
    [{ "systems.opinion.topic": " " }, "systems.opinion.topic must not be empty"],
    [{ "systems.opinion.topics": "x" }, "systems.opinion.topics is not a known setting"],
    [{ "systems.opinion.start.column": "state" }, "start.column must be an ordered column"],
    [{ "schedule.order": "fifo" }, "schedule.order must be one of synchronous, random"],
    [{ "calendar.start": "2024-02-30" }, "calendar.start must be a date"],
    [
      { "timeline.0.settings.highPosition": 11 },
      "timeline.persuader.settings.highPosition must be a number from 5 to 10",
    ],
    [{ "timeline.0.everyHours": 1e-9 }, "timeline.persuader.everyHours must be 0, or at least"],
    [{ "timeline.0.action": "opinion.shout" }, "must be one of opinion.persuade"],
    [{ "mind.kind": "model" }, "mind.model must name a model"],
    [{ "arms.1.id": "control" }, "arms.1.id repeats the id"],
    [{ "arms.1.id": "../x" }, "arms.1.id must be up to 40 lower-case"],
    [{ "arms.1.overrides": { seed: 2 } }, "seed must be the same in every arm"],
    [
      { "arms.1.overrides": { "network.contacts": -1 } },
      "arms.1.overrides.network.contacts must be a whole number",
    ],
    [{ "arms.1.overrides": { "timeline.nobody.share": 1 } }, "timeline has no “nobody”"],
    [{ "outcomes.0.metric": "gdp" }, "outcomes.0.metric must be one of opinion.extremity"],
    [{ versus: "placebo" }, "versus must be the id of an arm"],
    [{ version: 2 }, "made by a newer Populace"],
  ])("%j is refused with its cause", (values, message) => {
    expect(() => parseStudy(withValues(template, values))).toThrow(message);
  });

  test("any value anywhere gives issues or a study that is stable under checking", () => {
    const anywhere = fc.constantFrom(
      ...paths,
      "arms",
      "arms.0",
      "arms.1.overrides",
      "timeline.0",
      "systems",
      "outcomes.0",
      "references",
    );
    fc.assert(
      fc.property(anywhere, fc.jsonValue({ maxDepth: 2 }), (path, value) => {
        const { study, issues } = checkStudy(withValue(template, path, value));
        expect(issues.length > 0 || JSON.stringify(parseStudy(study)) === JSON.stringify(study)).toBe(true);
      }),
      { numRuns: 400 },
    );
  });

  test.each([
    [{ "arms.2.overrides": {} }, "“control” and “opposing” have the same settings"],
    [{ "systems.opinion.tickHours": 100 }, "ends before the first turn"],
    [{ "timeline.0.atHour": 70, durationDays: 2.95 }, "comes after the last turn"],
    [{ "timeline.0.atHour": 73 }, "never happens"],
  ])("%j would show no effect, and draws a warning", (values, warning) => {
    expect(checkStudy(withValues(template, values)).warnings).toEqual([expect.stringContaining(warning)]);
  });

  test("a system alone is a whole study", () => {
    expect(parseStudy({ systems: { opinion: {} } })).toMatchObject({
      version: 1,
      arms: [{ id: "main", overrides: {} }],
    });
  });

  test("arms that differ only in wording draw a warning under rules, and none under a model", () => {
    const reworded = withValue(template, "arms.1.overrides", { "systems.opinion.topic": "a carbon tax" });
    expect(checkStudy(reworded).warnings).toEqual([expect.stringContaining("Rules cannot read")]);
    expect(checkStudy(withValues(reworded, SCRIPTED_MIND)).warnings).toEqual([]);
  });
});

describe("study files", () => {
  const decode = (content: string | Buffer) => decodeStudyFile("a.json", Buffer.from(content));

  test("a byte-order mark and Windows line ends make no difference", () => {
    expect(decode('\uFEFF{\r\n"title": "é"\r\n}')).toEqual({ title: "é" });
  });

  test("broken, deep, huge and wrongly encoded files are refused by name", () => {
    expect(() => decode('{"title": ')).toThrow("a.json is not JSON");
    expect(() => decode(Buffer.from('{"title": "é"}', "latin1"))).toThrow("saved as UTF-8");
    expect(() => decode("[".repeat(100_000) + "]".repeat(100_000))).toThrow("nested more than 32");
    expect(() => decode(" ".repeat(6e6))).toThrow("larger than the 5 MB");
  });
});

describe("paths", () => {
  test("setting a value changes that value, and not the original", () => {
    const before = JSON.stringify(template);
    fc.assert(
      fc.property(fc.constantFrom(...paths), fc.integer(), (path, value) => {
        const changed = withValue(template, path, value);
        expect(valueAt(changed, path)).toBe(value);
        expect(withValue(changed, path, valueAt(template, path))).toEqual(template);
      }),
    );
    expect(JSON.stringify(template)).toBe(before);
  });

  test.each(["__proto__.x", "mind.constructor.prototype.x", "seed.x", "arms.9.id", "", "mind..kind"])(
    "%j cannot be set",
    (path) => {
      expect(() => withValue(template, path, 1)).toThrow(InputError);
    },
  );
});

describe("planning runs", () => {
  test("arms are interleaved, and a replicate has one seed", () => {
    const runs = planRuns({ ...template, replicates: 2 });
    expect(runs.map(({ arm, replicate }) => `${arm} ${replicate}`).join()).toBe(
      "control 0,like-minded 0,opposing 0,control 1,like-minded 1,opposing 1",
    );
    expect(new Set(runs.slice(0, 3).map(({ seed }) => seed)).size).toBe(1);
    expect(
      new Set([...runs, ...planRuns({ ...template, replicates: 2, seed: 2 })].map(({ seed }) => seed)).size,
    ).toBe(4);
  });

  test("runs on one model stay together", () => {
    const study = withValues(template, { replicates: 2, "arms.1.overrides": SCRIPTED_MIND });
    expect(
      planRuns(study)
        .map(({ arm }) => arm[0])
        .join(""),
    ).toBe("cocoll");
  });

  test("each replicate redraws people and network, unless they are fixed", () => {
    const casts = (values: Record<string, unknown>) => {
      const study = withValues(template, values);
      return planRuns(study)
        .slice(2, 4)
        .map((run) => Stage.draw(resolveArm(study, run.arm), run, inputsOf(template, SHIPPED_ONLY)).cast);
    };
    const [first, second] = casts({ "network.fixed": true });
    expect(first!.people.members).not.toEqual(second!.people.members);
    expect(first!.network.ties).toEqual(second!.network.ties);
    const [third, fourth] = casts({ "population.fixed": true });
    expect(third!.people.members).toEqual(fourth!.people.members);
    expect(third!.network.ties).not.toEqual(fourth!.network.ties);
  });
});

test("every respondent reads as a whole persona, and is drawn once before any is drawn twice", () => {
  const { cast, narrator } = smallStage(template, "control", 20_000, SHIPPED_ONLY);
  expect(new Set(cast.people.members.map(({ sourceId }) => sourceId)).size).toBe(20_000);
  expect(
    cast.people.members
      .map((person) => narrator.persona(person))
      .filter((text) => / [ ,.]|null|undefined|\b\d\b|[{}]/.test(text)),
  ).toEqual([]);
  expect(narrator.persona(cast.people.members.find(({ sourceId }) => sourceId === "3")!)).toMatch(
    /a woman aged 52, living in Missouri.*Black.*no college degree.*\$30,000 to \$39,999.*very conservative and a strong Democrat\. Religion is very important/,
  );
});

test("in a small society no two agents have the same name", () => {
  const { members } = drawPeople(
    SHIPPED_ONLY.get("population", "cces-2016"),
    { ...template.population, agents: 300 },
    1,
  ).people;
  expect(new Set(members.map(({ name }) => name)).size).toBe(300);
});

test("an outcome summarizes its metric", () => {
  const outcomes = (["final", "change", "mean", "max", "min"] as const).map((summary) => ({
    id: summary,
    title: "",
    metric: "m",
    summary,
  }));
  const metrics = new Map([["m", [2, 9, 1, 4].map((value) => ({ value }))]]);
  expect(summarize(outcomes, metrics)).toEqual({ final: 4, change: 2, mean: 4, max: 9, min: 1 });
  expect(summarize(outcomes, new Map()).final).toBeNull();
});

test("the pace is that of the last two minutes", () => {
  const pace = new Pace();
  expect(pace.rates.secondsLeft).toBeNull();
  pace.note({ at: 0, share: 0, decisions: 0 });
  for (let minute = 1; minute <= 10; minute++)
    pace.note({ at: minute * 60_000, share: 0.4 + minute / 100, decisions: 9000 + 120 * minute });
  expect(pace.rates.decisionsPerSecond).toBeCloseTo(2);
  expect(pace.rates.secondsLeft).toBeCloseTo(3000);
});

describe("time estimates", () => {
  const study = withValues(template, SCRIPTED_MIND);
  const machineAt = (milliseconds: number) => {
    const speed = {
      readMillisecondsPerToken: milliseconds,
      writeMillisecondsPerToken: 4 * milliseconds,
      keepsPrefixes: true,
      device: "",
    };
    return { speeds: new Map([["scripted", speed]]), scratchFolder: newFolder(), catalogue: SHIPPED_ONLY };
  };

  test("the number of decisions is near the true one", async () => {
    // 30 runs of 100 baselines, 9 × 100 ratings, and messages from about 65% of agents and the persuaders.
    expect((await estimate(study, machineAt(1))).decisions / (30 * (100 + 900 + 585 + 15))).toBeCloseTo(1, 1);
  });

  test.each([0.02, 0.3, 2, 8])("Quick fits ten minutes at %d ms per token", async (milliseconds) => {
    const sized = withValues(study, await quickSize(study, machineAt(milliseconds)));
    const { seconds } = await estimate(sized, machineAt(milliseconds));
    expect(sized.replicates).toBeGreaterThanOrEqual(2);
    expect(seconds).toBeGreaterThan(450);
    expect(seconds).toBeLessThan(660);
  });
});

test("a preview shows the chosen agent's own prompts, in both directions", async () => {
  const { name, previews } = await previewPrompts(
    withValue(template, "systems.opinion.topic", "a carbon tax"),
    "opposing",
    42,
    SHIPPED_ONLY,
  );
  expect(name).toBe(smallStage(template, "opposing", 100, SHIPPED_ONLY).cast.people.name(42));
  const [forward, reversed] = previews[0]!.prompts;
  expect(forward!.context).toContain(`You are ${name}`);
  expect(forward!.ending).toMatch(/a carbon tax.*0 is completely against/s);
  expect(reversed!.ending).toContain("where 0 is completely in favour");
  const city = withValue(template, "population.agents", 5000);
  expect((await previewPrompts(city, "control", 4999, SHIPPED_ONLY)).name).toBe(
    smallStage(city, "control", 5000, SHIPPED_ONLY).cast.people.name(4999),
  );
  await expect(previewPrompts(template, "control", 100, SHIPPED_ONLY)).rejects.toThrow("from 0 to 99");
});
