import { OUTSIDER } from "../../../kernel/people.ts";
import type { Step } from "../../../kernel/system.ts";
import { intended, refined } from "../events.ts";
import { NEUTRAL } from "../parameters.ts";
import { type Cognition } from "../state.ts";
import { BLOCKS, purposeOf, spanOf, today } from "./blocks.ts";
import { whereOrWithWhom } from "./questions.ts";
import { friendsOf, hauntsOf } from "./appraisals.ts";

/** As a block begins, the agent settles where or with whom to spend it, and the city hears of the intention. */
export function* refine(cognition: Cognition): Step {
  const { world, parameters, state } = cognition;
  const day = today(cognition);
  const block = BLOCKS.findIndex(
    (_, each) => spanOf(day, each)[0] <= world.now && world.now < spanOf(day, each)[1],
  );
  if (block < 0) return;
  const [starts, until] = spanOf(day, block);
  const cases = [];
  for (let agent = 0; agent < world.people.size; agent++) {
    if (state.plannedDay[agent] !== day || state.blockInHand[agent] === day * BLOCKS.length + block) continue;
    state.blockInHand[agent] = day * BLOCKS.length + block;
    const pursuit = purposeOf(cognition, agent, block);
    if (pursuit === "open" || pursuit === "duty") continue;
    const isVisit = pursuit === "meet";
    const options: { name: string; liking: number; site?: number; friend?: number }[] = isVisit
      ? friendsOf(cognition, agent)
      : pursuit === "outing"
        ? [...hauntsOf(cognition, agent), { name: "Somewhere new", liking: NEUTRAL }]
        : [];
    cases.push({
      agent,
      pursuit,
      options,
      features: { isVisit, choices: options.map(({ name, liking }) => ({ name, liking })) },
    });
  }
  const chosen = yield* world.chooseAmong(whereOrWithWhom, parameters, cases);
  for (const [index, { agent, pursuit }] of cases.entries()) {
    const { name, site, friend } = chosen[index] ?? {};
    if (friend !== undefined) world.record(refined, agent, friend, { starts, detail: `call on ${name}` });
    if (site !== undefined) world.record(refined, agent, OUTSIDER, { starts, detail: `go to ${name}` });
    world.signal(intended, agent, { pursuit, until, site, friend });
  }
}
