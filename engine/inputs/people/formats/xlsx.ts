import readExcelFile from "read-excel-file/node";
import { badFile, causeOf } from "../../files.ts";
import { SheetWriter, type Sheet, type TableFile } from "../sheet.ts";
import { dateText } from "./dates.ts";
import { readGrid } from "./grid.ts";
import { checkedWorkbook } from "./xlsx-parts.ts";

/** A header and two people. */
const FEWEST_ROWS = 3;
const ABOUT_THE_DATA = /code ?book|dictionary|variables|labels|read ?me|notes|legend|metadata/i;

async function sheetsOf(path: string) {
  const sheets = await readExcelFile(await checkedWorkbook(path));
  // A tab that is only a chart has no cells.
  return sheets.filter(({ data }) => data !== undefined);
}

function cellOf(value: unknown): string | number {
  if (value instanceof Date) return dateText(value.getTime());
  if (typeof value === "boolean") return String(value);
  return (value as string | number | null) ?? "";
}

/** Unless one is named, the largest sheet that is not called a codebook or the like. */
export async function readXlsx(file: TableFile): Promise<Sheet> {
  const sheets = await sheetsOf(file.path).catch((error: unknown) => {
    throw badFile(file, `cannot be read as an Excel workbook: ${causeOf(error)}. Try saving it as CSV.`);
  });
  const sizeOf = ({ data }: (typeof sheets)[number]) => data.length * (data[0]?.length ?? 0);
  const isShort = ({ data }: (typeof sheets)[number]) => data.length < FEWEST_ROWS;
  const rankOf = (each: (typeof sheets)[number]) =>
    isShort(each) ? 2 : Number(ABOUT_THE_DATA.test(each.sheet));
  const chosen = sheets
    .toSorted((a, b) => rankOf(a) - rankOf(b) || sizeOf(b) - sizeOf(a))
    .find(({ sheet }) => sheet === (file.sheet ?? sheet));
  const names = sheets.map(({ sheet }) => `“${sheet}”`).join(", ");
  if (chosen === undefined)
    throw badFile(
      file,
      file.sheet ? `has no sheet “${file.sheet}”. Its sheets are ${names}.` : "has no sheet.",
    );
  const writer = new SheetWriter(file, "row");
  if (sheets.length > 1 && file.sheet === undefined)
    writer.notes.push(
      `Of the sheets ${names}, only “${chosen.sheet}” is read. Choose another under Sheet (in a terminal, with --sheet).`,
    );
  const rows = chosen.data.values().map((row, index) => ({ line: index + 1, cells: row.map(cellOf) }));
  const tables = sheets.filter((each) => !isShort(each)).map(({ sheet }) => sheet);
  return { ...readGrid(file, writer, "row", rows), workbook: { sheet: chosen.sheet, sheets: tables } };
}
