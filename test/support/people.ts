import { basename } from "node:path";
import type { GivenMapping } from "../../engine/inputs/people/mapping.ts";
import { OpenTable } from "../../engine/inputs/people/open-table.ts";
import { respondentsOf } from "../../engine/inputs/people/respondents.ts";

/** Imports a file on this thread, and reads back what would be stored. */
export async function imported(path: string, mapping: Partial<GivenMapping> = {}) {
  const table = await OpenTable.open({ path, name: basename(path) });
  const built = table.build({ version: 1, columns: [], ...mapping }, "People");
  const description = { ...built.description, id: "people" };
  const respondents = respondentsOf({ description, content: built.content });
  const ids = [description.idColumn, ...description.columns.map(({ id }) => id)];
  const rows = respondents.ids.map((_, row) =>
    Object.fromEntries(ids.map((id) => [id, respondents.reader(id)(row)])),
  );
  const column = (wanted: string) => description.columns.find(({ id }) => id === wanted);
  return { ...built, description, table, rows, column, valuesOf: (id: string) => rows.map((row) => row[id]) };
}
