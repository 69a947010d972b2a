export const TIE_KINDS = ["family", "friend", "colleague", "follower"] as const;
export type TieKind = (typeof TIE_KINDS)[number];
export const STRONGEST = 100;

const HUNDREDTHS = 100;
const PACKED_WIDTH = 4;

export interface Tie {
  /** A follower tie runs one way: `a` follows `b`. In the other kinds `a` is the lower number. */
  readonly a: number;
  readonly b: number;
  readonly kind: TieKind;
  /** From 0 to 100, in steps of a hundredth. */
  readonly strength: number;
}

export interface SavedNetwork {
  ties: Int32Array;
  barred: Map<number, number[]>;
}

interface FlatNetwork {
  /** The two ends of each tie in turn. */
  ends: Int32Array;
  /** Each agent's sources in turn, and where those of each begin. */
  sources: Int32Array;
  starts: Int32Array;
}

const rounded = (strength: number) => Math.round(strength * HUNDREDTHS) / HUNDREDTHS;

export const isMutual = ({ kind }: Pick<Tie, "kind">) => kind !== "follower";

/** Who is tied to whom. It is part of the layer of people, so a change by one system holds for all. */
export class Network {
  readonly size: number;
  readonly #ties = new Set<Tie>();
  /** By agent: those whom they hear from, and in the same order the ties to them. */
  readonly #sources: number[][];
  readonly #tiesToSources: Tie[][];
  readonly #contacts: (number[] | undefined)[];
  /** By agent, those from whom they have been cut off. */
  #barred = new Map<number, number[]>();
  #flat: FlatNetwork | undefined;
  #hasChanged = false;

  constructor(size: number, ties: Iterable<Tie> = []) {
    this.size = size;
    this.#sources = Array.from({ length: size }, () => []);
    this.#tiesToSources = Array.from({ length: size }, () => []);
    this.#contacts = Array.from({ length: size });
    for (const tie of ties) this.add(tie);
    this.#hasChanged = false;
  }

  static restore(size: number, { ties, barred }: SavedNetwork): Network {
    const network = new Network(size);
    for (let at = 0; at < ties.length; at += PACKED_WIDTH) {
      const [kind, strength] = [TIE_KINDS[ties[at + 2]!]!, ties[at + 3]! / HUNDREDTHS];
      network.add({ a: ties[at]!, b: ties[at + 1]!, kind, strength });
    }
    network.#barred = barred;
    network.#hasChanged = true;
    return network;
  }

  /** Nothing, while it is as it began. */
  save(): SavedNetwork | undefined {
    if (!this.#hasChanged) return undefined;
    const ties = new Int32Array(PACKED_WIDTH * this.#ties.size);
    let at = 0;
    for (const { a, b, kind, strength } of this.#ties) {
      ties[at++] = a;
      ties[at++] = b;
      ties[at++] = TIE_KINDS.indexOf(kind);
      ties[at++] = Math.round(strength * HUNDREDTHS);
    }
    return { ties, barred: this.#barred };
  }

  get ties(): ReadonlySet<Tie> {
    return this.#ties;
  }

  /** For going through everyone quickly. It is good until a tie is added or removed. */
  get flat(): FlatNetwork {
    if (this.#flat !== undefined) return this.#flat;
    const ends = new Int32Array(2 * this.#ties.size);
    let at = 0;
    for (const { a, b } of this.#ties) {
      ends[at++] = a;
      ends[at++] = b;
    }
    const starts = new Int32Array(this.size + 1);
    this.#sources.forEach(({ length }, agent) => (starts[agent + 1] = starts[agent]! + length));
    const sources = new Int32Array(starts[this.size]!);
    this.#sources.forEach((ofAgent, agent) => sources.set(ofAgent, starts[agent]));
    return (this.#flat = { ends, sources, starts });
  }

  /** Family, friends and colleagues. */
  contactsOf(agent: number): readonly number[] {
    const ties = this.#tiesToSources[agent]!;
    return (this.#contacts[agent] ??= this.#sources[agent]!.filter((_, index) => isMutual(ties[index]!)));
  }

  /** Contacts, and those whom the agent follows. */
  sourcesOf(agent: number): readonly number[] {
    return this.#sources[agent]!;
  }

  /** The tie by which the agent hears from the other. */
  tieOf(agent: number, other: number): Tie | undefined {
    const index = this.#sources[agent]!.indexOf(other);
    return index < 0 ? undefined : this.#tiesToSources[agent]![index];
  }

  /** The two must not have such a tie yet. */
  add({ a, b, kind, strength }: Tie): void {
    const tie = { a, b, kind, strength: rounded(strength) };
    this.#ties.add(tie);
    this.#flat = undefined;
    this.#attach(a, b, tie);
    if (isMutual(tie)) this.#attach(b, a, tie);
    this.#hasChanged = true;
  }

  remove(tie: Tie): void {
    this.#ties.delete(tie);
    this.#flat = undefined;
    this.#detach(tie.a, tie.b);
    if (isMutual(tie)) this.#detach(tie.b, tie.a);
    this.#hasChanged = true;
  }

  setStrength(tie: Tie, strength: number): void {
    (tie as { strength: number }).strength = rounded(strength);
    this.#hasChanged = true;
  }

  /** Removes every tie between the two, for good. */
  cut(a: number, b: number): void {
    for (const tie of new Set([this.tieOf(a, b), this.tieOf(b, a)])) if (tie) this.remove(tie);
    this.#barred.set(a, [...(this.#barred.get(a) ?? []), b]).set(b, [...(this.#barred.get(b) ?? []), a]);
    this.#hasChanged = true;
  }

  isCut(a: number, b: number): boolean {
    return this.#barred.get(a)?.includes(b) ?? false;
  }

  #attach(agent: number, source: number, tie: Tie): void {
    this.#sources[agent]!.push(source);
    this.#tiesToSources[agent]!.push(tie);
    this.#contacts[agent] = undefined;
  }

  #detach(agent: number, source: number): void {
    const index = this.#sources[agent]!.indexOf(source);
    this.#sources[agent]!.splice(index, 1);
    this.#tiesToSources[agent]!.splice(index, 1);
    this.#contacts[agent] = undefined;
  }
}
