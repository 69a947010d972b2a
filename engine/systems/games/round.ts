import { MINUTE } from "../../kernel/calendar.ts";
import type { Scope, Step } from "../../kernel/system.ts";
import type { World } from "../../kernel/world.ts";
import { EMOTION } from "../cognition/events.ts";
import { played, recalled, winnings, type Play } from "./events.ts";
import { measureRound, noTallies, type Tallies } from "./metrics.ts";
import type { Parameters } from "./parameters.ts";
import { payoffsOf, TENTHS } from "./payoffs.ts";
import { acceptOrRefuse, howMuchToReturn, howMuchToSend } from "./questions.ts";

/** What first movers expect at the start is drawn evenly up to this share: of returns, or of the least acceptable offer. */
const HIGHEST_EXPECTATION = { trust: 2 / 3, offer: 1 / 2, gift: 0 };

/** Each list has one entry per agent. */
export interface State {
  expects: number[];
  winnings: number[];
  tallies: Tallies;
}

export type Games = Scope<Parameters, State>;

export function initialState(world: World, { game }: Parameters): State {
  const { members } = world.people;
  return {
    expects: members.map((_, agent) =>
      world.trait("games.expects", agent).between(0, HIGHEST_EXPECTATION[game]),
    ),
    winnings: members.map(() => 0),
    tallies: noTallies(),
  };
}

export const roundSeconds = ({ roundMinutes }: Parameters) => Math.round(MINUTE * roundMinutes);

/** People were drawn at random, so neighbours in the list are strangers, and a smaller population has the same first pairs. */
function pairsOf({ world, parameters }: Games, round: number): Map<number, number> {
  const players = [...world.people.members.keys()].filter((agent) => world.people.isPerson(agent));
  const pairs = Math.floor(players.length / 2);
  const isShuffled = parameters.partners === "changing" && round > 1;
  const order = isShuffled
    ? world.random("games.partners", 0).sample(pairs, pairs)
    : Array.from({ length: pairs }, (_, pair) => pair);
  return new Map(order.map((second, first) => [players[2 * first]!, players[2 * second + 1]!]));
}

function playerOf({ world, parameters: { rule } }: Games, agent: number, round: number) {
  const random = world.trait("games.tastes", agent);
  const envy = random.between(0, 2 * rule.envy) * (1 + world.excess(EMOTION.anger, agent));
  return { round, envy, guilt: random.between(0, 2 * rule.guilt) };
}

/** Nothing is asked of someone who has nothing to decide. Their reply is `null`, and one that failed is `undefined`. */
function* repliesTo(
  games: Games,
  round: number,
  moves: { second: number; sent: number }[],
): Step<(number | null | undefined)[]> {
  const { world, parameters } = games;
  const isAsked = ({ sent }: { sent: number }) =>
    parameters.game === "offer" || (parameters.game === "trust" && sent > 0);
  const cases = moves
    .filter(isAsked)
    .map(({ second, sent }) => ({ agent: second, features: { ...playerOf(games, second, round), sent } }));
  const answers = yield* parameters.game === "offer"
    ? world.choose(acceptOrRefuse, parameters, cases)
    : world.rate(howMuchToReturn, parameters, cases);
  const next = answers.values();
  return moves.map((move) => (isAsked(move) ? (next.next().value ?? undefined) : null));
}

/** A refusal shows that the least acceptable offer is higher, and an acceptance that it is no higher. */
function learn({ parameters, state }: Games, agent: number, { sent, reply }: Play): void {
  if (reply === null) return;
  const before = state.expects[agent]!;
  const ofOffers =
    reply === 0 ? Math.max(before, (sent + 1) / TENTHS) : Math.min(before, (sent - 1) / TENTHS);
  const seen = parameters.game === "trust" ? reply / TENTHS : Math.max(0, ofOffers);
  state.expects[agent] = before + parameters.rule.learning * (seen - before);
}

function settle(games: Games, first: number, second: number, play: Play): void {
  const { world, parameters, state } = games;
  world.record(played, first, second, play);
  if (parameters.remembers) learn(games, first, play);
  for (const [agent, other, won] of [
    [first, second, play.first],
    [second, first, play.second],
  ] as const) {
    state.winnings[agent] = Math.round(100 * (state.winnings[agent]! + won)) / 100;
    world.track(winnings, agent, state.winnings[agent]);
    if (parameters.remembers || play.round === parameters.rounds)
      world.record(recalled, agent, other, { ...play, isFirst: agent === first });
  }
}

/** A pair in which an answer fails plays nothing in that round. Pairs do not see each other, so their order is no matter. */
export function* playRound(games: Games, round: number): Step {
  const { world, parameters, state } = games;
  const pairs = pairsOf(games, round);
  const movers = [...new Set(world.turns("games.turns", round - 1, [...pairs.keys()]).flat())];
  const cases = movers.map((agent) => ({
    agent,
    features: { ...playerOf(games, agent, round), expects: state.expects[agent]! },
  }));
  const amounts = yield* world.rate(howMuchToSend, parameters, cases);
  const moves = movers.flatMap((first, index) => {
    const sent = amounts[index] ?? null;
    return sent === null ? [] : [{ first, second: pairs.get(first)!, sent }];
  });
  const replies = yield* repliesTo(games, round, moves);

  const plays: Play[] = [];
  for (const [index, move] of moves.entries()) {
    const reply = replies[index];
    if (reply === undefined) continue;
    const [first, second] = payoffsOf(parameters, move.sent, reply ?? 0);
    plays.push({ round, sent: move.sent, reply, first, second });
    settle(games, move.first, move.second, plays.at(-1)!);
  }
  measureRound(world, parameters, plays, state.tallies);
  if (round < parameters.rounds) games.queue(world.now + roundSeconds(parameters), "playRound", round + 1);
}
