import { count } from "../../wording.ts";
import { badFile } from "../files.ts";
import { textAt } from "./cells.ts";
import { codedColumn, type Coded } from "./coding.ts";
import { columnIds } from "./headings.ts";
import { COLUMN_ROLES } from "./legend.ts";
import type { Mapping, Role } from "./mapping.ts";
import type { BadRow, Sheet } from "./sheet.ts";

const LARGEST_HOUSEHOLD = 100;
const QUOTED_LENGTH = 60;

export type MappedColumn = Coded & { id: string };

const quoted = (text: string) =>
  `“${text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text}”`;

/** A sheet under a mapping: the columns that are imported, and which rows are good. */
export class MappedTable {
  readonly sheet: Sheet;
  readonly mapping: Mapping;
  readonly columns: MappedColumn[];
  /** The good rows, by their index in the sheet. */
  readonly rows: number[];
  /** In the order of the file. */
  readonly badRows: BadRow[];

  constructor(sheet: Sheet, mapping: Mapping) {
    this.sheet = sheet;
    this.mapping = mapping;
    const ids = columnIds(mapping.columns.map(({ name }) => name));
    this.columns = mapping.columns.flatMap((column, index) =>
      column.use === "skipped" ? [] : [{ ...codedColumn(sheet.columns[index]!, column), id: ids[index]! }],
    );
    const problems = this.#rowProblems();
    this.rows = [...sheet.lines.keys()].filter((row) => !problems.has(row));
    const found = [...problems].map(([row, problem]) => ({ line: sheet.lines[row]!, problem }));
    this.badRows = [...sheet.unread, ...found].sort((a, b) => a.line - b.line);
  }

  withRole(role: Role): MappedColumn | undefined {
    return this.columns.find(({ mapping }) => mapping.role === role);
  }

  /** Without a column of ids, rows are numbered from 1. */
  idReader(): (row: number) => string {
    const ids = this.withRole("id");
    return (row) => String(ids ? (ids.at(row) ?? `row ${row + 1}`) : row + 1);
  }

  #rowProblems(): Map<number, string> {
    const { lines, unit } = this.sheet;
    const problems = new Map<number, string>();
    for (const column of this.columns.filter(({ isSound }) => !isSound)) {
      for (let row = 0; row < lines.length; row++) {
        if (column.at(row) !== undefined || problems.has(row)) continue;
        const text = quoted(textAt(column.cells, row));
        problems.set(row, `has ${text} for ${column.mapping.name}, which is not ${column.expected}`);
      }
    }
    const idOf = this.idReader();
    const firstLines = new Map<string, number>();
    for (const [row, line] of lines.entries()) {
      if (problems.has(row)) continue;
      const first = firstLines.get(idOf(row));
      if (first === undefined) firstLines.set(idOf(row), line);
      else problems.set(row, `repeats the id ${quoted(idOf(row))} of ${unit} ${first}`);
    }
    return problems;
  }

  /** 0 for someone whose weight is missing, and 1 for all where there is no such column. */
  weightReader(): (row: number) => number {
    const weights = this.withRole("weight");
    return (row) => (weights ? Number(weights.at(row) ?? 0) : 1);
  }

  /** Nothing, without a column of households. */
  households(): Map<unknown, number[]> | undefined {
    const ids = this.withRole("household");
    return ids && Map.groupBy(this.rows, (row) => ids.at(row) ?? row);
  }

  /** A column of kinds of household, such as “couple”, would otherwise put strangers under one roof. */
  #householdProblem(): string | undefined {
    const home = [this.withRole("longitude"), this.withRole("latitude")];
    const homeOf = (row: number) =>
      home
        .map((column) => column?.at(row) ?? "")
        .join(" ")
        .trim();
    for (const [name, members] of this.households() ?? []) {
      const homes = new Set(members.map(homeOf).filter(Boolean)).size;
      if (homes <= 1 && members.length <= LARGEST_HOUSEHOLD) continue;
      const what = homes > 1 ? `${count(homes)} different homes` : `${count(members.length)} members`;
      const column = this.withRole("household")!.mapping.name;
      return `gives the household ${quoted(String(name))} ${what}. If ${column} holds no ids of households, take that role from it.`;
    }
    return undefined;
  }

  /** What stands in the way of importing, apart from bad rows. */
  problem(): Error | undefined {
    const roles = Map.groupBy(this.columns, ({ mapping }) => mapping.role);
    const [role, same] = [...roles].find(([each, { length }]) => each !== "none" && length > 1) ?? [];
    const weightOf = this.weightReader();
    const unwritten = this.mapping.columns.find(({ decimalMark, use }, index) => {
      const { numbers, decimals, mark } = this.sheet.columns[index]!;
      return use !== "skipped" && numbers && !decimals && mark !== decimalMark;
    });
    const problem = [
      role &&
        `has two columns with the role ${COLUMN_ROLES[role]}: ${same![0]!.mapping.name} and ${same![1]!.mapping.name}.`,
      roles.has("longitude") !== roles.has("latitude") &&
        "needs both a longitude and a latitude column, or neither.",
      roles.has("friends") && !roles.has("id") && "needs a column of ids, for its friends to refer to.",
      unwritten &&
        `holds the numbers of ${unwritten.name}, and not how they were written. To change its decimal mark, import the file again.`,
      this.rows.length < 2 && "has fewer than two good rows.",
      !this.rows.some((row) => weightOf(row) > 0) && "gives nobody a weight above 0.",
      this.#householdProblem(),
    ].find(Boolean);
    return problem ? badFile(this.sheet.file, problem) : undefined;
  }
}
