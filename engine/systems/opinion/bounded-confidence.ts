import type { Rule } from "./parameters.ts";
import { SCALE_MAX } from "./scale.ts";

const onScale = (view: number) => Math.min(SCALE_MAX, Math.max(0, view));

function repulsion(gap: number, rule: Rule): number {
  return Math.abs(gap) > rule.repulsionBeyond ? -rule.repulsionRate * gap : 0;
}

/** Deffuant, Neau, Amblard and Weisbuch (2000), with only the listener moving. */
function pairwise(own: number, heard: readonly number[], bound: number, rule: Rule): number {
  let view = own;
  for (const other of heard) {
    const gap = other - view;
    view = onScale(view + (Math.abs(gap) <= bound ? rule.rate * gap : repulsion(gap, rule)));
  }
  return view;
}

/** Hegselmann and Krause (2002). Repulsion adds the mean push of all that was heard. */
function average(own: number, heard: readonly number[], bound: number, rule: Rule): number {
  let credible = 1;
  let pull = 0;
  let push = 0;
  for (const other of heard) {
    const gap = other - own;
    if (Math.abs(gap) <= bound) {
      credible += 1;
      pull += gap;
    } else {
      push += repulsion(gap, rule) / heard.length;
    }
  }
  return onScale(own + pull / credible + push);
}

/** An agent's view after hearing others. `openness`, from −1 to 1, places their bound in its spread, and `anger`, from 0 to 1, narrows it. */
export function reconsider(
  own: number,
  heard: readonly number[],
  openness: number,
  rule: Rule,
  anger = 0,
): number {
  const bound = (rule.bound + openness * rule.boundSpread) * (1 - anger);
  return (rule.update === "pairwise" ? pairwise : average)(own, heard, bound, rule);
}
