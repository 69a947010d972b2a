import { DAY } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { SEED_RANGE } from "../../kernel/random.ts";
import type { InReport, Outline, Scope, Step, System } from "../../kernel/system.ts";
import { askTransitions } from "./asking.ts";
import type { Played } from "./biography.ts";
import { bytesPerAgent, crewFor, Crowd, SHARED_FROM_AGENTS } from "./crowd.ts";
import { spokeOut, stood, wasTold } from "./events.ts";
import { measureCrowd, METRICS } from "./metrics.ts";
import { parameters, type Parameters } from "./parameters.ts";
import { nextStance } from "./questions.ts";
import { standingsOf } from "./standing.ts";
import { addTo, emptyTally, type Tally } from "./tally.ts";
import translations from "./translations.json" with { type: "json" };

const MOST_ROUNDS = 10_000;

/** The nodes' own states are left out. They follow from this, and a run that resumes plays its rounds again. */
export interface State extends Played {
  tally: Tally;
}

type Context = Scope<Parameters, State> & { crowd?: Crowd };

async function assemble(context: Context): Promise<Tally> {
  const { blueprint, roundSeeds } = context.state;
  const crowd = (context.crowd = new Crowd(blueprint, crewFor(blueprint.agents, context.world.crew)));
  const seeded = await crowd.seed();
  for (const seed of roundSeeds) await crowd.round(seed);
  return seeded;
}

function measureAndWait({ world, state, queue }: Context): void {
  measureCrowd(world, state.tally, state.blueprint.standings.kinds);
  queue(world.now + DAY, "round");
}

function* start(context: Context): Step {
  const { world, state } = context;
  state.blueprint.transitions = yield* askTransitions(world, context.parameters, state.blueprint.standings);
  state.tally = (yield assemble(context)) as Tally;
  measureAndWait(context);
}

function* round(context: Context): Step {
  const { world, state } = context;
  if (context.crowd === undefined) yield assemble(context);
  const seed = world.random("crowd.round", OUTSIDER).below(SEED_RANGE);
  const { tally } = (yield context.crowd!.round(seed)) as { tally: Tally };
  state.roundSeeds.push(seed);
  addTo(state.tally, tally);
  measureAndWait(context);
}

function* problems({ seeding }: Parameters, { endTime }: Outline) {
  if (seeding.agreeing + seeding.disagreeing > 1)
    yield {
      path: "systems.crowd.seeding.disagreeing",
      message: "must be at most 1, with the share who agree",
    };
  if (endTime < DAY || endTime > MOST_ROUNDS * DAY)
    yield { path: "durationDays", message: "must be from 1 to 10,000, since a crowd plays one round a day" };
}

function* warnings(own: Parameters) {
  const defaults = parameters.parse({});
  if (own.framing === "negative" && own.statement !== defaults.statement && own.denial === defaults.denial)
    yield "The crowd's topic has changed and its denial has not, so negative framing asks about something else.";
}

const IN_REPORT: InReport = {
  schedule:
    "In each round, all who speak do so from the stance that the round found, and a listener weighs their messages one after another.",
  exposure: { text: "The network is drawn anew for each replicate.", paths: ["network", "spread"] },
  agentState: "a stance",
  learning: "Experience acts through an agent's stance alone.",
  collectives: "Agents are influencers or listeners, and form no other group.",
  observation: "No agent's history is stored, but that of any can be worked out again.",
};

export const crowd: System<Parameters, State, Context> = {
  id: "crowd",
  compact: {
    profiles: ({ profiles }) => profiles,
    bytesPerAgent,
    sharedFromAgents: SHARED_FROM_AGENTS,
  },
  ignoresSchedule: true,
  otherExposure: ({ spread }) => ({ "spread.influencersListen": !spread.influencersListen }),
  inPrompts: ({ statement, framing, denial, education, income }) => ({
    statement,
    framing,
    denial,
    education,
    income,
  }),
  parameters,
  questions: [nextStance],
  translations,
  events: [stood, wasTold, spokeOut],
  metrics: METRICS,
  variables: () => [],
  initialState: (world, own) => ({
    blueprint: {
      agents: world.headcount,
      seed: world.trait("crowd", OUTSIDER).below(SEED_RANGE),
      parameters: own,
      standings: standingsOf(world.people, own),
      transitions: new Uint16Array(),
    },
    roundSeeds: [],
    tally: emptyTally(),
  }),
  actions: { start, round },
  interventions: {},
  problems,
  warnings,
  inReport: () => IN_REPORT,
};
