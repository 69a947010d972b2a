import { isDeepStrictEqual } from "node:util";
import { InputError, PopulaceError } from "../../errors.ts";
import { basesOf, hostOf } from "./address.ts";
import type { Endpoint } from "./endpoint.ts";
import { isPassing } from "./failures.ts";
import { probe, type Probing } from "./probe.ts";
import type { Profile, SavedServer, ServerSettings } from "./settings.ts";

export type Finding = { host: string } & ({ base: string; profile: Profile } | { error: unknown });

type Connect = (base: string) => Promise<Endpoint>;

const MAY_BE_ELSEWHERE = ["server-wrong-path", "server-not-an-api"];

async function find(address: string, model: string, connect: Connect, probing: Probing): Promise<Finding> {
  const host = hostOf(address);
  const errors: unknown[] = [];
  for (const base of basesOf(address)) {
    try {
      return { host, base, profile: await probe(await connect(base), model, probing) };
    } catch (error) {
      if (!(error instanceof PopulaceError && MAY_BE_ELSEWHERE.includes(error.code))) return { host, error };
      errors.push(error);
    }
  }
  return { host, error: errors[0] };
}

const described = ({ model, build, answersAs }: Profile) =>
  `${answersAs ?? model}${build === "" ? "" : ` (${build})`}`;

const readingOf = ({ abilities }: Profile) => ({ ...abilities, refuses: undefined });

/** Why an endpoint cannot stand in for the pool's first. */
function mismatch(host: string, profile: Profile, first: { host: string; profile: Profile }) {
  if (profile.model !== first.profile.model || described(profile) !== described(first.profile)) {
    return new InputError(
      "server-other-model",
      `${host} serves ${described(profile)}, but ${first.host} serves ${described(first.profile)}. A pool has one model.`,
    );
  }
  if (isDeepStrictEqual(readingOf(profile), readingOf(first.profile))) return undefined;
  return new InputError(
    "server-other-method",
    `${host} cannot be asked in the same way as ${first.host}, so their answers would differ. Add it by itself.`,
  );
}

/** Probes each endpoint of a pool, and holds it against the first that answers. */
export async function testEndpoints(
  { endpoints, model }: ServerSettings,
  connect: Connect,
  probing: Probing,
): Promise<Finding[]> {
  const bases = endpoints.map(({ address }) => basesOf(address)[0]!);
  const repeated = bases.find((base, index) => bases.indexOf(base) < index);
  if (repeated !== undefined) throw new InputError("bad-server-address", `${repeated} is listed twice.`);

  const findings = await Promise.all(endpoints.map(({ address }) => find(address, model, connect, probing)));
  const first = findings.find((finding) => "profile" in finding);
  return findings.map((finding) => {
    const error = "profile" in finding && mismatch(finding.host, finding.profile, first!);
    return error ? { host: finding.host, error } : finding;
  });
}

/** Whether an endpoint is now another model than the saved one, or must be asked in another way. */
export function hasChanged(saved: Profile, now: Profile): boolean {
  const refusesMore = now.abilities.refuses.some((name) => !saved.abilities.refuses.includes(name));
  return refusesMore || mismatch("", now, { host: "", profile: saved }) !== undefined;
}

/** A saved pool stays usable while some of it is down, since each endpoint is checked before its first question. */
export function excusingAbsent(findings: Finding[], { endpoints }: ServerSettings, saved?: SavedServer) {
  const isAnyAsSaved =
    saved && findings.some((each) => "profile" in each && !hasChanged(saved, each.profile));
  return findings.map((finding, index): Finding => {
    if (!isAnyAsSaved || !("error" in finding && isPassing(finding.error))) return finding;
    const known = saved.endpoints.find(({ address }) => basesOf(endpoints[index]!.address).includes(address));
    return known ? { host: finding.host, base: known.address, profile: saved } : finding;
  });
}

/** What all endpoints accept, and where each has its API. Throws the first failure. */
export function agreed(findings: Finding[]): { bases: string[]; profile: Profile } {
  const found = findings.map((finding) => {
    if ("error" in finding) throw finding.error;
    return finding;
  });
  const { model, build, isListed, answersAs, abilities } = found[0]!.profile;
  const refuses = [...new Set(found.flatMap((each) => each.profile.abilities.refuses))].sort();
  return {
    bases: found.map(({ base }) => base),
    profile: { model, build, isListed, answersAs, abilities: { ...abilities, refuses } },
  };
}
