import { z } from "zod";
import { agentDetail, agentPage, decisionPage } from "../analysis/agents.ts";
import { memoryPage } from "../analysis/cognition/memories.ts";
import { planOf, relationsOf } from "../analysis/cognition/relations.ts";
import { spreadOf } from "../analysis/cognition/spread.ts";
import { ofAnyRun, ofRun, page, search, wholeNumber } from "./handler.ts";

/** More than a tree can show. The export has them all. */
const MOST_HEARERS = 300;

const time = wholeNumber.optional();
const agentMoment = { agent: wholeNumber, time };

export const agentHandlers = {
  agents: ofAnyRun(
    {
      time,
      search,
      sortBy: z.enum(["agent", "name", "first", "current", "change"]),
      descending: z.boolean(),
      ...page,
    },
    agentPage,
  ),

  agent: ofAnyRun(agentMoment, (run, input) => agentDetail(run, input.agent, input.time)),

  decisions: ofRun({ ...agentMoment, ...page }, (run, input) =>
    decisionPage(run, input.agent, input.time, input.offset, input.limit),
  ),

  memories: ofRun(
    { ...agentMoment, ...page, search, only: z.enum(["all", "perceptions", "insights"]) },
    memoryPage,
  ),

  plan: ofRun(agentMoment, (run, input) => planOf(run, input.agent, input.time)),

  relations: ofRun(agentMoment, (run, input) => relationsOf(run, input.agent, input.time)),

  /** For each fact, those whom it reached first. Whoever told someone comes before them. */
  spread: ofRun({}, (run) => {
    const { people } = run.stage.cast;
    const facts = Array.from(
      Map.groupBy(spreadOf(run.view), ({ fact }) => fact),
      ([fact, all]) => ({
        fact,
        title: all[0]!.title,
        reached: all.length,
        hearers: all.slice(0, MOST_HEARERS).map((hearer) => ({
          ...hearer,
          name: people.name(hearer.agent),
          companions: hearer.companions.map((other) => people.name(other)),
        })),
      }),
    );
    return { agents: people.size, latestTime: run.latestTime, facts };
  }),
};
