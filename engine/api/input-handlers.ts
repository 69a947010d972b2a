import { z } from "zod";
import { basemapOf } from "../analysis/map/basemap.ts";
import { InputError } from "../errors.ts";
import { isShipped } from "../inputs/catalogue.ts";
import { unpackMap, unpackScenery } from "../inputs/city/city.ts";
import { shippedFile } from "../inputs/city/shipped.ts";
import { givenMapping } from "../inputs/people/mapping.ts";
import { checkStudy } from "../study/design/check.ts";
import { sampleSummary } from "../study/design/sample-summary.ts";
import { requireUnneeded } from "../study/queue/needed-by-unfinished.ts";
import { handler, identifier } from "./handler.ts";

export const title = z.string().trim().min(1, "must not be empty").max(100);
export const box = z.tuple([z.number(), z.number(), z.number(), z.number()]);
export const countProperty = z.string().trim().max(200).optional();
export const sheet = z.string().min(1, "must not be empty").max(200);
const uploaded = z.strictObject({ upload: identifier, name: z.string().max(300) });

export const inputHandlers = {
  inputs: handler({}, ({ engine: { catalogue } }) => ({
    cities: catalogue.list("city").map((city) => ({ ...city, isShipped: isShipped("city", city.id) })),
    networks: catalogue.list("network"),
    questionnaires: catalogue.list("survey"),
    populations: catalogue
      .list("population")
      .map((each) => ({ ...each, isShipped: isShipped("population", each.id) })),
  })),

  removeInput: handler({ id: identifier }, async ({ engine: { workspace } }, { id }) => {
    requireUnneeded(workspace, id, "input-in-use");
    workspace.reserve.spendOn(() => workspace.inputs.remove(id));
    await workspace.diskUse.giveBack();
  }),

  upload: handler({ upload: identifier.optional(), base64: z.string() }, ({ engine }, { upload, base64 }) =>
    engine.imports.upload(upload, Buffer.from(base64, "base64")),
  ),

  /** The source is an upload, or the id of an imported population. `peopleImport` tells how the reading goes. */
  startPeopleImport: handler({ source: z.union([uploaded, identifier]) }, ({ engine }, { source }) => {
    const { imports, catalogue } = engine;
    return imports.people.start(
      typeof source === "string" ? catalogue.get("population", source) : imports.uploaded(source),
    );
  }),

  /** Reads another sheet of the workbook that is open. */
  choosePeopleSheet: handler({ sheet }, ({ engine }, input) =>
    engine.imports.people.chooseSheet(input.sheet),
  ),

  peopleImport: handler({}, ({ engine }) => engine.imports.people.state),

  /** The first rows of the table that has been read, and the mapping that is proposed for it. */
  peopleTable: handler({}, ({ engine }) => engine.imports.people.overview()),

  readPeopleMapping: handler({ file: uploaded }, ({ engine: { imports } }, { file }) =>
    imports.people.readMapping(imports.uploaded(file)),
  ),

  reviewPeople: handler({ mapping: givenMapping, column: z.string().optional() }, ({ engine }, input) =>
    engine.imports.people.review(input.mapping, input.column),
  ),

  keepPeople: handler({ title, mapping: givenMapping }, ({ engine }, input) =>
    engine.imports.people.keep(input.mapping, input.title),
  ),

  discardPeople: handler({}, ({ engine }) => engine.imports.people.discard()),

  /** `null` while the settings under `population` are wrong. */
  sampleSummary: handler(
    { document: z.unknown(), column: z.string().optional() },
    ({ engine: { catalogue } }, { document, column }) => {
      const { study, issues } = checkStudy(document, catalogue);
      const isWrong = issues.some(({ path }) => /^(population\.(?!agents)|network\.source)/.test(path));
      return study === null || isWrong ? null : sampleSummary(study, catalogue, column);
    },
  ),

  addNetwork: handler(
    { title, file: uploaded, nodes: uploaded.optional(), directed: z.boolean().optional() },
    ({ engine: { imports } }, { file, nodes, ...rest }) =>
      imports.addNetwork({ ...rest, file: imports.uploaded(file), nodes: nodes && imports.uploaded(nodes) }),
  ),

  addQuestionnaire: handler({ file: uploaded }, ({ engine: { imports } }, input) =>
    imports.addQuestionnaire(imports.uploaded(input.file)),
  ),

  /** Sends the name to Nominatim. */
  searchPlaces: handler(
    { name: z.string().trim().min(1, "must not be empty").max(200) },
    ({ engine }, { name }) => engine.mapDownloads.search(name),
  ),

  /** The map is an upload, a box to download, or the id of a city that ships with the program. */
  startCityImport: handler(
    {
      title,
      map: z.union([uploaded, box, identifier]),
      gtfs: uploaded.optional(),
      zones: uploaded.optional(),
      countProperty,
    },
    ({ engine: { imports } }, { map, gtfs, zones, ...rest }) => {
      if (typeof map === "string" && !isShipped("city", map))
        throw new InputError("no-such-city", `${map} is not built in.`);
      const source = typeof map === "string" ? shippedFile(map) : map;
      imports.startCity({
        ...rest,
        map: "upload" in source ? imports.uploaded(source) : source,
        gtfs: gtfs && imports.uploaded(gtfs),
        zones: zones && imports.uploaded(zones),
      });
    },
  ),

  cityImport: handler({}, ({ engine }) => engine.imports.state),

  keepCity: handler({}, ({ engine }) => engine.imports.keepCity()),

  discardCity: handler({}, ({ engine }) => engine.imports.discardCity()),

  /** Of a city in the workspace, or of the one being previewed. */
  basemap: handler({ city: identifier }, ({ engine: { imports, catalogue } }, { city }) => {
    const { previewed } = imports;
    const isPreviewed = previewed?.description.id === city;
    const { description, content } = isPreviewed ? previewed : catalogue.get("city", city);
    return basemapOf(
      description,
      unpackMap(content),
      isPreviewed ? unpackScenery(previewed.scenery) : catalogue.scenery(city),
    );
  }),
};
