import { money, plural } from "../../wording.ts";
import type { ServerAbilities } from "../language-model.ts";
import { hostOf, isInTheClear, isLoopback } from "./address.ts";
import type { SavedServer } from "./settings.ts";

const HOSTS_NAMED = 3;

export function hostsOf({ endpoints }: Pick<SavedServer, "endpoints">): string {
  const hosts = [...new Set(endpoints.map(({ address }) => hostOf(address)))];
  const others = hosts.length - HOSTS_NAMED;
  return new Intl.ListFormat("en").format(
    others > 1 ? [...hosts.slice(0, HOSTS_NAMED), plural(others, "other")] : hosts,
  );
}

/** What the user is told before a persona is sent. */
export function departureTo(server: SavedServer): string {
  const { endpoints, inputPrice, outputPrice } = server;
  const addresses = endpoints.map(({ address }) => address);
  const elsewhere = endpoints.filter(({ address }) => !isLoopback(address));
  return [
    elsewhere.length === 0
      ? `Personas, memories and questions go to ${hostsOf(server)} on this computer, and leave it only if passed on from there.`
      : `Personas, memories and questions will leave this computer for ${hostsOf({ endpoints: elsewhere })}${addresses.some(isInTheClear) ? ", unencrypted" : ""}.`,
    ...(inputPrice + outputPrice > 0
      ? [`A million tokens cost ${money(inputPrice)} to read and ${money(outputPrice)} to write.`]
      : []),
  ].join(" ");
}

/** What takes the place of label probabilities, where a server cannot give them. */
export const fallbackOf = ({ enforcesFormat }: ServerAbilities) =>
  enforcesFormat
    ? "constrained sampling"
    : "sampling with no constraint, where a reply that is no allowed answer fails";

/** The questions that a server with log-probabilities cannot weigh. */
export function unweighable({ topLogprobs, continues, wholeNumbers }: ServerAbilities): string {
  const labels = continues ? "" : wholeNumbers ? " or a label below 0 or above 99" : " or a label such as 10";
  return `more than ${topLogprobs} answers${labels}`;
}

export function abilitiesInWords(abilities: ServerAbilities): string {
  const { topLogprobs, continues, thinks, refuses } = abilities;
  const notTaken = refuses.filter((name) => ["seed", "temperature"].includes(name));
  return [
    topLogprobs === 0
      ? `It gives no log-probabilities, so choices are read by ${fallbackOf(abilities)}.`
      : `Choices are read from its log-probabilities, and those with ${unweighable(abilities)} by ${fallbackOf(abilities)}.`,
    ...(continues ? [] : ["The first word of a reply cannot be written for it."]),
    ...(thinks ? ["The model thinks before it answers, which takes many more tokens."] : []),
    ...(notTaken.length > 0 ? [`It takes no ${notTaken.join(" and no ")}.`] : []),
  ].join(" ");
}
