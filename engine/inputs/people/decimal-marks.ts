import { isAmbiguous, type DecimalMark } from "./numbers.ts";
import type { Sheet, SheetColumn } from "./sheet.ts";

/** Several answers to one question, as 1,3. */
const LIST = /^[1-9]\d?(,[1-9]\d?)+$/;

/** How a column's points and commas are to be read. */
export interface Notation {
  mark: DecimalMark | undefined;
  /** Whether its values stay as they were written, since as numbers they could be wrong. */
  isText: boolean;
  /** A value that could be read in another way. */
  doubt?: { text: string; about: "list" | "thousands" };
}

/** The values with commas, if all of them could be lists. */
function listsIn({ texts, numbers }: SheetColumn): string[] {
  const marked = texts.filter((text) => /\d[.,]\d/.test(text));
  return numbers === undefined && marked.every((text) => LIST.test(text)) ? marked : [];
}

/** No decimal has two commas, and nobody who writes 1,3 for one also writes 1,10. */
const cannotBeDecimals = (lists: string[]) =>
  lists.some((text) => /,.*,/.test(text)) ||
  (lists.some((text) => text.endsWith("0")) && lists.some((text) => /,\d$/.test(text)));

/** A column's own numbers tell its mark, or else those of the other columns do. */
export function notationsOf({ columns, separator }: Sheet, listsWithCommas = false): Notation[] {
  const lists = columns.map(listsIn);
  const marks = new Set(
    columns.flatMap(({ mark }, index) => (mark && lists[index]!.length === 0 ? mark : [])),
  );
  const expectsCommas = marks.has(",") || (marks.size === 0 && separator !== undefined && separator !== ",");
  const isList = (index: number) =>
    lists[index]!.length > 0 && (!expectsCommas || cannotBeDecimals(lists[index]!));
  const shown = new Set(columns.flatMap(({ mark }, index) => (mark && !isList(index) ? mark : [])));
  const fileMark = shown.size === 1 ? [...shown][0] : undefined;

  return columns.map((column, index): Notation => {
    if (listsWithCommas) return { mark: ".", isText: column.texts.some((text) => /^\d+(,\d+)+$/.test(text)) };
    const [list] = lists[index]!;
    if (list !== undefined && (isList(index) || !marks.has(",")))
      return { mark: ",", isText: isList(index), doubt: { text: list, about: "list" } };
    const mark = column.mark ?? fileMark;
    const text = mark ? undefined : column.texts.find((each) => each.includes(".") && isAmbiguous(each));
    if (text === undefined) return { mark, isText: false };
    // Semicolons part the cells where the comma marks decimals, and there a point often marks thousands.
    return { mark, isText: separator === ";", doubt: { text, about: "thousands" } };
  });
}
