import type { RecordedEvent } from "../../kernel/history.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { DataOf } from "../../kernel/system.ts";
import { attended, learned, replied } from "../../systems/cognition/events.ts";
import type { HistoryView } from "../../store/history-view.ts";

/** For each fact and each agent whom it reached: who told them, where and when, and what they did about it. */
export function spreadOf(view: HistoryView) {
  const events = Map.groupBy(view.eventsOfType([learned.id, replied.id, attended.id]), ({ type }) => type);
  const ofKind = <Kind extends { id: string }>(kind: Kind) =>
    (events.get(kind.id) ?? []) as RecordedEvent<DataOf<Kind>>[];
  const keyOf = ({ agent, data }: RecordedEvent<{ occasion: string }>) => `${data.occasion} ${agent}`;
  const replies = Map.groupBy(ofKind(replied), keyOf);
  const arrivals = Map.groupBy(ofKind(attended), keyOf);
  const depths = new Map<string, number>();
  return ofKind(learned).map(({ time, agent, other, data: { fact, title, how, place } }) => {
    const key = `${fact} ${agent}`;
    const answers = (replies.get(key) ?? []).filter(({ data }) => data.role !== "refused");
    depths.set(key, (depths.get(`${fact} ${other}`) ?? -1) + 1);
    return {
      fact,
      title,
      agent,
      from: other === OUTSIDER ? null : other,
      time,
      place,
      how,
      depth: depths.get(key)!,
      accepted: answers.length === 0 ? null : answers.some(({ data }) => data.accepted),
      companions: [
        ...new Set(answers.filter(({ data }) => data.role === "companion").map((reply) => reply.other)),
      ],
      cameAt: arrivals.get(key)?.[0]!.time ?? null,
    };
  });
}
