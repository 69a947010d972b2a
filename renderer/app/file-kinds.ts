import { BUNDLE_ENDING, endingOf, MODEL_ENDING, STUDY_ENDING } from "../../electron/bridge.ts";

/** What an importer on the Data page takes. */
export type DataKind = "population" | "network" | "map" | "gtfs" | "zones";
export type FileKind = DataKind | "study" | "bundle" | "model" | "questionnaire";

/** Enough for a header, or for the names at the end of a timetable's zip. */
const SAMPLE_BYTES = 65_536;
/** Larger JSON is neither a study nor a questionnaire. */
const LARGEST_PARSED_BYTES = 10_000_000;

const ENDINGS: Partial<Record<FileKind, string[]>> = {
  study: [STUDY_ENDING],
  bundle: [BUNDLE_ENDING],
  model: [MODEL_ENDING],
  population: ["tab", "xlsx", "sav", "zsav", "dta", "jsonl", "ndjson"],
  network: ["edges", "edgelist", "el", "gml", "graphml", "gexf"],
  map: ["pbf", "osm"],
  zones: ["geojson"],
};

const headOf = async (file: File) => (await file.slice(0, SAMPLE_BYTES).text()).trimStart();

async function kindOfJson(file: File): Promise<FileKind> {
  const head = await headOf(file);
  if (head.startsWith("[")) return "population";
  if (/"type"\s*:\s*"FeatureCollection"/.test(head)) return "zones";
  if (file.size > LARGEST_PARSED_BYTES) return "population";
  try {
    const { systems, pages, elements, questions } = JSON.parse(await file.text()) as Record<string, unknown>;
    return systems === undefined && (pages ?? elements ?? questions) ? "questionnaire" : "study";
  } catch {
    // The engine says what is wrong with it.
    return "study";
  }
}

async function kindOfTable(file: File): Promise<FileKind> {
  const [header = ""] = (await headOf(file)).toLowerCase().split("\n", 1);
  const columns = header.split(/[\s,;"]+/);
  return columns.includes("source") && columns.includes("target") ? "network" : "population";
}

/** By its ending, and by a look inside where several kinds share one. `null` for what Populace does not read. */
export async function kindOf(file: File): Promise<FileKind | null> {
  const ending = endingOf(file.name);
  if (ending === "json") return kindOfJson(file);
  if (["csv", "tsv", "txt"].includes(ending)) return kindOfTable(file);
  if (ending === "xml") return (await headOf(file)).includes("<osm") ? "map" : "network";
  if (ending === "zip")
    return (await file.slice(-SAMPLE_BYTES).text()).includes("stop_times.txt") ? "gtfs" : "bundle";
  if (/\.osm\.gz$/i.test(file.name)) return "map";
  const [kind] = Object.entries(ENDINGS).find(([, endings]) => endings.includes(ending)) ?? [];
  return (kind as FileKind | undefined) ?? null;
}
