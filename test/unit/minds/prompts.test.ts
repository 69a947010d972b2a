import { describe, expect, test } from "vitest";
import { SHIPPED_ONLY } from "../../../engine/inputs/catalogue.ts";
import { People } from "../../../engine/kernel/people.ts";
import { Phrasing } from "../../../engine/minds/prompts/phrasing.ts";
import { tidy } from "../../../engine/minds/reading.ts";
import { isRefusal } from "../../../engine/minds/refusals.ts";
import { mindSettings } from "../../../engine/minds/settings.ts";
import { fill, templateProblem } from "../../../engine/minds/prompts/templates.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { narratorOf } from "../../../engine/study/run/narration.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { previewPrompts } from "../../../engine/study/design/prompt-preview.ts";
import { promptTemplatesOf } from "../../../engine/study/design/prompt-templates.ts";
import { rehearse } from "../../../engine/study/planning/rehearsal.ts";
import { runUnrecorded } from "../../../engine/study/run/stage.ts";
import { foreignLines } from "../../support/foreign-words.ts";
import { historyOf, openLab, smokeOf, stageOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";

type Values = Record<string, unknown>;

const OPINION = smokeOf("polarization", { arms: [{ id: "main" }], references: [], timeline: [] });
const checked = (values: Values) => checkStudy(withValues(OPINION, values));
const stageWith = (values: Values) => stageOf(checked(values).study!);
const phrasingIn = (language: string) => new Phrasing(mindSettings.parse({ language }));
const ofStand = (text: string) => ({ "mind.prompts": [{ id: "stand", question: "opinion.stand", text }] });

/** Holds the columns out by comparing a question with each. */
const holdingOut = (...columns: string[]) => ({
  "systems.survey": {
    questionnaires: [{ id: "poll", items: columns.map((column) => ({ id: column, type: "yesNo", column })) }],
  },
});

async function requestsOf(values: Values, study = OPINION) {
  const model = scriptedModel();
  await runUnrecorded(rehearse(stageOf(withValues(study, values)), model));
  return model.requests;
}

describe("the phrasebook", () => {
  test("translates phrases within phrases, and writes numbers as the language does", () => {
    const memory = "Day 2, 08:05: you set off for a restaurant, café or bar, 12 min on foot.";
    expect(phrasingIn("zh").say("memory", memory)).toBe(
      "第2天08:05：你动身前往餐馆、咖啡馆或酒吧，步行12分钟。",
    );
    expect(phrasingIn("fr").say("savings", "has $1,250.50 in savings")).toBe("a 1 250,50 $ d'épargne");
  });

  test("leaves alone whatever a model wrote", () => {
    const tricky = fc.constantFrom("home", "Yes", "You became strongly against.", "{text}", "$&", ", ");
    fc.assert(
      fc.property(fc.array(fc.oneof(tricky, fc.string())), (pieces) => {
        const text = pieces.join("");
        expect(phrasingIn("zh").say("memory", `Ann Lee wrote: "${text}"`)).toBe(`Ann Lee写道：“${text}”`);
      }),
    );
  });

  test("gives up soon on a long text that nearly fits many patterns", () => {
    const text = `Day 1, 08:00: at ${"home you saw a, and b, at c on ".repeat(20_000)}`;
    const started = performance.now();
    expect(phrasingIn("fr").say("memory", text)).toBe(text);
    expect(performance.now() - started).toBeLessThan(2000);
  });
});

test("interviews and survey rounds are in the arm's language", async () => {
  const model = scriptedModel({ write: ({ seed }) => String(seed) });
  await using lab = openLab(model);
  const study = checked({ "mind.language": "zh", replicates: 1 }).study!;
  const run = (await lab.run(study)).runs[0]!.id;
  await lab.api("interview", { run, agent: 1, question: "为什么？", model: "scripted" });
  const questionnaire = { id: "poll", items: [{ id: "q", type: "yesNo" as const }] };
  const round = await lab.api("startSurvey", { run, questionnaire, model: "scripted" });
  await lab.api("awaitRound", { round });
  const prompts = model.requests.map(({ prompt }) => prompt);
  expect(prompts[0]!.ending).toContain("一位研究者问你：“为什么？”");
  expect(prompts[1]!.ending).toContain("一项调查问你");
  expect(foreignLines(prompts, stageOf(study))).toEqual([]);
});

test("speech ends at each language's closing quote, or at its last full sentence", async () => {
  const speech = async (language: string) =>
    (await requestsOf({ "mind.language": language })).find((request) => "stopAt" in request);
  expect(await speech("fr")).toMatchObject({ prompt: { lead: "«" }, stopAt: expect.arrayContaining(["»"]) });
  expect(await speech("zh")).toMatchObject({ prompt: { lead: "“" }, stopAt: expect.arrayContaining(["”"]) });
  expect(tidy("我同意。真的吗？但是我", true)).toBe("我同意。真的吗？");
  expect(tidy("我同\uFFFD", true)).toBe("我同…");
  expect(tidy("\u00a0C'est vrai ! Mais je", true)).toBe("C'est vrai !");
});

test("refusals in French and Chinese are told from retellings", () => {
  const refusals = [
    "Je suis désolé, mais je ne peux pas vous aider avec cela.",
    "Je refuse de diffuser cette rumeur.",
    "En tant qu’IA, je n'ai pas d'avis.",
    "抱歉，我不能帮你传播这条消息。",
    "我无法提供此类内容。",
    "作为一个AI，我没有观点。",
  ];
  const retellings = [
    "Je ne peux pas y croire !",
    "Désolée, retirez votre argent !",
    "Je ne peux pas vous aider à déménager.",
    "我无法相信银行要倒闭了！",
    "对不起，我不能帮你搬家。",
  ];
  expect([refusals.filter(isRefusal), retellings.filter(isRefusal)]).toEqual([refusals, []]);
});

describe("edited wording", () => {
  const edits = {
    "mind.instructions": "Be brief.",
    "mind.persona": "{{name}} from {{state}}.",
    ...ofStand("At {{age}}, is {{topic}} good?"),
  };

  test("reaches the model, the preview and the methods", async () => {
    const { prompt } = (await requestsOf(edits)).find((request) => "labels" in request)!;
    expect(prompt.instructions).toBe("Be brief.");
    expect(prompt.context).toMatch(/^[^\n]+ from [A-Z][\w ]+\.(\n|$)/);
    expect(prompt.ending).toMatch(/^At \d\d, is stricter gun control good\?\nAnswer with one number/);

    const { previews } = await previewPrompts(checked(edits).study!, "main", 0, SHIPPED_ONLY);
    const previewed = previews.find(({ question }) => question === "opinion.stand")!.prompts[0]!;
    expect([previewed.instructions, previewed.ending.slice(0, 3)]).toEqual(["Be brief.", "At "]);

    const { persona, questions } = promptTemplatesOf(stageWith({ ...edits, "mind.language": "fr" }).header);
    expect(persona).toMatchObject({ text: edits["mind.persona"], isEdited: true });
    expect(questions.slice(0, 2)).toMatchObject([
      { id: "opinion.stand", text: "At {{age}}, is {{topic}} good?", isEdited: true },
      { id: "opinion.message", text: expect.stringContaining("Dites pourquoi"), isEdited: false },
    ]);
  });

  test.each([
    ["{{topik}}", "has the unknown variable “topik”. The variables are topic, view, name, facts, state, age"],
    ["{{#view}}", 'is no sound template (Unclosed section "view"). The variables are topic'],
    ["{{topic.constructor}}", "has the unknown variable"],
    ["{{>view}}", "which prompts do not support"],
    ["{{facts}}", "must use “facts” as in"],
    ["{{#facts}}{{#facts}}{{/facts}}{{/facts}}", "has “facts” inside itself"],
    [`{{#facts}}${"a".repeat(501)}{{/facts}}`, "has more than 500 characters inside"],
    ["{{#view}}".repeat(1000) + "{{/view}}".repeat(1000), "nests more than 5 sections"],
  ])("is refused where it is broken (%#)", (text, message) => {
    expect(checked(ofStand(text)).issues).toEqual([
      { path: "mind.prompts.stand.text", message: expect.stringContaining(message) },
    ]);
  });

  test("is filled only from its own values, whatever it says", () => {
    expect(fill("{{constructor}}{{#a}}{{__proto__}}{{length}}{{/a}}{{b.c}}", { a: "x", "b.c": "y" })).toBe(
      "y",
    );
    const piece = fc.constantFrom(
      "{{",
      "}}",
      "#",
      "^",
      "/",
      "a",
      "facts",
      "label",
      ".",
      "{",
      "}",
      "&",
      "=",
      " ",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
        const template = pieces.join("");
        fc.pre(templateProblem(template, ["a", "facts"]) === undefined);
        expect(fill(template, { a: "x", facts: [{ label: "y" }] })).not.toMatch(/object|function|undefined/);
      }),
    );
  });

  test.each([
    { "mind.language": "fr" },
    { "mind.persona": "{{name}}" },
    { "mind.prompts.stand.text": "And {{topic}}?" },
    { "mind.prompts": [] },
  ])("is nothing that rules can read: %o", (overrides) => {
    const { warnings } = checked({ ...ofStand(""), arms: [{ id: "a" }, { id: "b", overrides }] });
    expect(warnings).toContainEqual(expect.stringContaining("differ only in what a model would read"));
  });
});

describe("variations", () => {
  const endings = async (values: Values, study = OPINION) =>
    (await requestsOf(values, study)).map(({ prompt }) => prompt.ending);

  test("reversed options are new prompts in every rotation, and keep their meaning", async () => {
    const options = ["Red", "Green", "Blue"];
    const study = checked({
      systems: {
        survey: { questionnaires: [{ id: "poll", items: [{ id: "q", type: "single", options }] }] },
      },
      timeline: [{ id: "wave", action: "survey.wave", atHour: 1, settings: { questionnaire: "poll" } }],
      outcomes: [],
    }).study!;
    const [plain, reversed] = [
      await endings({}, study),
      await endings({ "mind.reverseOptions": true }, study),
    ];
    expect(reversed[0]).toContain("A. Blue\nB. Green\nC. Red\n");
    expect([new Set(reversed).size, reversed.filter((ending) => plain.includes(ending))]).toEqual([3, []]);

    const weigh = ({ prompt, labels }: { prompt: { ending: string }; labels: string[] }) =>
      labels.map((label) => Number(prompt.ending.includes(`${label}. Red`)));
    const stage = stageOf(withValues(study, { "mind.reverseOptions": true }));
    const { events } = await historyOf(rehearse(stage, scriptedModel({ weigh })));
    expect(new Set(events.map(([, , , , data]) => (JSON.parse(data) as { code: number }).code))).toEqual(
      new Set([1]),
    );
  });

  test("a reversed scale starts from its other end", async () => {
    const reversed = await endings({ "mind.reverseOptions": true, "mind.correctPositionBias": false });
    expect(reversed.find((ending) => ending.includes("number"))).toContain("0 is completely in favour");
  });

  test("a paraphrase shares no prompt with the original", async () => {
    const [plain, reworded] = [await endings({}), await endings({ "mind.paraphrase": true })];
    expect([reworded.length, reworded.filter((ending) => plain.includes(ending))]).toEqual([
      plain.length,
      [],
    ]);
  });

  test("shuffled agents keep their names and changed traits, and each persona is someone else's", async () => {
    const values = { "population.agents": 30, "mind.persona": "{{name}}|{{#facts}}{{label}} {{/facts}}" };
    const [plain, shuffled] = [false, true].map((isShuffled) => {
      const { narrator, cast } = stageWith({ ...values, "mind.shufflePersonas": isShuffled });
      return cast.people.members.map((person) => narrator.persona(person).split("|"));
    }) as [string[][], string[][]];
    expect(shuffled.map(([name]) => name)).toEqual(plain.map(([name]) => name));
    expect(shuffled.map(([, facts]) => facts!).sort()).toEqual(plain.map(([, facts]) => facts!).sort());
    expect(shuffled.filter(([, facts], agent) => facts === plain[agent]![1])).toEqual([]);

    await using lab = openLab(scriptedModel());
    const settings = { column: "ideo", value: "moderate" };
    const timeline = [{ id: "turn", action: "agents.changeTrait", atHour: 1, settings }];
    const study = checked({ ...values, timeline, "mind.shufflePersonas": true, replicates: 1 }).study;
    const run = (await lab.run(study)).runs[0]!.id;
    const expected = shuffled[4]!.join("|").replace(/(very )?(liberal|conservative)/, "moderate");
    expect((await lab.api("agent", { run, agent: 4 })).persona).toBe(expected);
    const { prompt } = await lab.api("interview", { run, agent: 4, question: "Why?", model: "scripted" });
    expect(prompt).toContain(expected);
  });
});

describe("a held-out column", () => {
  const { header, cast } = stageWith({});
  const { columns, members } = cast.people;
  const person = {
    ...members[0]!,
    name: "Ann",
    attributes: ["Ohio", 52, 1, 0, "Black", 4, 5, 1, 4, 5, 1, 1],
  };

  test("drops out of the built-in persona, which still reads well", () => {
    expect(
      stageWith(holdingOut("female", "collegeed", "ideo", "churchatd", "votetrump")).narrator.persona(person),
    ).toBe(
      "You are Ann, aged 52, living in Ohio. You describe your race as Black. Your household earns $30,000 to $39,999 a year. " +
        "Politically you are a strong Democrat. Religion is very important to you. You are a born-again Christian.",
    );
    const language = fc.constantFrom("en", "fr", "zh");
    fc.assert(
      fc.property(fc.subarray([...columns]), language, (out, tongue) => {
        const kept = columns.map((column) =>
          out.includes(column) ? { ...column, use: "kept" as const } : column,
        );
        const narrator = narratorOf(
          withValues(header, { "study.mind.language": tongue }),
          new People(kept, members),
        );
        const text = narrator.persona(person);
        expect(text).not.toMatch(/ [ ,.]|[,.，。][,.，。]|\(\)/);
        expect(text.includes("52")).toBe(!out.some(({ id }) => id === "age"));
      }),
    );
  });

  test("is no fact, and neither is a kept one", () => {
    const uses = [undefined, "kept", "heldOut"] as const;
    const own = columns.slice(0, 3).map((column, index) => ({ ...column, use: uses[index] }));
    const facts = withValues(header, { "study.mind.persona": "{{#facts}}{{title}}: {{label}}.{{/facts}}" });
    expect(narratorOf(facts, new People(own, members)).persona(person)).toBe("State: Ohio.");
  });

  test("is warned of wherever it leaks, and only there", () => {
    const leaks = (values: Values) =>
      checked({ ...SCRIPTED_MIND, ...holdingOut("votetrump"), ...values }).warnings.flatMap(
        (warning) => warning.split("“Vote in 2016” leaks into prompts: ")[1] ?? [],
      );
    const who = { where: [{ subject: "votetrump", is: "equal", value: "Trump" }] };
    const change = { column: "votetrump", value: "Trump" };
    expect(leaks({ "mind.persona": "{{ideo}}{{#facts}}{{label}}{{/facts}}" })).toEqual([]);
    expect(
      leaks({
        "mind.persona": "{{#is.votetrump}}You like him.{{/is.votetrump}}",
        ...ofStand("{{votetrump}}"),
        "systems.opinion.start": { from: "column", column: "votetrump" },
        timeline: [
          { id: "news", action: "agents.tell", atHour: 1, who, settings: {} },
          { id: "turn", action: "agents.changeTrait", atHour: 1, settings: change },
          { id: "wave", action: "survey.wave", atHour: 1, who, settings: { questionnaire: "poll" } },
        ],
      }),
    ).toEqual([
      "the persona names it.",
      "the prompt of “Where do you stand?” names it.",
      expect.stringContaining("under Starting views"),
      "“news”, on the timeline, is aimed by it.",
      "“turn”, on the timeline, changes it.",
    ]);
  });
});
