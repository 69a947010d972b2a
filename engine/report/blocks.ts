/** A report is a list of these. All their text is plain, and is escaped where they become HTML. */
export type Block =
  | { heading: { level: 2 | 3 | 4; text: string } }
  | { paragraph: { lead: string; text: string } }
  | { list: string[] }
  | { verbatim: { title: string; text: string } }
  | { table: Table }
  | { figure: Figure };

/** How a column is set: numbers to the right, and ids and hashes in a fixed width. */
export type ColumnKind = "words" | "number" | "code";

export interface Table {
  caption: string;
  columns: [heading: string, kind?: ColumnKind][];
  rows: string[][];
}

export interface Label {
  x: number;
  y: number;
  text: string;
  look: "start" | "middle" | "end" | "start strong" | "middle faint" | "end faint";
}

/** An SVG path. Its look is a class of the style sheet, which takes the colour. */
export interface Mark {
  path: string;
  look: "axis" | "grid" | "zero" | "line" | "whisker" | "band" | "solid";
  colour: string;
}

export interface Drawing {
  width: number;
  height: number;
  marks: Mark[];
  labels: Label[];
}

export interface LegendItem {
  title: string;
  colour: string;
}

export interface Figure {
  caption: string;
  legend: LegendItem[];
  /** Narrow ones stand side by side. */
  panels: Drawing[];
}

export const heading = (level: 2 | 3 | 4, text: string): Block => ({ heading: { level, text } });

export type Sentence = string | false | null | undefined;

/** `lead` runs into the text in bold. Sentences that do not apply are left out. */
export function paragraph(lead: string, ...sentences: Sentence[]): Block {
  return { paragraph: { lead, text: sentences.filter(Boolean).join(" ") } };
}

export const list = (items: string[]): Block[] => (items.length > 0 ? [{ list: items }] : []);

export const verbatim = (title: string, text: string): Block => ({ verbatim: { title, text } });

/** Nothing, if it has no rows. */
export function table(caption: string, columns: Table["columns"], rows: string[][]): Block[] {
  return rows.length > 0 ? [{ table: { caption, columns, rows } }] : [];
}

/** Nothing, if it has no panels. */
export function figure(caption: string, panels: Drawing[], legend: LegendItem[] = []): Block[] {
  return panels.length > 0 ? [{ figure: { caption, panels, legend } }] : [];
}
