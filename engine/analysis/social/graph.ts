import type { Network, Tie } from "../../kernel/network.ts";
import { variablesOf } from "../../kernel/system.ts";
import type { Stage } from "../../study/run/stage.ts";
import type { OpenRun } from "../open-run.ts";
import { interactionsIn, type History } from "./journals.ts";
import { platformOf } from "./platform-record.ts";

/** Later than any run ends, in seconds. */
const NEVER = 2 ** 32 - 1;

const isStructural = (act: string) =>
  act === "follow" || act === "unfollow" || act === "cut" || act === "suspend";

/** When each tie began and ended. A live run's view asks again and again, so it takes in only what is new. */
class TieLives {
  readonly #start: Network;
  readonly #firstTies = new Map<Tie, number>();
  readonly #latestFollows = new Map<number, number>();
  readonly #ends: number[] = [];
  readonly #formedAt: number[] = [];
  readonly #endings = new Map<number, { time: number; wasCut: boolean }>();
  readonly #suspendedAt: Float64Array;
  #readUntil = -1;

  constructor(start: Network) {
    this.#start = start;
    this.#suspendedAt = new Float64Array(start.size).fill(NEVER);
    for (const tie of start.ties) this.#firstTies.set(tie, this.#form(tie.a, tie.b, 0));
  }

  /** Gives the tie's index. */
  #form(a: number, b: number, time: number): number {
    this.#ends.push(a, b);
    return this.#formedAt.push(time) - 1;
  }

  #end(a: number, b: number, time: number, wasCut: boolean): void {
    const index =
      this.#latestFollows.get(a * this.#start.size + b) ?? this.#firstTies.get(this.#start.tieOf(a, b)!);
    if (index !== undefined && !this.#endings.has(index)) this.#endings.set(index, { time, wasCut });
  }

  catchUp(history: History): void {
    const changes = interactionsIn(history, { after: this.#readUntil, where: isStructural });
    for (const { act, agent, other, time } of changes) {
      this.#readUntil = time;
      if (act === "suspend") this.#suspendedAt[agent] = time;
      if (act === "unfollow" || act === "cut") this.#end(agent, other!, time, act === "cut");
      if (act === "cut") this.#end(other!, agent, time, true);
      if (act === "follow")
        this.#latestFollows.set(agent * this.#start.size + other!, this.#form(agent, other!, time));
    }
  }

  columns() {
    const { length } = this.#formedAt;
    const [endedAt, wasCut] = [new Uint32Array(length).fill(NEVER), new Uint8Array(length)];
    for (const [index, ending] of this.#endings) {
      endedAt[index] = ending.time;
      wasCut[index] = Number(ending.wasCut);
    }
    return {
      /** The two ends of each tie in turn. */
      ends: new Uint32Array(this.#ends),
      formedAt: new Uint32Array(this.#formedAt),
      endedAt,
      wasCut,
      suspendedAt: this.#suspendedAt.slice(),
    };
  }
}

/** They last as long as the shelf keeps their run's stage. */
const kept = new WeakMap<Stage, TieLives>();

/** Every tie that the run has had, with the times between which it stood, and when each account was suspended. */
export function graphOf(run: OpenRun) {
  const { stage, latestTime } = run;
  const lives = kept.get(stage) ?? kept.set(stage, new TieLives(stage.cast.network)).get(stage)!;
  lives.catchUp(platformOf(run));
  return {
    latestTime,
    names: stage.cast.people.members.map(({ name }) => name),
    ...lives.columns(),
    variables: variablesOf(run.systems).flatMap(({ variable: { id, title, range } }) =>
      range ? [{ id, title, range }] : [],
    ),
  };
}
