import { z } from "zod";
import type { ChoiceQuestion, RatingQuestion, Scale } from "../../kernel/question.ts";
import { logit } from "../../kernel/shares.ts";
import { dollars } from "../../wording.ts";
import type { Parameters } from "./parameters.ts";
import { payoffsOf, TENTHS, transferOf, utilityOf } from "./payoffs.ts";

const AMOUNTS = Array.from({ length: TENTHS + 1 }, (_, tenths) => tenths);
/** How unsure a proposer is of the least share that will be accepted. */
const DOUBT = 0.08;

const tenthsOf = (sum: number): Scale => ({
  min: 0,
  max: TENTHS,
  minLabel: "nothing",
  maxLabel: `all ${dollars(sum)}`,
  isAmount: true,
});

const player = {
  round: z.int().describe("From 1"),
  envy: z.number().describe("Their dislike of having less, which anger raises"),
  guilt: z.number().describe("Their dislike of having more"),
};

const SETTING =
  "{{introduction}} {{#round}}This is round {{round}} of {{rounds}}, each with {{company}}. {{/round}}{{^round}}You play only once. {{/round}}";

function setting(round: number, { words, rounds, partners, stake, multiplier }: Parameters) {
  return {
    introduction: words.introduction,
    other: words.partner,
    round: rounds > 1 && String(round),
    rounds: String(rounds),
    company: partners === "fixed" ? "the same person" : "someone drawn anew",
    stake: dollars(stake),
    multiplier: String(multiplier),
  };
}

const moving = z.object({
  ...player,
  expects: z
    .number()
    .describe("The share that they expect back, or that they take to be the least acceptable"),
});
type Moving = z.output<typeof moving>;

function worthOfSending(sent: number, features: Moving, parameters: Parameters): number {
  const reply = parameters.game === "trust" ? TENTHS * features.expects : 1;
  const utility = utilityOf(...payoffsOf(parameters, sent, reply), features);
  if (parameters.game !== "offer") return utility;
  return utility / (1 + Math.exp((features.expects - sent / TENTHS) / DOUBT));
}

export const howMuchToSend: RatingQuestion<Moving, Parameters> = {
  id: "games.send",
  title: "First move: how much?",
  form: "rating",
  features: moving,
  prompt:
    `${SETTING}You are given {{stake}}. ` +
    "{{#trust}}Whatever you send is multiplied by {{multiplier}} and goes to {{other}}, who may then return any part of it. How many tenths of your money do you send?{{/trust}}" +
    "{{#offer}}You offer part of it to {{other}}. If they accept, you keep the rest. If they refuse, you both get nothing. How many tenths of it do you offer?{{/offer}}" +
    "{{#gift}}You may give any part of it to {{other}}, who has no say. How many tenths of it do you give?{{/gift}}",
  words: ({ round }, parameters) => ({ ...setting(round, parameters), [parameters.game]: true }),
  scale: ({ stake }) => tenthsOf(stake),
  ruleInWords:
    "Weigh one's own money against inequality, given what one expects of the other, with some noise.",
  rule: (features, parameters) =>
    logit(
      AMOUNTS.map((sent) => worthOfSending(sent, features, parameters)),
      parameters.rule.noise * parameters.stake,
    ),
};

const replying = z.object({ ...player, sent: z.int().describe("Tenths of the stake") });
type Replying = z.output<typeof replying>;

function weighReplies(replies: number[], features: Replying, parameters: Parameters): number[] {
  const utilities = replies.map((reply) => {
    const [first, second] = payoffsOf(parameters, features.sent, reply);
    return utilityOf(second, first, features);
  });
  return logit(utilities, parameters.rule.noise * parameters.stake);
}

function received({ round, sent }: Replying, parameters: Parameters) {
  const { given, arrives } = transferOf(parameters, sent);
  const kept = payoffsOf({ ...parameters, game: "gift" }, sent, 0)[0];
  return {
    ...setting(round, parameters),
    given: dollars(given),
    arrives: dollars(arrives),
    kept: dollars(kept),
  };
}

export const howMuchToReturn: RatingQuestion<Replying, Parameters> = {
  id: "games.return",
  title: "Second move: how much back?",
  form: "rating",
  features: replying,
  prompt:
    `${SETTING}Out of {{stake}}, {{other}} kept {{kept}} and sent you {{given}}. It was multiplied by {{multiplier}}, so you have {{arrives}}. ` +
    "How many tenths of that do you send back?",
  words: received,
  scale: (parameters, { sent }) => tenthsOf(transferOf(parameters, sent).arrives),
  ruleInWords: "Weigh one's own money against inequality, with some noise.",
  rule: (features, parameters) => weighReplies(AMOUNTS, features, parameters),
};

export const acceptOrRefuse: ChoiceQuestion<Replying, Parameters> = {
  id: "games.accept",
  title: "Second move: accept or refuse?",
  form: "choice",
  features: replying,
  prompt: `${SETTING}Out of {{stake}}, {{other}} offers you {{given}} and would keep {{kept}}. What do you do?`,
  words: received,
  options: (features, parameters) => [
    "Refuse, so that you both get nothing",
    `Accept, and get ${received(features, parameters).given}`,
  ],
  ruleInWords: "Refuse when the inequality of an offer outweighs its money, with some noise.",
  rule: (features, parameters) => weighReplies([0, 1], features, parameters),
};
