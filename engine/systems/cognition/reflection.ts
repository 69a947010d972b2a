import { z } from "zod";
import { OUTSIDER } from "../../kernel/people.ts";
import type { ChoiceQuestion, RatingQuestion, SpeechQuestion } from "../../kernel/question.ts";
import { valenceOf } from "../../kernel/self/impact.ts";
import type { Memory } from "../../kernel/self/retrieval.ts";
import type { Step } from "../../kernel/system.ts";
import { hundredths, liking } from "./emotions.ts";
import { reflected } from "./events.ts";
import { NEUTRAL, SCALE_MAX, type Parameters } from "./parameters.ts";
import type { Cognition } from "./state.ts";
import { NO_WORDING, subjectOf } from "./thoughts.ts";
import { titleOf, warmthInWords } from "./variables.ts";

const SUBJECTS_OFFERED = 5;
/** A subject that was not asked about gets an insight if this much of the evidence concerns it. */
const EVIDENCE_FOR_AN_ASIDE = 2;
const VERDICTS_KEPT = 20;

interface Subject {
  about: string;
  /** `OUTSIDER`, unless it is a person. */
  other: number;
  memories: Memory[];
}

const preoccupations = z.object({
  subjects: z.array(
    z.object({ about: z.string(), weight: z.number().describe("The summed importance of its memories") }),
  ),
});

export const whatToPonder: ChoiceQuestion<z.output<typeof preoccupations>, Parameters> = {
  id: "cognition.ponder",
  title: "What do you keep thinking about?",
  form: "choice",
  features: preoccupations,
  prompt: "You think back over recent days. What do you most want to make sense of?",
  words: () => ({}),
  options: ({ subjects }) => subjects.map(({ about }) => titleOf(about)),
  ruleInWords:
    "Ponder a person, place or event in proportion to the summed importance of its recent memories.",
  rule: ({ subjects }) => subjects.map(({ weight }) => weight),
};

const grounds = z.object({
  about: z.string(),
  evidence: z.array(z.string()),
  before: z.number().describe("How the agent felt about it so far, from 0 to 10"),
  usual: z.number().describe("How they would feel about it with no experience"),
  valence: z.number().describe("The mean of what the evidence stirred, with unpleasant emotions below 0"),
});
const EVIDENCE = "You think back:\n{{evidence}}\n";
const listed = (evidence: string[]) => evidence.map((line) => `- ${line}`).join("\n");

export const whatItComesTo: RatingQuestion<z.output<typeof grounds>, Parameters> = {
  id: "cognition.verdict",
  title: "What does it come to?",
  form: "rating",
  features: grounds,
  prompt: `${EVIDENCE}All in all, how do you feel about {{about}}?`,
  words: ({ about, evidence }) => ({ about, evidence: listed(evidence) }),
  scale: () => ({ min: 0, max: SCALE_MAX, minLabel: "very bad", maxLabel: "very good" }),
  ruleInWords: "Move toward the feeling that the evidence suggests, by the mean of what it stirred.",
  rule: (features) => liking(features, features.valence),
};

const conclusion = grounds.extend({ verdict: z.number() });

export const putItInWords: SpeechQuestion<z.output<typeof conclusion>, Parameters> = {
  id: "cognition.insight",
  title: "What have you realised?",
  form: "speech",
  features: conclusion,
  prompt: `${EVIDENCE}You find that you {{verdict}} {{about}}. Say what you have realised, in one short sentence.`,
  words: ({ about, evidence, verdict }) => ({
    about,
    evidence: listed(evidence),
    verdict: warmthInWords(verdict),
  }),
  maxTokens: ({ talk }) => talk.lineTokens,
  ruleInWords: NO_WORDING,
  rule: () => "",
};

const weightOf = ({ memories }: Subject) => memories.reduce((sum, { importance }) => sum + importance, 0);

/** The weightiest first. */
function subjectsOf(cognition: Cognition, memories: readonly Memory[]): Subject[] {
  const subjects = new Map<string | number, Subject>();
  for (const memory of memories) {
    const impact = cognition.world.selves.kinds.impact(memory.event);
    const about = subjectOf(cognition, memory, impact);
    if (about === undefined) continue;
    const other = impact.about === undefined ? memory.event.other : OUTSIDER;
    // Two people may share a name.
    const key = other === OUTSIDER ? about : other;
    if (!subjects.has(key)) subjects.set(key, { about, other, memories: [] });
    subjects.get(key)!.memories.push(memory);
  }
  return [...subjects.values()].sort((a, b) => weightOf(b) - weightOf(a));
}

/** For each agent, the subjects that they ask themselves about. */
function* chooseSubjects(cognition: Cognition, agents: number[]): Step<Subject[][]> {
  const { world, parameters } = cognition;
  const { window, questions } = parameters.reflection;
  const waiting = agents.map((agent) =>
    subjectsOf(cognition, world.selves.streamOf(agent)!.memories.slice(-window)),
  );
  const chosen = agents.map((): Subject[] => []);
  for (let asked = 0; asked < questions; asked++) {
    const cases = agents.map((agent, index) => {
      const options = waiting[index]!.slice(0, SUBJECTS_OFFERED);
      const subjects = options.map((subject) => ({ about: subject.about, weight: weightOf(subject) }));
      return { agent, options, features: { subjects } };
    });
    for (const [index, subject] of (yield* world.chooseAmong(whatToPonder, parameters, cases)).entries()) {
      if (subject === undefined) continue;
      chosen[index]!.push(subject);
      waiting[index] = waiting[index]!.filter((other) => other !== subject);
    }
  }
  return chosen;
}

/** Retrieves evidence for each question. An insight cites those of the retrieved memories that concern its subject. */
function* gatherEvidence(cognition: Cognition, agent: number, asked: Subject[]) {
  const { evidence, insights } = cognition.parameters.reflection;
  const retrievals = yield* cognition.world.recall(
    agent,
    asked.map(({ about }) => about),
  );
  const isSame = (a: Subject) => (b: Subject) => a.about === b.about && a.other === b.other;
  const answers: (Subject & { question: string })[] = [];
  const asides: typeof answers = [];
  for (const [index, subject] of asked.entries()) {
    const found = subjectsOf(
      cognition,
      retrievals[index]!.slice(0, evidence).map(({ memory }) => memory),
    );
    for (const each of found) {
      if (isSame(subject)(each)) answers.push({ ...each, question: `What do I make of ${subject.about}?` });
      else if (each.memories.length >= EVIDENCE_FOR_AN_ASIDE && ![...asked, ...asides].some(isSame(each)))
        asides.push({ ...each, question: `What else does ${subject.about} bring to mind?` });
    }
  }
  return [...answers, ...asides].slice(0, insights);
}

/** How the agent's insights have left them feeling about a subject that is no person, from 0 to 10. */
export function verdictOn({ state }: Cognition, agent: number, about: string): number {
  return state.verdicts.get(agent)?.get(about) ?? NEUTRAL;
}

function conclude(
  { state, impressions }: Cognition,
  agent: number,
  { about, other }: Subject,
  verdict: number,
): void {
  state.totals.insights += 1;
  if (other !== OUTSIDER) {
    if (impressions.warmth(agent, other) !== undefined)
      impressions.set(agent, other, verdict, { hasTalked: false });
    return;
  }
  const others = [...(state.verdicts.get(agent) ?? [])].filter(([subject]) => subject !== about);
  state.verdicts.set(agent, new Map([...others, [about, verdict] as const].slice(-VERDICTS_KEPT)));
}

export function* reflect(cognition: Cognition): Step {
  const { world, parameters, state, impressions } = cognition;
  const { kinds } = world.selves;
  const agents = [...state.reflecting];
  state.reflecting.clear();
  const subjects = yield* chooseSubjects(cognition, agents);

  const cases = [];
  for (const [index, agent] of agents.entries()) {
    state.importanceSinceReflection[agent] = 0;
    if (subjects[index]!.length === 0) continue;
    for (const subject of yield* gatherEvidence(cognition, agent, subjects[index]!)) {
      const { about, other, memories } = subject;
      const features = {
        about,
        evidence: memories.map(({ event }) => kinds.words(event)),
        before:
          other === OUTSIDER ? verdictOn(cognition, agent, about) : impressions.warmthOrNeutral(agent, other),
        usual: (other === OUTSIDER ? undefined : impressions.usualWarmth(agent, other)) ?? NEUTRAL,
        valence:
          memories.reduce((sum, { event }) => sum + valenceOf(kinds.impact(event).stirs), 0) /
          memories.length,
      };
      cases.push({ agent, subject, features });
    }
  }
  const verdicts = yield* world.rate(whatItComesTo, parameters, cases);
  const concluded = cases.flatMap((each, index) => {
    const verdict = verdicts[index]!;
    return verdict === null
      ? []
      : [{ ...each, features: { ...each.features, verdict: hundredths(verdict) } }];
  });
  const texts = yield* world.say(putItInWords, parameters, concluded);
  for (const [
    index,
    {
      agent,
      subject,
      features: { verdict },
    },
  ] of concluded.entries()) {
    const { question, about, other, memories } = subject;
    conclude(cognition, agent, subject, verdict);
    const drawsOn = memories.map(({ id }) => id);
    world.record(reflected, agent, other, { question, about, verdict, text: texts[index] ?? "", drawsOn });
  }
}
