import { mean } from "simple-statistics";
import { metricsNamed } from "../../kernel/metric.ts";
import { gini, total } from "../../kernel/shares.ts";
import { tally } from "./decision.ts";
import type { Parameters } from "./parameters.ts";
import { votersAt, type Meeting } from "./table.ts";

const metric = metricsNamed("meeting");

const consensus = metric(
  "consensus",
  "Consensus",
  "share",
  "The share of a group's voters who hold its commonest view, as a mean over groups.",
);
const shift = metric(
  "shift",
  "Opinion shift",
  "share",
  "Voters whose view differs from the one they had before any talk.",
);
const votersRight = metric(
  "votersRight",
  "Voters who are right",
  "share",
  "Voters who favour the right answer, where there is one.",
);
const pooled = metric(
  "pooled",
  "Private facts raised",
  "share",
  "Of the facts that not everyone knew, those that have been brought up.",
);
const dominance = metric(
  "dominance",
  "Inequality of speaking",
  "0 to 1",
  "The Gini coefficient of voters' remarks, as a mean over groups.",
);
const decided = metric(
  "decided",
  "Groups that decided",
  "share",
  "Groups that reached a decision under the rule.",
);
const right = metric(
  "right",
  "Groups that were right",
  "share",
  "Groups that decided on the right answer, where there is one.",
);
const views = metric("views", "Views", "share", "Voters who favour each answer.", {
  title: "Answer",
  whole: "voters",
});
const speaking = metric("speaking", "Speaking shares", "share", "Each role's share of all remarks so far.", {
  whole: "remarks",
  title: "Role",
});

export const METRICS = [consensus, shift, votersRight, pooled, dominance, decided, right, views, speaking];

export function parts({ options, roles }: Parameters): Record<string, [string, string][]> {
  return {
    [views.id]: options.map((option, index) => [String(index + 1), option]),
    [speaking.id]: roles.map(({ id }) => [id, id]),
  };
}

const shareOf = <Item>(items: Item[], test: (item: Item) => boolean) =>
  items.filter(test).length / items.length;

export function measureViews({ world, parameters, state: { tables } }: Meeting): void {
  const byTable = tables.map((table) => votersAt(parameters, table));
  const voters = byTable.flat();
  world.measure(
    consensus,
    mean(byTable.map((group) => tally(group.map(({ view }) => view)).most / group.length)),
  );
  world.measure(
    shift,
    shareOf(voters, ({ first, view }) => first !== null && view !== null && view !== first),
  );
  if (parameters.correct > 0)
    world.measure(
      votersRight,
      shareOf(voters, ({ view }) => view === parameters.correct),
    );
  for (const index of parameters.options.keys())
    world.measure(
      views,
      shareOf(voters, ({ view }) => view === index + 1),
      String(index + 1),
    );
}

export function measureTalk({ world, parameters, state: { tables } }: Meeting): void {
  const secrets = [...parameters.facts.keys()].filter((fact) => parameters.facts[fact]!.knownTo !== "all");
  if (secrets.length > 0)
    world.measure(pooled, mean(tables.map(({ raised }) => shareOf(secrets, (fact) => raised.has(fact)))));
  const members = tables.flatMap((table) => table.members);
  const remarks = total(members.map((member) => member.remarks));
  if (remarks === 0) return;
  world.measure(
    dominance,
    mean(tables.map((table) => gini(votersAt(parameters, table).map((voter) => voter.remarks)))),
  );
  for (const [index, { id }] of parameters.roles.entries())
    world.measure(
      speaking,
      total(members.map((member) => (member.role === index ? member.remarks : 0))) / remarks,
      id,
    );
}

export function measureDecisions(
  { world, parameters: { options, correct } }: Meeting,
  decisions: (number | null)[],
): void {
  if (options.length === 0) return;
  world.measure(
    decided,
    shareOf(decisions, (decision) => decision !== null),
  );
  if (correct > 0)
    world.measure(
      right,
      shareOf(decisions, (decision) => decision === correct),
    );
}
