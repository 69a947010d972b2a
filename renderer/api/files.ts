import { stringify } from "csv-stringify/browser/esm/sync";
import { BUNDLE_ENDING, STUDY_ENDING, type SavedKind, type TableFormat } from "../../electron/bridge.ts";
import {
  CSV_OPTIONS,
  messageOf,
  unwrap,
  type Cell,
  type Settled,
  type Study,
} from "../../engine/api/shared.ts";
import { notify } from "../app/notices.tsx";
import { serverToken } from "./connection.ts";
import { queryClient } from "./queries.ts";

const REVOKE_MILLISECONDS = 60_000;
const LONGEST_NAME = 100;
const FILE_ENDINGS: Record<SavedKind, string> = {
  report: "-report.html",
  pdf: "-report.pdf",
  bundle: `.${BUNDLE_ENDING}`,
  "bundle-without-microdata": `-without-microdata.${BUNDLE_ENDING}`,
};

export function slug(text: string): string {
  return (
    text
      .toLowerCase()
      .slice(0, LONGEST_NAME)
      .match(/[a-z0-9]+/g) ?? ["populace"]
  ).join("-");
}

export function csvBlob(rows: Record<string, Cell>[]): Blob {
  return new Blob([stringify(rows, CSV_OPTIONS)], { type: "text/csv" });
}

function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(content),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_MILLISECONDS);
}

/** Through a dialog on the desktop, and as a download in a browser. */
export async function saveFile(name: string, content: Blob | Promise<Blob>): Promise<void> {
  try {
    const blob = await content;
    if (!window.desktop) return download(name, blob);
    const path = unwrap(await window.desktop.saveFile(name, new Uint8Array(await blob.arrayBuffer())));
    if (path !== null) notify("success", `Saved ${path}`);
  } catch (error) {
    notify("error", messageOf(error));
  }
}

export function saveDesign(study: Study): Promise<void> {
  return saveFile(`${slug(study.title)}.${STUDY_ENDING}`, new Blob([`${JSON.stringify(study, null, 2)}\n`]));
}

async function downloadExport(name: string, query: Record<string, string>): Promise<void> {
  const response = await fetch(`/export?${new URLSearchParams({ ...query, token: serverToken() })}`);
  if (!response.ok) unwrap((await response.json()) as Settled<never>);
  download(name, await response.blob());
}

/** Saving reads every run, so it may have found damage that the study's page does not show yet. */
function tellSaved(done: string, warnings: string[]): void {
  notify(warnings.length === 0 ? "success" : "warning", [done, ...warnings].join(" "));
  if (warnings.length > 0) void queryClient.invalidateQueries();
}

/** With `trips`, only the trips of that run. */
export async function exportStudy(study: string, trips?: string, format: TableFormat = "csv"): Promise<void> {
  if (!window.desktop)
    return downloadExport(`${trips ?? study}.zip`, { study, format, ...(trips && { trips }) });
  const exported = unwrap(await window.desktop.exportStudy(study, trips, format));
  if (exported === null) return;
  const leftOut =
    exported.unfinishedRuns > 0 ? ` ${exported.unfinishedRuns} unfinished runs are left out.` : "";
  const said = `Exported ${exported.files.length} files to ${exported.folder}.${leftOut}`;
  tellSaved(said, exported.warnings);
}

/** A report or a bundle. Only the desktop can print a PDF. */
export async function saveStudy(study: string, kind: SavedKind): Promise<void> {
  const name = study + FILE_ENDINGS[kind];
  if (!window.desktop) return downloadExport(name, { study, file: kind });
  const saved = unwrap(await window.desktop.saveStudy(study, kind, name));
  if (saved !== null) tellSaved(`Saved ${saved.file}.`, saved.warnings);
}
