import { HOUR } from "../../kernel/calendar.ts";
import { EMOTIONS, type Emotion } from "../../kernel/self/impact.ts";
import type { Variable } from "../../kernel/system.ts";
import { NEUTRAL, SCALE_MAX, type Parameters } from "./parameters.ts";

export const FEELINGS: Record<Emotion, string> = {
  sadness: "sad",
  joy: "happy",
  fear: "afraid",
  disgust: "disgusted",
  anger: "angry",
  surprise: "surprised",
};
/** Points above the baseline at which an emotion earns each word. */
const DEGREES = [
  [6, "very "],
  [3, ""],
  [1, "a little "],
] as const;

export const titleOf = (word: string) => word[0]!.toUpperCase() + word.slice(1);

const emotionVariable = (emotion: Emotion): Variable<Parameters> => ({
  id: `cognition.${emotion}`,
  title: titleOf(emotion),
  description: `The agent's ${emotion}, from 0 to 10, recorded when it is stirred. Between records it fades toward the baseline.`,
  unit: "points",
  range: [0, SCALE_MAX],
  partOf: "Emotions",
  isAlwaysInMind: true,
  fades: ({ emotions }) => ({ rest: emotions.baseline, halfLifeSeconds: emotions.halfLifeHours * HOUR }),
  words(value, { emotions }) {
    const degree = DEGREES.find(([from]) => value - emotions.baseline >= from)?.[1];
    return degree === undefined ? "" : `You feel ${degree}${FEELINGS[emotion]}.`;
  },
});

export const EMOTION = Object.fromEntries(EMOTIONS.map((each) => [each, emotionVariable(each)])) as Record<
  Emotion,
  Variable<Parameters>
>;

/** In words and never as a number, since a scale is also asked in reverse. `words` run from low to high. */
function onScale(value: number, words: readonly string[]): string {
  return words[Math.min(words.length - 1, Math.floor((value / SCALE_MAX) * words.length))]!;
}

export const stanceInWords = (stance: number) =>
  onScale(stance, ["strongly against", "against", "undecided on", "in favour of", "strongly in favour of"]);

export const warmthInWords = (warmth: number = NEUTRAL) =>
  onScale(warmth, ["strongly dislike", "dislike", "feel neutral about", "like", "are fond of"]);

export const attitudeId = (topic: string) => ({ id: `cognition.attitude.${topic}` });

export function variables({ parts, topics }: Parameters): Variable<Parameters>[] {
  const attitudes = topics.map(({ id, text }): Variable<Parameters> => ({
    ...attitudeId(id),
    title: `Attitude to ${text}`,
    description: `The agent's attitude to ${text}, from 0 (against) to 10 (for).`,
    unit: "points",
    range: [0, SCALE_MAX],
    words: (value) => `You are ${stanceInWords(value)} ${text}.`,
  }));
  return [...(parts.emotions ? Object.values(EMOTION) : []), ...attitudes];
}
