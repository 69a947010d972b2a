import type { Options } from "csv-stringify";

export type Cell = string | number | boolean | null | undefined;

/**
 * Text that a spreadsheet would run as a formula gets a leading apostrophe. The library's own option
 * would do the same to negative numbers.
 */
export const CSV_OPTIONS: Options = {
  header: true,
  cast: {
    string: (text) => (/^[=+\-@\t\r\n＝＋－＠]/.test(text) ? `'${text}` : text),
    boolean: String,
  },
};
