import { fc } from "./properties.ts";

const MOST_EDITS = 4;
const LONGEST_SPAN = 16;
/** Without `noBias`, most edits would fall at the two ends of a sample. */
const anywhere = fc.noBias(fc.nat());

const EDGE_NUMBERS = [
  0,
  1,
  2,
  3,
  7,
  8,
  127,
  128,
  252,
  253,
  255,
  256,
  32_767,
  65_535,
  1e6,
  2 ** 31 - 1,
  -1,
  -2,
];
const EDGE_WORDS = [
  "| |\n|\r|\t|,|;|\"|'|\\|\0|\uFEFF|\u2028|\uD800|é|中|😀",
  "0|-1|-0|0.5|1,5|1.234|007|1e9|1e308|1e999|1e-320|99999999999999999999",
  "NaN|Infinity|NA|null|true|__proto__|constructor|toString|length",
  "<|>|&|&#0;|[|]|{|}|{{|}}|../",
  "x".repeat(600),
].flatMap((words) => words.split("|"));
const EDGE_VALUES = [null, true, false, [], {}, [[]], [null], [{}], 0.5, 1e-320, 1e21, 1e308, -1e308];

function edited<Sample, Edit>(
  sample: Sample,
  edit: fc.Arbitrary<Edit>,
  apply: (sample: Sample, edit: Edit) => Sample,
): fc.Arbitrary<Sample> {
  const changed = fc
    .array(edit, { minLength: 1, maxLength: MOST_EDITS })
    .map((edits) => edits.reduce((soFar, each) => apply(soFar, each), sample));
  // The sample itself turns up now and then, which shows that it is sound.
  return fc.noBias(fc.oneof({ weight: 9, arbitrary: changed }, fc.constant(sample)));
}

const spanEdit = {
  kind: fc.noBias(
    fc.constantFrom("replace", "replace", "replace", "insert", "remove", "copy", "copy", "cut"),
  ),
  at: anywhere,
  from: anywhere,
  length: fc.integer({ min: 1, max: LONGEST_SPAN }),
};
type SpanEdit = {
  [Key in keyof typeof spanEdit]: (typeof spanEdit)[Key] extends fc.Arbitrary<infer Value> ? Value : never;
};

function withSpan<Piece>(pieces: Piece[], { kind, length, ...edit }: SpanEdit, fresh: Piece[]): Piece[] {
  const [at, from] = [edit.at % (pieces.length + 1), edit.from % (pieces.length + 1)];
  if (kind === "replace") return pieces.toSpliced(at, fresh.length, ...fresh);
  if (kind === "insert") return pieces.toSpliced(at, 0, ...fresh);
  if (kind === "remove") return pieces.toSpliced(at, length);
  return kind === "cut" ? pieces.slice(0, at) : pieces.toSpliced(at, 0, ...pieces.slice(from, from + length));
}

/** Writes the numbers that lengths, counts and offsets go wrong at, and moves or cuts the bytes. */
export function mutatedBytes(sample: Uint8Array): fc.Arbitrary<Buffer> {
  const number = fc.oneof(fc.constantFrom(...EDGE_NUMBERS), fc.nat(255));
  const fresh = fc
    .tuple(number, fc.constantFrom(1, 1, 2, 4, 8))
    .map(([value, width]) => [...new Uint8Array(BigInt64Array.of(BigInt(value)).buffer, 0, width)]);
  return edited([...sample], fc.tuple(fc.record(spanEdit), fresh), (bytes, [edit, written]) =>
    withSpan(bytes, edit, written),
  ).map((bytes) => Buffer.from(bytes));
}

/** Edits whole words, numbers and signs. `words` are those of the format that the sample lacks. */
export function mutatedText(sample: string, words: string[] = []): fc.Arbitrary<string> {
  const tokens: string[] = sample.match(/-?[\w.:]+|./gsu) ?? [];
  const word = fc.oneof(fc.constantFrom(...EDGE_WORDS, ...words), fc.constantFrom("", ...new Set(tokens)));
  return edited(tokens, fc.tuple(fc.record(spanEdit), fc.noBias(word)), (text, [edit, written]) =>
    withSpan(text, edit, [written]),
  ).map((text) => text.join(""));
}

/** Changes only what `pattern` finds, such as cells or attributes, so that the file stays well-formed and is read to the end. */
export function mutatedFields(sample: string, pattern: RegExp, words: string[] = []): fc.Arbitrary<string> {
  const fields = sample.match(pattern)!;
  const plain = EDGE_WORDS.filter((word) => !/[<>&"\0\n\r]/.test(word));
  const word = fc.oneof(fc.constantFrom(...plain, ...words), fc.constantFrom(...fields));
  return edited(fields as string[], fc.tuple(anywhere, fc.noBias(word)), (all, [at, written]) =>
    all.with(at % all.length, written),
  ).map((all) => {
    const next = all.values();
    return sample.replaceAll(pattern, () => next.next().value!);
  });
}

type Place = [container: Record<string, unknown>, key: string];

export function* placesIn(value: unknown): Generator<Place> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    yield [value as Place[0], key];
    yield* placesIn(inner);
  }
}

/** Replaces, removes, repeats and swaps the parts of a JSON document. */
export function mutatedJson(sample: unknown): fc.Arbitrary<unknown> {
  const edit = fc.record({
    kind: fc.noBias(fc.constantFrom("replace", "replace", "remove", "repeat", "swap", "add")),
    at: anywhere,
    from: anywhere,
    value: fc.noBias(
      fc.oneof(...[EDGE_VALUES, EDGE_NUMBERS, EDGE_WORDS].map((all) => fc.constantFrom<unknown>(...all))),
    ),
    word: fc.constantFrom(...EDGE_WORDS),
  });
  return edited(JSON.stringify({ sample }), edit, (json, { kind, at, from, value, word }) => {
    const root: unknown = JSON.parse(json);
    const places = [...placesIn(root)];
    if (places.length === 0) return json;
    const [container, key] = places[at % places.length]!;
    const [source, sourceKey] = places[from % places.length]!;
    const other = structuredClone(source[sourceKey]);
    if (kind === "replace" || kind === "swap") container[key] = kind === "swap" ? other : value;
    else if (Array.isArray(container))
      container.splice(Number(key), 1, ...(kind === "remove" ? [] : [container[key], container[key]]));
    else if (kind === "remove") delete container[key];
    else
      Object.defineProperty(container, kind === "add" ? word : sourceKey, { value: other, enumerable: true });
    return JSON.stringify(root);
  }).map((json) => (JSON.parse(json) as { sample?: unknown }).sample ?? null);
}

/** As a file's text: mostly sound JSON with wrong contents, and sometimes broken. */
export function mutatedJsonText(sample: unknown): fc.Arbitrary<string> {
  return fc.oneof(
    { weight: 3, arbitrary: mutatedJson(sample).map((document) => JSON.stringify(document)) },
    { weight: 1, arbitrary: mutatedText(JSON.stringify(sample)) },
  );
}

/** One of the samples, with its name. */
export function oneOf<Sample, Mutant>(
  samples: Record<string, Sample>,
  mutate: (sample: Sample, name: string) => fc.Arbitrary<Mutant>,
): fc.Arbitrary<[name: string, mutant: Mutant]> {
  const named = Object.entries(samples).map(([name, sample]) =>
    fc.tuple(fc.constant(name), mutate(sample, name)),
  );
  return fc.noBias(fc.oneof(...named));
}
