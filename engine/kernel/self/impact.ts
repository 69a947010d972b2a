export const EMOTIONS = ["sadness", "joy", "fear", "disgust", "anger", "surprise"] as const;
export type Emotion = (typeof EMOTIONS)[number];

/** The points by which each emotion rises, on its scale from 0 to 10. */
export type Stirs = Partial<Record<Emotion, number>>;

export const MOST_IMPORTANT = 10;

/** What a remembered event means to the agent. It must follow from the event alone, so that memory can be rebuilt. */
export interface Impact {
  /** From 1 for a routine to 10 for what changes a life. */
  importance: number;
  stirs?: Stirs;
  /** What it concerns, such as a place, as the agent would name it. Unset, it concerns the other party. */
  about?: string;
  /** The ids of earlier memories that came to mind for it, which are fresh again afterwards. */
  drawsOn?: readonly number[];
  /** It is a perception: what the agent made of the memory with this id, which takes on its importance. */
  perceives?: number;
}

export const ROUTINE: Impact = { importance: 1 };

const VALENCE: Record<Emotion, number> = {
  sadness: -1,
  joy: 1,
  fear: -1,
  disgust: -1,
  anger: -1,
  surprise: 0,
};

/** Above 0 if it was pleasant on the whole, and below if not. */
export function valenceOf(stirs: Stirs = {}): number {
  return EMOTIONS.reduce((sum, emotion) => sum + VALENCE[emotion] * (stirs[emotion] ?? 0), 0);
}
