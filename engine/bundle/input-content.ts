import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { z } from "zod";
import { unpackMap, unpackScenery } from "../inputs/city/city.ts";
import { causeOf } from "../inputs/files.ts";
import { requireNoExcess } from "../inputs/json.ts";
import { requireShortLines } from "../inputs/line-limits.ts";
import { isPacked, PackedColumns } from "../inputs/people/stored.ts";
import { TIE_KINDS } from "../kernel/network.ts";
import type { recordSchema } from "./format.ts";

type Listed = z.output<typeof recordSchema>["inputs"][number];

const [list, part, place] = [z.array(z.unknown()), z.looseObject({}), z.int().nonnegative()];
const cityMap = z.object({
  origin: z.tuple([z.number(), z.number()]),
  streets: part,
  places: list,
  openingHours: list,
  homes: part,
  districts: list,
  busLines: list,
});
const network = z
  .object({
    nodes: z.array(z.string()),
    aliases: z.record(z.string(), z.array(z.string().nullable())),
    edges: z.array(z.tuple([place, place, z.enum(TIE_KINDS), z.number().nullable()])),
  })
  .refine(({ nodes, edges }) => edges.every(([a, b]) => Math.max(a, b) < nodes.length));

function isSound({ kind, description }: Listed, content: Buffer, scenery: string | undefined): boolean {
  const file = { name: "it" };
  if (kind === "city")
    return z.validate(cityMap, unpackMap(content)) && z.validate(part, unpackScenery(readFileSync(scenery!)));
  if (kind === "network") {
    const json = content.toString();
    requireNoExcess(file, json);
    return z.validate(network, JSON.parse(json));
  }
  // Populations are remembered under this hash, so a false one could stand in for the user's own.
  if (description.packed && description.packed.sha256 !== hash("sha256", content)) return false;
  if (isPacked(content)) return new PackedColumns(description.title, content).isSound();
  requireShortLines(file, content.toString());
  return true;
}

/** The manifest's hashes show only that an input is as the bundle's maker left it. This shows that it can be read. */
export function requireReadable(input: Listed, contentPath: string, sceneryPath: string | undefined): void {
  let cause = "";
  try {
    if (isSound(input, readFileSync(contentPath), sceneryPath)) return;
  } catch (error) {
    cause = `: ${causeOf(error)}`;
  }
  throw new Error(`its ${input.kind} ${input.description.id} cannot be read${cause}`);
}
