import { stemmer } from "stemmer";
import { eng as englishStopWords } from "stopword";

/** For each cue, how relevant each text is to it. Only the order and spacing of a cue's scores matter. */
export type Relevance = (
  cues: readonly string[],
  texts: readonly string[],
) => number[][] | Promise<number[][]>;

/** Chinese has no spaces, so each of its characters counts as a word. */
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{M}])+/gu;
const MOST_STEMS_KEPT = 100_000;

const STOP_WORDS = new Set(englishStopWords);

const stems = new Map<string, string>();

/** Empty for a stop word. */
function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size >= MOST_STEMS_KEPT) stems.clear();
    stems.set(word, (stem = STOP_WORDS.has(word.toLowerCase()) ? "" : stemmer(word)));
  }
  return stem;
}

export function wordsOf(text: string): Set<string> {
  const words = new Set<string>();
  for (const word of text.match(WORD) ?? []) words.add(stemOf(word));
  words.delete("");
  return words;
}

/**
 * The cosine between sets of word stems, in which a stem weighs ln(texts ÷ texts that have it). A word that is
 * in every memory therefore counts for nothing, in any language. English stop words never count.
 */
export function lexicalRelevance(cues: readonly string[], texts: readonly string[]): number[][] {
  const documents = texts.map(wordsOf);
  const counts = new Map<string, number>();
  for (const words of documents) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const squares = new Map<string, number>();
  for (const [word, count] of counts) squares.set(word, Math.log(texts.length / count) ** 2);

  const lengthOf = (words: Iterable<string>) => {
    let sum = 0;
    for (const word of words) sum += squares.get(word) ?? 0;
    return Math.sqrt(sum);
  };
  const lengths = documents.map(lengthOf);
  return cues.map((cue) => {
    const asked = [...wordsOf(cue)].filter((word) => squares.has(word));
    const cueLength = lengthOf(asked);
    return documents.map((words, index) => {
      let shared = 0;
      for (const word of asked) if (words.has(word)) shared += squares.get(word)!;
      return shared === 0 ? 0 : shared / (cueLength * lengths[index]!);
    });
  });
}
