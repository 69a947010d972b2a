/** Wording that the engine and the window share. */
export const LONGEST_TITLE = 100;

export const count = (value: number) => Math.round(value).toLocaleString("en");

/** A first title for an import, from the name of its file or place. */
export const titleOf = (name: string) => name.split(/[.,]/)[0]!.slice(0, LONGEST_TITLE).trim() || "Imported";
