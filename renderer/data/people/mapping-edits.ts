import { isTrait, type ColumnMapping, type Mapping } from "../../../engine/api/shared.ts";

export type Change = (edit: (mapping: Mapping) => Mapping) => void;

export function withColumns(
  mapping: Mapping,
  names: string[],
  changeOf: (column: ColumnMapping) => Partial<ColumnMapping>,
): Mapping {
  const changed = new Set(names);
  const columns = mapping.columns.map((column) =>
    changed.has(column.name) ? { ...column, ...changeOf(column) } : column,
  );
  return { ...mapping, columns };
}

/** A role has one column, so the one that had it gives it up. With no name, nothing has the role. */
export function withRole(mapping: Mapping, name: string | undefined, role: ColumnMapping["role"]): Mapping {
  const columns = mapping.columns.map((column): ColumnMapping => {
    if (column.name !== name) return column.role === role ? { ...column, role: "none" } : column;
    const isKept = !isTrait(role) || (column.use === "skipped" && role !== "none");
    return { ...column, role, use: isKept ? "kept" : column.use };
  });
  return { ...mapping, columns };
}

/** Semicolons part them where there are any, since a code may have a comma in it. */
export const codesIn = (typed: string) =>
  typed
    .split(typed.includes(";") ? ";" : ",")
    .map((code) => code.trim())
    .filter(Boolean);

export const codesAsText = (codes: string[]) =>
  codes.some((code) => code.includes(",")) ? `${codes.join("; ")};` : codes.join(", ");
