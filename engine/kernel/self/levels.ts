import type { Fading, Variable } from "../system.ts";

/** A variable, with the parameters of its system. */
export interface BoundVariable {
  variable: Variable;
  parameters: unknown;
}

interface Track extends BoundVariable {
  values: Float64Array;
  /** Only where the value fades. */
  fading: (Fading & { times: Float64Array }) | undefined;
}

export function faded(value: number, seconds: number, { rest, halfLifeSeconds }: Fading): number {
  return rest + (value - rest) * 0.5 ** (seconds / halfLifeSeconds);
}

/** Every agent's present value of every variable, which any system may read. */
export class Levels {
  readonly variables: readonly BoundVariable[];
  readonly #tracks = new Map<string, Track>();

  constructor(agents: number, variables: BoundVariable[]) {
    this.variables = variables;
    for (const { variable, parameters } of variables) {
      const fades = variable.fades?.(parameters);
      const fading = fades && { ...fades, times: new Float64Array(agents) };
      this.#tracks.set(variable.id, {
        variable,
        parameters,
        fading,
        values: new Float64Array(agents).fill(NaN),
      });
    }
  }

  has(id: string): boolean {
    return this.#tracks.has(id);
  }

  set(id: string, agent: number, time: number, value: number): void {
    const track = this.#tracks.get(id);
    if (track === undefined) throw new RangeError(`${id} is not a declared variable`);
    track.values[agent] = value;
    if (track.fading) track.fading.times[agent] = time;
  }

  /** Nothing, if the variable's system is off or has not set it yet. */
  at(id: string, agent: number, now: number): number | undefined {
    const track = this.#tracks.get(id);
    const value = track?.values[agent] ?? NaN;
    if (Number.isNaN(value)) return undefined;
    const { fading } = track!;
    return fading && value !== fading.rest ? faded(value, now - fading.times[agent]!, fading) : value;
  }

  /** How far a fading variable is above its rest, from 0 to 1 at the top of its range. It is 0 where there is none. */
  excess(id: string, agent: number, now: number): number {
    const track = this.#tracks.get(id);
    if (track?.fading === undefined) return 0;
    const { rest } = track.fading;
    const value = this.at(id, agent, now) ?? rest;
    return value > rest ? (value - rest) / (track.variable.range![1] - rest) : 0;
  }
}
