import { z } from "zod";
import { OUTSIDER } from "../../kernel/people.ts";
import type { ChoiceQuestion, RatingQuestion, SpeechQuestion } from "../../kernel/question.ts";
import { EMOTIONS, MOST_IMPORTANT, type Impact } from "../../kernel/self/impact.ts";
import type { Memory } from "../../kernel/self/retrieval.ts";
import type { Step } from "../../kernel/system.ts";
import { hundredths, stir, withinScale } from "./emotions.ts";
import { perceived, reflected } from "./events.ts";
import { NEUTRAL, SCALE_MAX, type Parameters } from "./parameters.ts";
import type { Cognition } from "./state.ts";
import { attitudeId, EMOTION, FEELINGS, stanceInWords, titleOf } from "./variables.ts";

export const NO_WORDING = "Rules write no text.";
const CHOICES = [...EMOTIONS, "none"] as const;

const happening = z.object({
  memory: z.string().describe("The event, as the agent remembers it"),
  importance: z.number().describe("As its kind of event states"),
  stirs: z.array(z.number()).describe("The same, for each emotion"),
});
type Happening = z.output<typeof happening>;

const aboutIt = { features: happening, words: ({ memory }: Happening) => ({ memory }) };

export const howItFeels: ChoiceQuestion<Happening, Parameters> = {
  ...aboutIt,
  id: "cognition.feeling",
  title: "How does it feel?",
  form: "choice",
  prompt: "This is on your mind: {{memory}}\nHow does it make you feel?",
  options: () => [...EMOTIONS.map((emotion) => titleOf(FEELINGS[emotion])), "Nothing much"],
  ruleInWords: "Feel one of the emotions that this kind of event stirs, in proportion to how much it does.",
  rule: ({ stirs }) => [...stirs, Number(stirs.every((rise) => rise === 0))],
};

export const howMuchItMatters: RatingQuestion<Happening, Parameters> = {
  ...aboutIt,
  id: "cognition.importance",
  title: "How much does it matter?",
  form: "rating",
  prompt: "This is on your mind: {{memory}}\nHow much does it matter to you?",
  scale: () => ({ min: 1, max: MOST_IMPORTANT, minLabel: "entirely routine", maxLabel: "life-changing" }),
  ruleInWords: "Give an event the importance that its kind states.",
  rule: ({ importance }) => importance,
};

export const whatYouThink: SpeechQuestion<Happening, Parameters> = {
  ...aboutIt,
  id: "cognition.thought",
  title: "What do you think?",
  form: "speech",
  prompt: "This is on your mind: {{memory}}\nSay what you think of it, in one short sentence.",
  maxTokens: ({ talk }) => talk.lineTokens,
  ruleInWords: NO_WORDING,
  rule: () => "",
};

const argument = z.object({
  topic: z.string(),
  attitude: z.number().describe("Held so far, from 0 to 10"),
  stance: z.number().describe("What was argued"),
  warmth: z.number().describe("Toward whoever argued it, from 0 to 10"),
  anger: z.number().describe("Above the baseline, from 0 to 1"),
});

export const whereYouStand: RatingQuestion<z.output<typeof argument>, Parameters> = {
  id: "cognition.attitude",
  title: "What is your attitude now?",
  form: "rating",
  features: argument,
  prompt:
    "You have been {{own}} {{topic}}, and have just heard from someone who is {{heard}} it. Where do you stand now?",
  words: ({ topic, attitude, stance }) => ({
    topic,
    own: stanceInWords(attitude),
    heard: stanceInWords(stance),
  }),
  scale: () => ({ min: 0, max: SCALE_MAX, minLabel: "completely against", maxLabel: "completely in favour" }),
  ruleInWords:
    "Move toward a view by the rate of persuasion, more for a speaker one likes, and less when angry.",
  rule: ({ attitude, stance, warmth, anger }, { talk }) =>
    attitude + talk.persuasion * (warmth / SCALE_MAX) * (1 - anger) * (stance - attitude),
};

/** What a memory concerns, in words. Nothing, if it has no subject. */
export function subjectOf({ world }: Cognition, { event }: Memory, { about }: Impact): string | undefined {
  return about ?? (event.other === OUTSIDER ? undefined : world.people.name(event.other));
}

/** Each new memory stirs the emotions, now or once it has been judged, and brings a reflection nearer. */
export function takeIn(cognition: Cognition, agent: number, memory: Memory, impact: Impact): void {
  const { parameters, state } = cognition;
  const { type } = memory.event;
  const isOwnThinking = type === perceived.id || type === reflected.id;
  const isNotable = !isOwnThinking && impact.importance >= parameters.emotions.notableFrom;
  if (isNotable && parameters.parts.thoughts) state.notable.push({ agent, memory: memory.id });
  else stir(cognition, agent, impact.stirs);
  if (isOwnThinking) return;

  if (isNotable && parameters.parts.planning && !state.revisions.has(agent))
    state.revisions.set(agent, subjectOf(cognition, memory, impact) ?? "what happened");
  state.importanceSinceReflection[agent]! += impact.importance;
  if (
    parameters.parts.reflection &&
    state.importanceSinceReflection[agent]! >= parameters.reflection.threshold
  )
    state.reflecting.add(agent);
}

/** Adds a perception to each notable event. Where the importance or the feeling fails, there is none. */
export function* perceive(cognition: Cognition): Step {
  const { world, parameters, state } = cognition;
  const { kinds } = world.selves;
  const cases = state.notable.splice(0).flatMap(({ agent, memory: id }) => {
    const memory = world.selves.streamOf(agent)!.find(id);
    if (memory === undefined) return [];
    const impact = kinds.impact(memory.event);
    const stirs = EMOTIONS.map((emotion) => impact.stirs?.[emotion] ?? 0);
    const features = { memory: kinds.words(memory.event), importance: impact.importance, stirs };
    return [{ agent, id, features, about: subjectOf(cognition, memory, impact) ?? "what happened" }];
  });
  const importances = yield* world.rate(howMuchItMatters, parameters, cases);
  const feelings = parameters.parts.emotions ? yield* world.choose(howItFeels, parameters, cases) : undefined;
  const thoughts = yield* world.say(whatYouThink, parameters, cases);
  for (const [index, { agent, id, about }] of cases.entries()) {
    const importance = importances[index]!;
    const emotion = feelings ? CHOICES[feelings[index] ?? -1] : "none";
    if (importance === null || emotion === undefined) continue;
    world.record(perceived, agent, OUTSIDER, {
      memory: id,
      about,
      importance,
      emotion,
      text: thoughts[index] ?? "",
    });
  }
}

/** An agent who heard several arguments weighs them one after another. */
export function* weighArguments(cognition: Cognition): Step {
  const { world, parameters, state, impressions } = cognition;
  while (state.arguments.length > 0) {
    const queues = [...Map.groupBy(state.arguments, ({ agent }) => agent).values()];
    state.arguments = queues.flatMap((queue) => queue.slice(1));
    const cases = queues.map(([first]) => {
      const { agent, topic, stance, from } = first!;
      const features = {
        topic: parameters.topics.find(({ id }) => id === topic)!.text,
        attitude: world.level(attitudeId(topic), agent)!,
        stance,
        warmth: from === OUTSIDER ? NEUTRAL : impressions.warmthOrNeutral(agent, from),
        anger: world.excess(EMOTION.anger, agent),
      };
      return { agent, topic, features };
    });
    const attitudes = yield* world.rate(whereYouStand, parameters, cases);
    for (const [index, { agent, topic, features }] of cases.entries()) {
      const attitude = hundredths(withinScale(attitudes[index] ?? features.attitude));
      if (attitude !== features.attitude) world.track(attitudeId(topic), agent, attitude);
    }
  }
}
