import { SHIPPED_ONLY } from "../inputs/catalogue.ts";
import { dayAndTime, hoursToSeconds } from "../kernel/calendar.ts";
import { History } from "../kernel/history.ts";
import { OUTSIDER, type People } from "../kernel/people.ts";
import { noDecisions } from "../kernel/question.ts";
import { lexicalRelevance } from "../kernel/self/relevance.ts";
import { Selves } from "../kernel/self/selves.ts";
import { complete, World } from "../kernel/world.ts";
import type { LanguageModel } from "../minds/language-model.ts";
import type { LedgerEntry } from "../minds/ledger.ts";
import { ModelMind } from "../minds/model-mind.ts";
import { mindSettings } from "../minds/settings.ts";
import { activeSystems } from "../study/design/declarations.ts";
import { smallStage } from "../study/planning/rehearsal.ts";
import { studySchema } from "../study/design/schema.ts";
import type { Stage } from "../study/run/stage.ts";
import { planted } from "../systems/agents/events.ts";
import { giveARating, pickAnAnswer } from "../systems/survey/questions.ts";
import type { Method } from "./methods.ts";
import { probe, type Item } from "./probe.ts";

const MEMORIES_A_DAY = 5;
const FIRST_MEMORY_HOUR = 8;
const HOURS_BETWEEN_MEMORIES = 3;
const HOUR_OF_ASKING = 12;

/** One agent's answer to one item. */
export interface Reply {
  pair: number;
  item: Item;
  /** 0 if they should lean to the first answer, and 1 if to the last. */
  side: number;
  /** A distribution over the answers, or `null` if it failed. */
  answer: number[] | null;
  entry: LedgerEntry;
}

/** The panel's answers under one way of reading them. */
export interface Pass {
  method: Method;
  replies: Reply[];
  seconds: number;
}

/** A study's mind, but that it goes on through failed answers. `entries` fills as it answers. */
export function recordingMind({ narrator, cohort }: Stage, model: LanguageModel, reading: Method) {
  const entries: LedgerEntry[] = [];
  const mind = new ModelMind({
    model,
    settings: mindSettings.parse({ reading, useCache: false, maximumFailureShare: 1 }),
    narrator,
    cohort,
    relevance: lexicalRelevance,
    ledger: { find: () => undefined, add: (entry) => void entries.push(entry) },
  });
  return { mind, entries };
}

/** −1 for someone on neither side. */
function sideOf(people: People, agent: number, { column, sides }: Item): number {
  const value = people.attribute(agent, column);
  return sides.findIndex(({ from, to }) => typeof value === "number" && from <= value && value <= to);
}

/** The two of a pair are on opposite sides of every item, so a model that ignores them scores exactly chance. */
function opposites(people: People): number[][] {
  const waiting = new Map<string, number>();
  const pairs: number[][] = [];
  for (const agent of people.members.keys()) {
    const sides = probe.items.map((item) => sideOf(people, agent, item));
    if (sides.includes(-1)) continue;
    const opposite = sides.map((side) => 1 - side).join();
    const other = waiting.get(opposite);
    if (other === undefined) waiting.set(sides.join(), agent);
    else pairs.push([other, agent]);
    waiting.delete(opposite);
  }
  return pairs;
}

function timeOfMemory(index: number): number {
  const day = Math.floor(index / MEMORIES_A_DAY);
  return hoursToSeconds(24 * day + FIRST_MEMORY_HOUR + HOURS_BETWEEN_MEMORIES * (index % MEMORIES_A_DAY));
}

function put(world: World, { text, options = [], scale }: Item, agents: number[]) {
  const moment = world.calendar.describe(world.now);
  const features = { moment, wording: text, labels: options, scale, weights: [] };
  const cases = agents.map((agent) => ({ agent, features }));
  return scale ? world.rate(giveARating, null, cases) : world.choose(pickAnAnswer, null, cases);
}

/** Respondents of the built-in population, who are asked as a survey wave asks them. */
export class Panel {
  /** As many as a prompt holds by default. */
  readonly memories: number;
  readonly #stage: Stage;
  readonly #pairs: number[][];
  readonly #items: Item[];
  readonly #model: LanguageModel;

  constructor(model: LanguageModel, items: Item[]) {
    const study = studySchema.parse(probe.study);
    this.memories = study.mind.memories;
    this.#stage = smallStage(study, study.arms[0]!.id, study.population.agents, SHIPPED_ONLY);
    this.#pairs = opposites(this.#stage.cast.people);
    this.#items = items;
    this.#model = model;
  }

  /** The moment is the same with and without memories, so that nothing else differs. */
  async ask(method: Method, pairs: number, { isAfterLongRun = false } = {}): Promise<Pass> {
    const { cast, header } = this.#stage;
    const agents = this.#pairs.slice(0, pairs).flat();
    const { mind, entries } = recordingMind(this.#stage, this.#model, method);
    const world = new World(this.#stage.setting(mind, lexicalRelevance), {
      history: new History(),
      selves: new Selves(cast.people, activeSystems(header.study), this.memories),
      decisions: noDecisions(),
    });
    if (isAfterLongRun) this.#fillMemories(world, agents);
    world.moveTo(hoursToSeconds(24 * Math.ceil(this.memories / MEMORIES_A_DAY) + HOUR_OF_ASKING));

    const started = performance.now();
    const replies: Reply[] = [];
    for (const item of this.#items) {
      await complete(put(world, item, agents));
      const answered = entries.splice(0);
      for (const [index, agent] of agents.entries()) {
        const entry = answered.find((each) => each.agent === agent)!;
        const side = sideOf(cast.people, agent, item);
        replies.push({ pair: Math.floor(index / 2), item, side, answer: entry.answer as number[], entry });
      }
    }
    return { method, replies, seconds: (performance.now() - started) / 1000 };
  }

  #fillMemories(world: World, agents: number[]): void {
    for (let index = 0; index < this.memories; index++) {
      world.moveTo(timeOfMemory(index));
      const text = `${dayAndTime(world.now)}: ${probe.memories[index % probe.memories.length]}`;
      for (const agent of agents)
        world.record(planted, agent, OUTSIDER, { text, importance: 1, emotion: "none" });
    }
  }
}
