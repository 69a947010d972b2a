import { DAY } from "../../kernel/calendar.ts";
import type { Metric } from "../../kernel/metric.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { total } from "../../kernel/shares.ts";
import type { Scope, Step } from "../../kernel/system.ts";
import { adopted, ownership } from "./events.ts";
import type { Parameters } from "./parameters.ts";
import { ADOPT, adoptOrWait } from "./questions.ts";

export interface State {
  /** By agent, 1 or 0. */
  hasAdopted: Uint8Array;
}

export type Adoption = Scope<Parameters, State>;

export const share: Metric = {
  id: "adoption.share",
  title: "Adopters",
  description: "Share of agents who have adopted.",
  unit: "share",
};

export function adopt({ world, parameters, state }: Adoption, agent: number, wasGift: boolean): void {
  if (state.hasAdopted[agent]) return;
  state.hasAdopted[agent] = 1;
  world.record(adopted, agent, OUTSIDER, { innovation: parameters.innovation, wasGift });
  world.track(ownership, agent, 1);
}

function measureAndWait({ world, parameters, state, queue }: Adoption, nextStep: number): void {
  world.measure(share, total(state.hasAdopted) / world.people.size);
  queue(world.now + parameters.stepDays * DAY, "step", nextStep);
}

export function start(scope: Adoption): void {
  for (const agent of scope.world.people.members.keys()) scope.world.track(ownership, agent, 0);
  measureAndWait(scope, 0);
}

export function* step(scope: Adoption, index: number): Step {
  const { world, parameters, state } = scope;
  const caseOf = (agent: number) => {
    const contacts = world.network.contactsOf(agent);
    const adopters = contacts.filter((contact) => state.hasAdopted[contact]);
    return { agent, features: { contacts: contacts.length, adopters: adopters.length } };
  };
  for (const group of world.turns("adoption.turns", index)) {
    const undecided = group.filter((agent) => !state.hasAdopted[agent]);
    const choices = yield* world.choose(adoptOrWait, parameters, undecided.map(caseOf));
    for (const [place, agent] of undecided.entries())
      if (choices[place] === ADOPT) adopt(scope, agent, false);
  }
  measureAndWait(scope, index + 1);
}
