import { createHash } from "node:crypto";
import { LONGEST_TITLE, titleOf } from "../../wording.ts";
import { chunksOf, type OnRead } from "../bytes.ts";
import type { InputFile } from "../files.ts";
import type { Input } from "../input.ts";
import type { PopulationDescription } from "../population.ts";
import { buildPopulation } from "./build.ts";
import { textAt } from "./cells.ts";
import { readSheet } from "./formats/read.ts";
import { MappedTable } from "./mapped-table.ts";
import { completed, type GivenMapping, type Mapping } from "./mapping.ts";
import { propose } from "./propose.ts";
import { countsOf, distributionOf, warningsAbout } from "./review.ts";
import type { Sheet, TableFile } from "./sheet.ts";
import { PackedColumns } from "./stored.ts";

const ROWS_PREVIEWED = 20;
const LONGEST_PREVIEWED_CELL = 120;
const BAD_ROWS_SHOWN = 1000;

/** A file of the user's, or a population that was imported before. */
export type TableSource = TableFile | Input<PopulationDescription>;

type Origin = Pick<PopulationDescription, "credit" | "survey" | "source">;

function sourceOf(file: InputFile): Origin["source"] {
  const hash = createHash("sha256");
  for (const chunk of chunksOf(file)) hash.update(chunk);
  return { name: file.name.replace(/^.*[/\\]/s, ""), sha256: hash.digest("hex") };
}

/** A table that has been read, and waits for its mapping. */
export class OpenTable {
  readonly #sheet: Sheet;
  readonly #proposed: Mapping;
  readonly #title: string;
  readonly #origin: Origin;

  private constructor(sheet: Sheet, proposed: Mapping, title: string, origin: Origin) {
    this.#sheet = sheet;
    this.#proposed = proposed;
    this.#title = title;
    this.#origin = origin;
  }

  static async open(source: TableSource, onRead: OnRead = () => undefined): Promise<OpenTable> {
    if ("content" in source) return OpenTable.#reopen(source);
    const sheet = await readSheet(source, onRead);
    const { mapping, survey, notes } = propose(sheet);
    return new OpenTable(
      { ...sheet, notes: [...notes, ...sheet.notes], survey: survey?.title },
      mapping,
      titleOf(source.name),
      {
        credit: `${source.name}, as imported.`,
        survey: survey?.isPublic ? survey.title : undefined,
        source: sourceOf(source),
      },
    );
  }

  static #reopen({
    description: { title, credit, survey, source },
    content,
  }: Input<PopulationDescription>): OpenTable {
    const packed = new PackedColumns(title, content);
    const { rows, mapping, blocks } = packed.header;
    const sheet: Sheet = {
      file: { name: title },
      unit: "row",
      columns: mapping.columns.map(({ name, decimalMark }, index) => ({
        name,
        ...packed.cellsOf(blocks[index + 1]!.id, decimalMark),
      })),
      lines: Array.from({ length: rows }, (_, row) => row + 1),
      unread: [],
      notes: [],
    };
    return new OpenTable(
      sheet,
      { ...mapping, leaveOutBadRows: false },
      `${title}, edited`.slice(0, LONGEST_TITLE),
      { credit, survey, source },
    );
  }

  overview() {
    const { file, unit, columns, lines, unread, notes, survey, workbook } = this.#sheet;
    const preview = lines.slice(0, ROWS_PREVIEWED).map((line, row) => ({
      line,
      cells: columns.map((column) => textAt(column, row).slice(0, LONGEST_PREVIEWED_CELL)),
    }));
    return {
      name: file.name,
      title: this.#title,
      unit,
      rows: lines.length + unread.length,
      notes,
      survey,
      workbook,
      preview,
      mapping: this.#proposed,
    };
  }

  #under(given: GivenMapping): MappedTable {
    return new MappedTable(this.#sheet, completed(this.#proposed, given));
  }

  /** What importing would give, with the answers to one column. */
  review(mapping: GivenMapping, column = "") {
    const table = this.#under(mapping);
    return {
      counts: countsOf(table),
      badRows: table.badRows.slice(0, BAD_ROWS_SHOWN),
      problem: table.problem()?.message ?? null,
      warnings: warningsAbout(table),
      distribution: distributionOf(table, column),
    };
  }

  build(mapping: GivenMapping, title: string) {
    return buildPopulation(this.#under(mapping), { title, ...this.#origin });
  }
}
