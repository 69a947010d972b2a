import { isDeepStrictEqual } from "node:util";
import wording from "../../assets/prompts/en.json" with { type: "json" };
import { InputError } from "../errors.ts";
import type { Catalogue } from "../inputs/catalogue.ts";
import { OUTSIDER } from "../kernel/people.ts";
import type { Mind } from "../kernel/question.ts";
import { lexicalRelevance } from "../kernel/self/relevance.ts";
import type { Prompt } from "../minds/language-model.ts";
import { compose } from "../minds/presentation.ts";
import { rulesMind } from "../minds/rules-mind.ts";
import { resolveArm } from "./arms.ts";
import { withValue } from "./paths.ts";
import { smallStage } from "./rehearsal.ts";
import type { Study } from "./schema.ts";
import { runUnrecorded } from "./stage.ts";

/** A smaller sample holds the same first people, so a preview need not simulate a whole city. */
const ENOUGH_AGENTS = 500;
const MOST_OF_A_KIND = 4;
const MOST_INSTANTS = 600;
const MOST_DECISIONS = 30_000;

export interface PreviewedPrompt {
  title: string;
  time: number;
  byOutsider: boolean;
  /** One for each order of the options. */
  prompts: Prompt[];
}

/** The first prompts of each kind that an agent would get. Rules make the decisions that lead up to them. */
export async function previewPrompts(study: Study, arm: string, wanted: number, catalogue: Catalogue) {
  const { agents, characters } = resolveArm(study, arm).population;
  if (wanted >= agents + characters.length)
    throw new InputError(
      "no-such-agent",
      `The agents are numbered from 0 to ${agents + characters.length - 1}.`,
    );
  const small = smallStage(study, arm, Math.min(agents, ENOUGH_AGENTS), catalogue);
  // A person from further on in a large population takes the first place in the small one.
  const isInSmall = wanted < ENOUGH_AGENTS || wanted >= agents;
  const agent = !isInSmall ? 0 : wanted < agents ? wanted : Math.min(agents, ENOUGH_AGENTS) + wanted - agents;
  const stage = isInSmall
    ? small
    : small.withFirstAgent(
        smallStage(withValue(study, "network.contacts", 0), arm, wanted + 1, catalogue).cast.people.members[
          wanted
        ]!,
      );
  const previews: PreviewedPrompt[] = [];

  const watcher: Mind = {
    async answer(batch, counts) {
      const { question, time } = batch;
      for (const asked of batch.cases) {
        const byOutsider = asked.agent === OUTSIDER;
        if (!byOutsider && asked.agent !== agent) continue;
        const earlier = previews.filter(({ title }) => title === question.title);
        if (earlier.length >= MOST_OF_A_KIND) continue;
        const parts = {
          narrator: stage.narrator,
          settings: stage.header.study.mind,
          relevance: lexicalRelevance,
        };
        const { context, presentations } = await compose(batch, asked, parts);
        const prompts = presentations.map(({ ending, lead }) => ({
          instructions: wording.instructions,
          context,
          ending,
          lead,
        }));
        if (byOutsider && earlier.some((each) => isDeepStrictEqual(each.prompts, prompts))) continue;
        previews.push({ title: question.title, time, byOutsider, prompts });
      }
      return rulesMind.answer(batch, counts);
    },
  };
  let instants = 0;
  const simulation = stage.simulate(watcher);
  await runUnrecorded(
    simulation,
    () => instants++ >= MOST_INSTANTS || simulation.decisions.rules >= MOST_DECISIONS,
  );
  return { name: stage.cast.people.name(agent), previews };
}
