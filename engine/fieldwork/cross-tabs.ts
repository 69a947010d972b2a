import { grouping, groupOf, MOST_GROUPS, type Group } from "../analysis/groups.ts";
import { shareOverReplicates } from "../analysis/people/weighted.ts";
import { partId } from "../kernel/metric.ts";
import type { Ask } from "../systems/survey/questionnaire.ts";
import { share as shareMetric } from "../systems/survey/wave.ts";
import type { Facilities } from "./facilities.ts";
import { roundOf } from "./orders.ts";
import { surveyData, type SurveyData } from "./responses.ts";

const EVERYONE = "All respondents";
/** A split by the answer to another question names it after this. */
const BY_ANSWER = "answer:";

export interface TabQuery {
  study: string;
  source: string;
  key: string;
  /** Of a wave that repeats. Each arm's last, if unset. */
  time?: number;
  /** A trait, a state or an answer. Empty for no split. */
  by: string;
  withTouched: boolean;
}

interface Answer {
  arm: string;
  replicate: number;
  /** `null` where the answer failed. */
  label: string | null;
  group: Group;
  weight: number;
}

const labelIn = (ask: Ask | undefined, code: number | null) => ask?.labels[ask.codes.indexOf(code!)] ?? null;

function splitter(
  facilities: Facilities,
  { run, asks, responses }: SurveyData,
  by: string,
  time: number,
): (agent: number) => Group {
  if (by === "") return () => ({ value: EVERYONE, label: EVERYONE });
  if (by.startsWith(BY_ANSWER)) {
    const ask = asks.find(({ key }) => BY_ANSWER + key === by);
    const codes = new Map(
      responses
        .filter((each) => each.key === ask?.key && each.time === time)
        .map(({ agent, code }) => [agent, code]),
    );
    return (agent) => {
      const label = labelIn(ask, codes.get(agent) ?? null);
      return { value: label === null ? null : ask!.labels.indexOf(label), label };
    };
  }
  using open = facilities.runs.open(run.id);
  return groupOf(open, by, time);
}

function tally(answers: Answer[], labels: string[]) {
  const valid = answers.filter(({ label }) => label !== null);
  const cells = labels.map((wanted) => {
    const isWanted = ({ label }: Answer) => label === wanted;
    const { estimate, ...limits } = shareOverReplicates(valid, isWanted);
    return { count: valid.filter(isWanted).length, share: valid.length > 0 ? estimate : null, ...limits };
  });
  return {
    answers: valid.length,
    failed: answers.length - valid.length,
    replicates: new Set(valid.map(({ replicate }) => replicate)).size,
    cells,
  };
}

/** The answers to one question by arm and group. Arms may word their answers differently, so these are matched by label. */
export function crossTab(
  facilities: Facilities,
  { study, source, key, by, withTouched, time: wanted }: TabQuery,
) {
  const all = Array.from(surveyData(facilities, study, source));
  const isRound = roundOf(source) !== undefined;
  const data = all.filter(({ run }) => isRound || withTouched || !run.result?.byHand);
  const times = [...new Set(data.flatMap(({ responses }) => responses.map(({ time }) => time)))].sort(
    (a, b) => a - b,
  );
  const lastTimes = new Map<string, number>();
  for (const { run, responses } of data)
    lastTimes.set(run.arm, Math.max(lastTimes.get(run.arm) ?? 0, responses.at(-1)?.time ?? 0));
  const timeIn = (arm: string) => wanted ?? lastTimes.get(arm)!;
  const labels = new Set<string>();
  const asksByArm = new Map<string, Ask>();
  let isStated = false;
  const answers = data.flatMap((each): Answer[] => {
    const { run, asks, responses } = each;
    const time = timeIn(run.arm);
    const ask = asks.find((candidate) => candidate.key === key);
    const own = responses.filter((response) => response.key === key && response.time === time);
    if (ask === undefined || own.length === 0) return [];
    asksByArm.set(run.arm, ask);
    isStated ||= ask.item.weights.length > 0 || (ask.item.type === "rating" && ask.item.follows !== "");
    for (const label of ask.labels) labels.add(label);
    const split = splitter(facilities, each, by, time);
    return own.map(({ agent, code }) => ({
      arm: run.arm,
      replicate: run.replicate,
      label: labelIn(ask, code),
      group: split(agent),
      weight: each.respondents[agent]!.weight,
    }));
  });

  const { nameOf, names } = grouping(answers.map(({ group }) => group));
  const byGroup = Map.groupBy(answers, ({ group }) => nameOf(group));
  const rowsOf = (group: string, members: Answer[]) =>
    Array.from(
      Map.groupBy(members, ({ arm }) => arm),
      ([arm, own]) => ({ arm, group, time: timeIn(arm), ...tally(own, [...labels]) }),
    );
  const groups = names.filter((name) => byGroup.has(name));
  return {
    times,
    labels: [...labels],
    /** Whether rules have anything but even chances to go by. */
    isStated: isStated as boolean,
    wordings: Object.fromEntries(asksByArm.entries().map(([arm, { wording }]) => [arm, wording])),
    /** By arm, the metric behind each label's share. A round has none. */
    metrics: Object.fromEntries(
      asksByArm.entries().map(([arm, ask]) => [
        arm,
        Array.from(labels, (label) => {
          const code = ask.codes[ask.labels.indexOf(label)];
          return isRound || code === undefined ? null : partId(shareMetric.id, `${source}/${key}/${code}`);
        }),
      ]),
    ),
    totals: rowsOf(EVERYONE, answers),
    rows: by === "" ? [] : groups.slice(0, MOST_GROUPS).flatMap((name) => rowsOf(name, byGroup.get(name)!)),
    groupsLeftOut: Math.max(0, groups.length - MOST_GROUPS),
  };
}
