import { z } from "zod";
import { eventKind, type DataOf, type EventKind, type Variable } from "../../kernel/system.ts";
import { dollars } from "../../wording.ts";
import type { Parameters } from "./parameters.ts";
import { TENTHS, transferOf } from "./payoffs.ts";

const shape = {
  round: z.int().describe("From 1"),
  sent: z.int().describe("Tenths of the stake that the first mover sent, offered or gave"),
  reply: z
    .int()
    .nullable()
    .describe(
      "Tenths of what arrived that were returned, or 1 for accepted and 0 for refused. Empty if nothing was asked",
    ),
  first: z.number().describe("The first mover's dollars"),
  second: z.number().describe("The second mover's dollars"),
};

export const played = eventKind({
  id: "games.played",
  description: "The agent, as first mover, played a round with the other.",
  shape,
});
export type Play = DataOf<typeof played>;

const recollection = z.object({ ...shape, isFirst: z.boolean().describe("Whether the agent moved first") });
type Recollection = z.output<typeof recollection>;

function recount(
  { round, sent, reply, first, second, isFirst }: Recollection,
  parameters: Parameters,
): string {
  const { game, stake, words } = parameters;
  const [mover, replier] = isFirst ? ["you", words.partner] : [words.partner, "you"];
  const verb = { trust: "sent", offer: "offered", gift: "gave" }[game];
  const { given, arrives } = transferOf(parameters, sent);
  const answer =
    game === "trust"
      ? `returned ${dollars(Math.round(100 * (arrives - second)) / 100)} of ${dollars(arrives)}`
      : reply
        ? "accepted"
        : "refused";
  const ending = reply === null ? "" : `, and ${replier} ${answer}`;
  return `In round ${round} ${mover} ${verb} ${dollars(given)} of ${dollars(stake)}${ending}. You got ${dollars(isFirst ? first : second)}.`;
}

export const recalled: EventKind<Recollection, Parameters> = {
  id: "games.recalled",
  description: "What a player remembers of a round. Without memory, only the last is kept, for interviews.",
  data: recollection,
  memory: ({ data }, parameters) => recount(data, parameters),
  impact: ({ data: { first, second, isFirst, sent } }) => {
    const isWronged = isFirst ? first < second || first === 0 : second < first / 2 && sent < TENTHS / 2;
    return { importance: 4, stirs: isWronged ? { anger: 2 } : { joy: 1 }, about: "the game" };
  },
};

export const winnings: Variable = {
  id: "games.winnings",
  title: "Winnings",
  description: "The agent's dollars over all rounds so far.",
  unit: "$",
  isDerived: true,
  words: (value) => `You have won ${dollars(value)} in the game.`,
};
