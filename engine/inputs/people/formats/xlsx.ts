import readExcelFile from "read-excel-file/node";
import { openPromise } from "yauzl";
import { messageOf } from "../../../errors.ts";
import { badFile, type InputFile } from "../../files.ts";
import { SheetWriter, type Sheet } from "../sheet.ts";
import { dateText } from "./bytes.ts";
import { readGrid } from "./grid.ts";

/** A workbook is read whole. This is about ten million cells. */
const LARGEST_UNPACKED_BYTES = 350e6;

async function sheetsOf({ path }: InputFile) {
  let unpacked = 0;
  for await (const entry of (await openPromise(path)).eachEntry()) unpacked += entry.uncompressedSize;
  if (unpacked > LARGEST_UNPACKED_BYTES)
    throw new Error(
      `it unpacks to more than the limit of ${LARGEST_UNPACKED_BYTES / 1e6} MB. Save it as CSV`,
    );
  return readExcelFile(path);
}

function cellOf(value: unknown): string | number {
  if (value instanceof Date) return dateText(value.getTime());
  if (typeof value === "boolean") return String(value);
  return (value as string | number | null) ?? "";
}

/** Of several sheets, the one with most cells. */
export async function readXlsx(file: InputFile): Promise<Sheet> {
  const sheets = await sheetsOf(file).catch((error: unknown) => {
    throw badFile(file, `cannot be read as an Excel workbook: ${messageOf(error).replace(/\.$/, "")}.`);
  });
  const sizeOf = ({ data }: (typeof sheets)[number]) => data.length * (data[0]?.length ?? 0);
  const [largest] = sheets.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const writer = new SheetWriter(file, "row");
  if (sheets.length > 1)
    writer.notes.push(`Of the ${sheets.length} sheets, only the largest is read: “${largest!.sheet}”.`);
  const rows = (largest?.data ?? [])
    .values()
    .map((row, index) => ({ line: index + 1, cells: row.map(cellOf) }));
  return readGrid(file, writer, "row", rows);
}
