import type { Issue } from "../../errors.ts";
import { boundsOf, overlap } from "../../geo/geometry.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import type { CityDescription } from "../../inputs/city/city.ts";
import { count } from "../../wording.ts";
import { matchOf } from "../../inputs/network/stored.ts";
import { SamplingError } from "../../inputs/people/targets.ts";
import { respondentsOf } from "../../inputs/people/respondents.ts";
import { frameOf } from "../../inputs/frame.ts";
import type { Bounds, LonLat } from "../../kernel/city-map.ts";
import type { DrawnArea, DrawnSpot } from "../../kernel/drawings.ts";
import { cityOf, fieldsIn, inputsOf } from "./declarations.ts";
import { isUsed } from "./fields.ts";
import { nameIssues } from "./nameables.ts";
import { valueAt } from "./paths.ts";
import type { Study } from "./schema.ts";
import { castSettings } from "./size.ts";

/** About a kilometre: a city's bounds end at its last door, and its streets go on a little. */
const MARGIN_DEGREES = 0.01;

function isOnMap({ bounds: [west, south, east, north] }: CityDescription, points: LonLat[]): boolean {
  const wider: Bounds = [
    west - MARGIN_DEGREES,
    south - MARGIN_DEGREES,
    east + MARGIN_DEGREES,
    north + MARGIN_DEGREES,
  ];
  return overlap(wider, boundsOf(points));
}

function* drawingIssues(study: Study, city: CityDescription): Iterable<Issue> {
  const fields = fieldsIn(study);
  const shapesAt = (path: string) => valueAt(study, path) as (DrawnArea | DrawnSpot)[];
  for (const { path } of fields.filter(({ draws }) => draws !== undefined)) {
    const shapes = shapesAt(path);
    const repeated = shapes.find(
      ({ name }, index) => shapes.findIndex((other) => other.name === name) < index,
    );
    const astray = shapes.find((shape) => !isOnMap(city, "at" in shape ? [shape.at] : shape.outline));
    if (repeated) yield { path, message: `has the name “${repeated.name}” twice` };
    if (astray)
      yield {
        path,
        message: `has “${astray.name}”, which lies outside ${city.title}. Remove it, and draw on this map`,
      };
  }
}

/** How many of the homes that the population gives lie on the study's map, and off it. */
function homesOn(study: Study, catalogue: Catalogue) {
  const city = catalogue.list("city").find(({ id }) => id === cityOf(study));
  const { columns } = catalogue.list("population").find(({ id }) => id === study.population.source)!;
  const [longitude, latitude] = ["longitude", "latitude"].map(
    (wanted) => columns.find(({ role }) => role === wanted)?.id,
  );
  if (city === undefined || longitude === undefined) return { on: 0, off: 0 };
  const respondents = respondentsOf(catalogue.get("population", study.population.source));
  const [longitudeOf, latitudeOf] = [respondents.reader(longitude), respondents.reader(latitude!)];
  const homes = Array.from({ length: respondents.size }, (_, row) => [
    longitudeOf(row),
    latitudeOf(row),
  ]).filter((home): home is LonLat => !home.includes(null));
  const on = homes.filter((home) => isOnMap(city, [home])).length;
  return { on, off: homes.length - on };
}

function samplingIssues(study: Study, catalogue: Catalogue): Issue[] {
  const settings = castSettings(study);
  const { draw, filter, targets, agents, source } = settings;
  if (draw === "sample" && filter.length + targets.length === 0) return [];
  try {
    const { length } = frameOf(catalogue.get("population", source), settings).ids;
    const message = `must be at most ${count(length)}, the number of respondents, since each is to be one agent`;
    return draw === "each" && agents > length ? [{ path: "population.agents", message }] : [];
  } catch (error) {
    if (error instanceof SamplingError) return [{ path: error.path, message: error.problem }];
    throw error;
  }
}

/** What is wrong between one arm's study and the inputs that it names. */
export function* inputIssues(study: Study, catalogue: Catalogue): Iterable<Issue> {
  const unknown = fieldsIn(study).flatMap((field) => {
    const { path, names } = field;
    if ((names !== "population" && names !== "city" && names !== "network") || !isUsed(field, study))
      return [];
    const ids = catalogue.list(names).map(({ id }) => id);
    const message =
      ids.length > 0 ? `must be one of ${ids.join(", ")}` : `must name a ${names}, and none is imported`;
    return ids.includes(valueAt(study, path) as string) ? [] : [{ path, message }];
  });
  if (unknown.length > 0) return yield* unknown;

  const misnamed = [...nameIssues(study, catalogue)];
  yield* misnamed;
  if (!misnamed.some(({ path }) => /^population\.(filter|targets)/.test(path)))
    yield* samplingIssues(study, catalogue);
  const city = catalogue.list("city").find(({ id }) => id === cityOf(study));
  if (city === undefined) return;
  yield* drawingIssues(study, city);
  const { on, off } = homesOn(study, catalogue);
  if (on === 0 && off > 0) {
    yield {
      path: "population.source",
      message: `has no home in ${city.title}. Check the map, and that longitude and latitude are not swapped`,
    };
  }
}

function networkOddities(study: Study, catalogue: Catalogue): string[] {
  if (study.network.shape !== "imported") return [];
  const { network, population, mayMatchIds } = inputsOf(study, catalogue);
  const { title, counts } = network!.description;
  const match = mayMatchIds ? matchOf(network!, population) : undefined;
  const [placed, { agents }] = [match?.isMatched ? match.found.size : counts.nodes, study.population];
  const unknown = match?.unknown ?? [];
  const examples = `${count(unknown.length)}, such as “${unknown[0]}”`;
  const { family, colleagues, follows } = study.network;
  const added = [family && "family", colleagues > 0 && "colleagues", follows > 0 && "follows"].filter(
    Boolean,
  );
  const whole = `Set Agents to ${count(placed)} to fit it.`;
  return [
    match?.isMatched === false &&
      `Most nodes of ${title} are no ids of the population (${examples}), so people are placed on it at random.`,
    match?.isMatched &&
      unknown.length > 0 &&
      `Nodes of ${title} that are no ids of the population, and are left out with their ties: ${examples}.`,
    match?.isMatched &&
      match.attribute !== "id" &&
      `Nodes of ${title} are matched to people by their attribute ${match.attribute}.`,
    agents < placed &&
      `Only ${count(agents)} nodes of ${title} get an agent, and the rest are left out. ${whole}`,
    agents > placed &&
      `Agents who get no node of ${title}, and none of its ties: ${count(agents - placed)}. ${whole}`,
    added.length > 0 &&
      `The study adds ties to those of ${title}: ${added.join(", ")}. Switch them off under Network to run on the file alone.`,
    counts.directed === counts.edges &&
      !family &&
      colleagues === 0 &&
      `All ties of ${title} are follows, which carry posts only. Nobody has contacts to message or to tell.`,
  ].filter((oddity) => typeof oddity === "string");
}

export function inputOddities(study: Study, catalogue: Catalogue): string[] {
  const { off } = homesOn(study, catalogue);
  const homes =
    off === 0 ? [] : [`People whose home lies off the map, and who get one on it: ${count(off)}.`];
  const { network, population } = study;
  const followsPeople =
    network.family ||
    network.colleagues > 0 ||
    network.shape === "similarity" ||
    (network.shape === "communities" && network.groupBy !== "");
  const redrawn =
    network.fixed && !population.fixed && followsPeople
      ? [
          "Ties follow from who people are, so the network is the same in every replicate only if the people are too.",
        ]
      : [];
  const carriesWeights =
    population.draw === "each" &&
    frameOf(catalogue.get("population", population.source), population).isWeighted;
  const unweighted =
    carriesWeights && Object.keys(study.systems).some((id) => id !== "survey")
      ? [
          "Agents' weights count in survey shares and subgroups, and not in other metrics. To make those stand for the population, draw a sample by weight.",
        ]
      : [];
  return [...homes, ...redrawn, ...unweighted, ...networkOddities(study, catalogue)];
}
