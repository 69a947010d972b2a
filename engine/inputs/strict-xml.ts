import { parser } from "sax";
import { count } from "../wording.ts";

const DEEPEST_NESTING = 64;
const MOST_ATTRIBUTES = 1000;
/** Of a name, a value or a comment. The parser checks it only between the pieces that it is given. */
const LONGEST_TOKEN = 1e6;
const PIECE_LENGTH = 2 ** 16;

export type Attributes = Partial<Record<string, string>>;

export interface Tag {
  name: string;
  attributes: Attributes;
}

/** A parser that throws at the first fault, and expands no entity that a file declares. */
export function strictParser() {
  const xml = parser(true, { maxTagDepth: DEEPEST_NESTING, maxBufferLength: LONGEST_TOKEN });
  let attributes = 0;
  xml.onerror = (error) => {
    throw new Error(error.message.replaceAll("\n", ", "));
  };
  xml.onopentagstart = () => void (attributes = 0);
  xml.onattribute = () => {
    if (++attributes > MOST_ATTRIBUTES)
      throw new Error(`a tag has more than ${count(MOST_ATTRIBUTES)} attributes`);
  };
  return xml;
}

export function* inPieces(document: string | Buffer): Generator<string | Buffer> {
  for (let at = 0; at < document.length; at += PIECE_LENGTH)
    yield typeof document === "string"
      ? document.slice(at, at + PIECE_LENGTH)
      : document.subarray(at, at + PIECE_LENGTH);
}
