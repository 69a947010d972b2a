import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../errors.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { AskedCase, Batch, Mind } from "../../kernel/question.ts";
import { lexicalRelevance } from "../../kernel/self/relevance.ts";
import type { Prompt } from "../../minds/language-model.ts";
import { compose, valuesOf } from "../../minds/prompts/presentation.ts";
import { rulesMind } from "../../minds/rules-mind.ts";
import { resolveArm } from "./arms.ts";
import { withValue } from "./paths.ts";
import { smallStage } from "../planning/rehearsal.ts";
import type { Study } from "./schema.ts";
import { castSize, isCompact } from "./size.ts";
import { runUnrecorded, type Stage } from "../run/stage.ts";

/** A smaller sample holds the same first people, so a preview need not simulate a whole city. */
const ENOUGH_AGENTS = 500;
const MOST_OF_A_KIND = 4;
const MOST_INSTANTS = 600;
const MOST_DECISIONS = 30_000;

export interface PreviewedPrompt {
  /** The id of its kind. */
  question: string;
  title: string;
  time: number;
  byOutsider: boolean;
  /** Who is asked. For a kind that the chosen agent does not get, it is someone else. */
  name: string;
  /** What the variables of the question hold here. */
  values: Record<string, unknown>;
  /** One for each order of the options. */
  prompts: Prompt[];
}

async function previewOf(stage: Stage, batch: Batch, asked: AskedCase<unknown>): Promise<PreviewedPrompt> {
  const { narrator, header, cast } = stage;
  const { question, parameters, time } = batch;
  const byOutsider = asked.agent === OUTSIDER;
  const parts = { narrator, settings: header.study.mind, relevance: lexicalRelevance };
  const { context, presentations } = await compose(batch, asked, parts);
  const { instructions } = narrator.phrasing;
  return {
    question: question.id,
    title: question.title,
    time,
    byOutsider,
    name: byOutsider ? "" : cast.people.name(asked.agent),
    values: valuesOf(question, asked.features, parameters, narrator.phrasing),
    prompts: presentations.map(({ ending, lead }) => ({ instructions, context, ending, lead })),
  };
}

/** The first prompts of each kind that an agent would get. Rules make the decisions that lead up to them. */
export async function previewPrompts(study: Study, arm: string, wanted: number, catalogue: Catalogue) {
  const { agents, characters } = resolveArm(study, arm).population;
  if (wanted >= agents + characters.length)
    throw new InputError(
      "no-such-agent",
      `The agents are numbered from 0 to ${agents + characters.length - 1}.`,
    );
  // The agents of a crowd take turns at its profiles.
  if (isCompact(resolveArm(study, arm))) wanted %= castSize(resolveArm(study, arm));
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
  const ofOthers = new Map<string, PreviewedPrompt>();
  const ofKind = (id: string) => previews.filter(({ question }) => question === id);

  const watcher: Mind = {
    async answer(batch, counts) {
      const { id } = batch.question;
      for (const asked of batch.cases) {
        if (asked.agent !== OUTSIDER && asked.agent !== agent) {
          if (!ofOthers.has(id)) ofOthers.set(id, await previewOf(stage, batch, asked));
          continue;
        }
        const earlier = ofKind(id);
        if (earlier.length >= MOST_OF_A_KIND) continue;
        const preview = await previewOf(stage, batch, asked);
        const isRepeat = earlier.some(({ prompts }) => isDeepStrictEqual(prompts, preview.prompts));
        if (!(preview.byOutsider && isRepeat)) previews.push(preview);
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
  const standingIn = [...ofOthers.values()].filter(({ question }) => ofKind(question).length === 0);
  return { name: stage.cast.people.name(agent), previews: [...previews, ...standingIn] };
}
