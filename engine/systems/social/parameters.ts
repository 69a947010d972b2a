import type { z } from "zod";
import { count, group, oneOf, quantity, text, toggle } from "../../kernel/parameters.ts";

const chance = (title: string, description: string, initial: number) =>
  quantity({ title, description, min: 0, max: 1, default: initial, readBy: "rules" });
const when = (...condition: [string, ...string[]]) => ({ onlyWhen: condition });

const exposure = group("Exposure", "Whose posts an agent can see, and which of them the feed shows.", {
  scope: oneOf({
    title: "Posts come from",
    description: "Neighbours are contacts, and accounts that one follows.",
    options: { neighbours: "Neighbours only", steps: "Within a few steps", everyone: "Everyone" },
    default: "neighbours",
  }),
  steps: count({
    title: "Steps",
    description: "2 adds the neighbours of neighbours. A visit takes time for everyone within reach.",
    min: 1,
    max: 6,
    default: 2,
    ...when("scope", "steps"),
  }),
  feed: oneOf({
    title: "Feed",
    description: "Hot weighs likes against age. Interest is taste for the subject, agreement and closeness.",
    options: { chronological: "Newest first", hot: "Hot", interest: "By interest", random: "Random" },
    default: "chronological",
  }),
  length: count({
    title: "Posts per visit",
    description: "At most. Nobody is shown a post twice.",
    min: 1,
    max: 100,
    default: 5,
  }),
  overlooked: quantity({
    title: "Share overlooked",
    description: "Noise: the chance of not noticing a post in the feed.",
    min: 0,
    max: 1,
    default: 0,
  }),
  misreading: quantity({
    title: "Misreading of views",
    description: "Noise: a view is read as up to this much higher or lower than it is.",
    unit: "points",
    min: 0,
    max: 10,
    default: 0,
    readBy: "rules",
  }),
  lifeHours: quantity({
    title: "Life of a message",
    description:
      "Anything older is no longer shown, nor a post older than one that the agent saw eight full feeds ago.",
    unit: "hours",
    min: 0.1,
    max: 8760,
    default: 48,
    advanced: true,
  }),
  pool: count({
    title: "Posts ranked",
    description: "Where more could be shown, the feed ranks a random sample of this size.",
    min: 1,
    max: 10_000,
    default: 100,
    advanced: true,
  }),
});

const sharing = group("Passing stories on", "Stories are released on the timeline.", {
  chance: chance("Chance of sharing", "Of a calm agent, on each visit on which they meet the story.", 0.1),
  pull: quantity({
    title: "Pull of emotion",
    description: "At the height of agitation, meeting a story counts as this many more meetings.",
    min: 0,
    max: 100,
    default: 4,
    readBy: "rules",
  }),
  privately: chance("Share who tell contacts", "Of those who pass it on. The others repost it.", 0.5),
  tellings: count({
    title: "Contacts told",
    description: "By someone who tells contacts, one on each visit.",
    min: 1,
    max: 200,
    default: 5,
  }),
  labelEffect: chance("Effect of a warning", "The share by which a label lowers arousal and sharing.", 0.5),
  halfLifeHours: quantity({
    title: "Half-life of arousal",
    description: "How fast the feeling that a story stirs fades.",
    unit: "hours",
    min: 0.1,
    max: 8760,
    default: 48,
    advanced: true,
  }),
});

const everyday = group("Everyday activity", "All that agents do on the platform apart from stories.", {
  isOn: toggle({
    title: "Agents post, chat and react",
    description: "Off, they only pass on stories, which takes a model far less time.",
    default: true,
  }),
  post: chance("Chance of posting", "On a visit. Strong feelings raise it.", 0.15),
  contact: chance("Chance of getting in touch", "On a visit. Loneliness raises it.", 0.2),
  like: chance("Chance of liking", "A post of middling interest. More interest raises it.", 0.2),
  dislike: chance("Chance of disliking", "Less interest raises it.", 0.03),
  comment: chance("Chance of commenting", "Whatever the interest.", 0.04),
  repost: chance("Chance of reposting", "More interest raises it.", 0.03),
  follow: chance("Chance of following", "A stranger who wrote the post. More interest raises it.", 0.05),
  unfollow: chance("Chance of unfollowing", "An account that one follows. Less interest raises it.", 0.01),
  mostReplies: count({
    title: "Replies in a row",
    description: "An exchange of direct messages ends after this many.",
    min: 0,
    max: 20,
    default: 2,
    advanced: true,
  }),
});

const pull = (title: string, initial: number) =>
  quantity({
    title,
    description: "Multiplies the tie's strength in the choice of whom to contact.",
    min: 0,
    max: 100,
    default: initial,
    readBy: "rules",
  });

const contact = group(
  "Getting in touch",
  "Whom agents turn to, by what means, and what it does to the tie.",
  {
    inPerson: toggle({
      title: "Talk in person too",
      description: "With the city on, only at the same place. The supervisor hears none of it.",
      default: true,
    }),
    inPersonShare: chance(
      "Share in person",
      "With the city off. At the same place nearly all is in person.",
      0.25,
    ),
    family: pull("Pull of family", 1.5),
    friend: pull("Pull of friends", 1),
    colleague: pull("Pull of colleagues", 0.6),
    change: quantity({
      title: "Effect on a tie",
      description: "The share of the way to 100 by which a message strengthens a tie, or to 0 if it is curt.",
      min: 0,
      max: 0.5,
      default: 0.02,
    }),
  },
);

const judged = when("judge", "rule", "mind");

const supervisor = group("Supervisor", "It judges every online message before anyone sees it.", {
  judge: oneOf({
    title: "Judged by",
    description: "Where rules make the agents' decisions, they make the supervisor's too.",
    options: { nobody: "Nobody", rule: "A rule with error rates", mind: "The study's model" },
    default: "nobody",
  }),
  filter: oneOf({
    title: "Filtering",
    description: "What happens to a flagged message.",
    options: { none: "Let it through", label: "Label it", remove: "Remove it" },
    default: "none",
    ...judged,
  }),
  ban: oneOf({
    title: "Banning",
    description: "What happens to a sender who is flagged again and again.",
    options: { none: "Nothing", tie: "Cut the tie that it travels on", account: "Suspend the account" },
    default: "none",
    ...judged,
  }),
  strikes: count({
    title: "Ban from strike",
    description: "Banning applies from this flagged message of a sender onward.",
    min: 1,
    max: 1000,
    default: 3,
    ...judged,
  }),
  missRate: quantity({
    title: "Miss rate",
    description: "The rule lets this share of messages with a harmful story pass.",
    min: 0,
    max: 1,
    default: 0.1,
    ...judged,
  }),
  falseAlarmRate: quantity({
    title: "False alarm rate",
    description: "The rule flags this share of all other messages.",
    min: 0,
    max: 1,
    default: 0.01,
    ...judged,
  }),
  policy: text({
    title: "Policy",
    description: "It completes “The platform forbids …”.",
    limit: 1000,
    default: "messages that inflame anger or fear with unproven claims",
    readBy: "model",
    ...when("judge", "mind"),
  }),
});

export const parameters = group(
  "Social platform",
  "Agents post, message and pass on stories over their network, under a supervisor if you set one.",
  {
    tickHours: quantity({
      title: "Time between steps",
      description:
        "An agent visits the platform once in a step at most, unless the schedule is asynchronous.",
      unit: "hours",
      min: 0.1,
      max: 8760,
      default: 1,
    }),
    rhythm: oneOf({
      title: "Rhythm",
      description: "With the city on, nobody visits while asleep, and people visit more at home.",
      options: {
        daily: "Daily, with an evening peak",
        flat: "Even over the day",
        always: "Everyone, every step",
      },
      default: "daily",
    }),
    visitsPerDay: quantity({
      title: "Visits a day",
      description: "The mean per agent, as far as there are enough steps.",
      min: 0,
      max: 240,
      default: 6,
      ...when("rhythm", "daily", "flat"),
    }),
    messageTokens: count({
      title: "Longest message",
      description: "A message that reaches this length is cut back to its last full sentence.",
      unit: "tokens",
      min: 8,
      max: 400,
      default: 40,
      readBy: "model",
    }),
    exposure,
    sharing,
    everyday,
    contact,
    supervisor,
  },
);

export type Parameters = z.output<typeof parameters>;
