import { SINGLE_HANDED, type Crew, type Hired } from "../../kernel/crew.ts";
import { crowdWork, NODES_PER_WORD, type Hand, type Overheard } from "./hand.ts";
import type { Parameters } from "./parameters.ts";
import { canCascade, Society, type Blueprint } from "./society.ts";
import { addTo, emptyTally, type Tally } from "./tally.ts";

/** A smaller crowd is done before a thread has started. */
export const SHARED_FROM_AGENTS = 2_000_000;
/** About as many as one hand sends before all are delivered, which bounds the letters in memory. */
const LETTERS_PER_WAVE = 1 << 20;

interface Options {
  /** A node whose letters are reported. */
  watched?: number;
  lettersPerWave?: number;
}

export const bytesPerAgent = (parameters: Parameters) => (canCascade(parameters) ? 2 : 1);

/** A small crowd does without the crew. */
export const crewFor = (agents: number, crew: Crew) => (agents < SHARED_FROM_AGENTS ? SINGLE_HANDED : crew);

function waveOf({ graph, influencers }: Society, { network, spread }: Parameters, letters: number) {
  // Where degrees are most skewed, their mean is about one and a half times their median.
  const perSpeaker = 2 * graph.degreeOf(Math.floor(influencers / 2));
  const perWord = NODES_PER_WORD * 2 * network.ties * spread.relaying;
  return {
    speakers: Math.ceil(letters / perSpeaker),
    words: Math.ceil(letters / Math.max(perWord, Number.EPSILON)),
  };
}

/**
 * The states of all nodes, and the rounds that change them. In a round everyone speaks from the stance that the round
 * found. Listeners hear their messages one after another: the influencers' in the drawn order, and then relays by number.
 */
export class Crowd {
  readonly #society: Society;
  readonly #parameters: Parameters;
  readonly #hands: Hired<Hand>[];
  readonly #states: Uint8Array;
  readonly #words: number;
  /** What one hand takes on at a time. */
  readonly #wave: { speakers: number; words: number };

  constructor(
    blueprint: Blueprint,
    crew: Crew,
    { watched = -1, lettersPerWave = LETTERS_PER_WAVE }: Options = {},
  ) {
    this.#society = new Society(blueprint);
    this.#parameters = blueprint.parameters;
    this.#words = Math.ceil(blueprint.agents / NODES_PER_WORD);
    this.#wave = waveOf(this.#society, blueprint.parameters, lettersPerWave);
    const allocate = () => new SharedArrayBuffer(this.#words * NODES_PER_WORD);
    const states = allocate();
    const before = canCascade(blueprint.parameters) ? allocate() : states;
    this.#states = new Uint8Array(states);
    this.#hands = crew.hire(crowdWork, { blueprint, states, before, watched });
  }

  stateOf(node: number): number {
    return this.#states[node]!;
  }

  /** Each hand takes the next stretch, so that their results come in the order of the whole. */
  #shareOut<Result>(
    first: number,
    end: number,
    work: (hand: Hired<Hand>, first: number, end: number) => Result | Promise<Result>,
  ): Promise<Result[]> {
    const boundary = (index: number) => first + Math.floor(((end - first) * index) / this.#hands.length);
    return Promise.all(
      this.#hands.map(async (hand, index) => work(hand, boundary(index), boundary(index + 1))),
    );
  }

  async seed(): Promise<Tally> {
    const tallies = await this.#shareOut(0, this.#society.agents, (hand, first, end) =>
      hand.seed(first, end),
    );
    return tallies.reduce(addTo, emptyTally());
  }

  async round(seed: number): Promise<{ tally: Tally; overheard: Overheard[] }> {
    const hands = this.#hands;
    const tally = emptyTally();
    const overheard: Overheard[] = [];
    const inWaves = async (task: "speak" | "relay", total: number, perHand: number) => {
      for (let start = 0; start < total; start += perHand * hands.length) {
        const stop = Math.min(total, start + perHand * hands.length);
        const sent = await this.#shareOut(start, stop, (hand, first, end) => hand[task](first, end, seed));
        const tallies = await Promise.all(hands.map(async (hand, own) => hand.deliver(sent, own)));
        tallies.reduce(addTo, tally);
        for (const each of sent.flatMap((mail) => mail.overheard)) overheard.push(each);
      }
    };

    if (canCascade(this.#parameters))
      await this.#shareOut(0, this.#words, (hand, first, end) => hand.remember(first, end));
    await inWaves("speak", this.#society.speakersPerRound, this.#wave.speakers);
    if (this.#parameters.spread.relaying > 0) await inWaves("relay", this.#words, this.#wave.words);
    return { tally, overheard };
  }
}
