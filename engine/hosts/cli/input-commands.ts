import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Argument, InvalidArgumentError, Option, type Command } from "commander";
import { InputError, messageOf } from "../../errors.ts";
import type { Bounds } from "../../kernel/city-map.ts";
import { titleOf } from "../../wording.ts";
import { inSession, showProgress, tell, type Session } from "./session.ts";
import { table } from "./text-table.ts";

interface ImportFlags {
  title?: string;
  gtfs?: string;
  zones?: string;
  countProperty?: string;
  place?: string;
  box?: Bounds;
  nodes?: string;
  directed?: boolean;
  sheet?: string;
  mapping?: string;
  saveMapping?: string;
  skipBadRows?: boolean;
}

function box(text: string): Bounds {
  const numbers = text.split(",").map((part) => Number(part.trim() || NaN));
  if (numbers.length !== 4 || numbers.some(Number.isNaN))
    throw new InvalidArgumentError("It must be WEST,SOUTH,EAST,NORTH in degrees.");
  return numbers as Bounds;
}

const titleFrom = (path: string) => titleOf(basename(path));

async function boxOf({ api }: Session, name: string): Promise<Bounds> {
  const [match] = await api("searchPlaces", { name });
  if (match === undefined) throw new InputError("no-such-place", `The place search knows no “${name}”.`);
  tell(`Found ${match.name}, in the box ${match.box.join(",")}`);
  return match.box;
}

async function importCity(
  session: Session,
  file: string | undefined,
  {
    title,
    place,
    box: given,
    nodes,
    directed,
    sheet,
    mapping,
    saveMapping,
    skipBadRows,
    ...files
  }: ImportFlags,
) {
  if (nodes !== undefined || directed)
    throw new InputError("bad-arguments", "--nodes and --directed are for a network.");
  if ((sheet ?? mapping ?? saveMapping ?? skipBadRows) !== undefined)
    throw new InputError(
      "bad-arguments",
      "--sheet, --mapping, --save-mapping and --skip-bad-rows are for a population.",
    );
  if ([file, place, given].filter((source) => source !== undefined).length !== 1) {
    throw new InputError("bad-arguments", "Give one of a map file, --place and --box.");
  }
  const map = file ?? given ?? (await boxOf(session, place!));
  using _progress = showProgress(async () => {
    const state = await session.api("cityImport", {});
    return state.status === "working" ? state.step : "";
  });
  return await session.api("importCity", {
    ...files,
    map,
    title: title ?? titleFrom(file ?? place ?? "Downloaded city"),
  });
}

function requireOneFile(
  what: string,
  file: string | undefined,
  others: object,
  options = "--title",
): asserts file is string {
  if (file !== undefined && Object.keys(others).length === 0) return;
  throw new InputError("bad-arguments", `${what} is imported from one file, with no option but ${options}.`);
}

function importPopulation(
  { api }: Session,
  file: string | undefined,
  { title, sheet, mapping, skipBadRows, ...others }: ImportFlags,
) {
  requireOneFile("A population", file, others, "--title, --sheet, --mapping and --skip-bad-rows");
  return api("importPopulation", { file, sheet, mapping, skipBadRows, title: title ?? titleFrom(file) });
}

/** An existing file may hold the user's edits, so it is never replaced. */
async function saveProposal(
  session: Session,
  file: string | undefined,
  { saveMapping: path, sheet, ...others }: ImportFlags,
) {
  if (file === undefined || Object.keys(others).length > 0)
    throw new InputError(
      "bad-arguments",
      "--save-mapping takes a population's file, and no option but --sheet.",
    );
  const { mapping, notes } = await session.api("proposeMapping", { file, sheet });
  try {
    writeFileSync(path!, `${JSON.stringify(mapping, null, 2)}\n`, { flag: "wx" });
  } catch (error) {
    throw new InputError("bad-file", `The mapping cannot be saved as a new file: ${messageOf(error)}.`);
  }
  const text = [
    ...notes,
    `Nothing is imported yet. Edit the mapping, then import with --mapping ${path}${sheet ? " and the same --sheet" : ""}`,
  ].join("\n");
  session.print({ json: { mapping: path, warnings: notes }, text });
}

function importQuestionnaire({ api }: Session, file: string | undefined, { title, ...others }: ImportFlags) {
  requireOneFile("A survey", file, others);
  return api("importQuestionnaire", { file, title });
}

function importNetwork(
  { api }: Session,
  file: string | undefined,
  { title, nodes, directed, ...others }: ImportFlags,
) {
  requireOneFile("A network", file, others, "--title, --nodes and --directed");
  return api("importNetwork", { file, nodes, directed, title: title ?? titleFrom(file) });
}

const IMPORTERS = {
  city: importCity,
  population: importPopulation,
  network: importNetwork,
  survey: importQuestionnaire,
};

export function addInputCommands(program: Command): void {
  program
    .command("import")
    .description("bring a city, a population, a network or a questionnaire into the workspace")
    .addArgument(new Argument("<kind>").choices(Object.keys(IMPORTERS)))
    .argument(
      "[file]",
      "a city's .osm.pbf, .osm or .osm.gz, a population's table, a network's edges, or a survey's SurveyJS JSON",
    )
    .option("--title <text>", "its name in lists")
    .option("--gtfs <file>", "a zip with the city's bus timetable")
    .option("--zones <file>", "GeoJSON polygons with census counts")
    .option("--count-property <name>", "the zones' property that counts residents")
    .option("--nodes <file>", "a table of a network's nodes, to go with its table of edges")
    .option("--directed", "in edges that do not say, the source follows the target")
    .option("--sheet <name>", "the sheet of a workbook that holds a population")
    .option("--mapping <file>", "what a population's columns mean, where that is not as proposed")
    .option(
      "--save-mapping <file>",
      "write the mapping that is proposed for a population, and import nothing",
    )
    .option("--skip-bad-rows", "leave out a population's bad rows, and list them")
    .option("--place <name>", "download the best match for this name from OpenStreetMap's servers")
    .addOption(new Option("--box <w,s,e,n>", "download this box").argParser(box))
    .action((kind: keyof typeof IMPORTERS, file: string | undefined, flags: ImportFlags, command: Command) =>
      inSession(command, async (session) => {
        if (kind === "population" && flags.saveMapping) return saveProposal(session, file, flags);
        const imported = await IMPORTERS[kind](session, file, flags);
        const counts = table(Object.entries(imported.counts).map(([name, value]) => [name, String(value)]));
        const text = [counts, imported.warnings.join("\n"), `Use it with --${kind} ${imported.id}`]
          .filter(Boolean)
          .join("\n\n");
        session.print({ json: imported, text });
      }),
    );

  program
    .command("inputs")
    .description("list the cities, populations, networks and questionnaires that studies can name")
    .action((_flags: object, command: Command) =>
      inSession(command, async (session) => {
        const inputs = await session.api("inputs", {});
        const rows = [
          ...inputs.cities.map(({ id, title }) => ["city", id, title]),
          ...inputs.populations.map(({ id, title }) => ["population", id, title]),
          ...inputs.networks.map(({ id, title }) => ["network", id, title]),
          ...inputs.questionnaires.map(({ id, title }) => ["survey", id, title]),
        ];
        session.print({ json: inputs, text: table(rows) });
      }),
    );
}
