import type { RecordedEvent } from "../../kernel/history.ts";
import type { DataOf } from "../../kernel/system.ts";
import { keptQuiet, passedOn, reached, refused } from "../../systems/social/events.ts";
import type { History } from "./journals.ts";

/** In the order in which one can give way to the next. */
const FATES = ["heard", "keptQuiet", "passedOn", "refused"] as const;
const DECISIONS = new Map([
  [keptQuiet.id, "keptQuiet"],
  [passedOn.id, "passedOn"],
  [refused.id, "refused"],
] as const);

/** For each story, everyone whom it reached, in order: from whom, when and how, and what they did with it. */
export function cascadesIn(view: History) {
  const events = view.eventsOfType<{ story: string; text?: string }>([reached.id, ...DECISIONS.keys()]);
  const hearerOf = ({ time, agent, other, data }: RecordedEvent<DataOf<typeof reached>>) => ({
    story: data.story,
    agent,
    from: other < 0 ? null : other,
    time,
    form: data.form,
    message: data.message,
    depth: data.depth,
    told: 0,
    fate: "heard" as (typeof FATES)[number],
    decidedAt: null as number | null,
    quietAt: null as number | null,
    words: "",
  });
  return new Map(
    Array.from(
      Map.groupBy(events, ({ data }) => data.story),
      ([story, own]) => {
        const hearers = new Map<number, ReturnType<typeof hearerOf>>();
        for (const event of own) {
          const fate = DECISIONS.get(event.type);
          if (fate)
            Object.assign(hearers.get(event.agent)!, {
              fate,
              decidedAt: event.time,
              words: event.data.text ?? "",
            });
          else hearers.set(event.agent, hearerOf(event as RecordedEvent<DataOf<typeof reached>>));
          if (fate === "keptQuiet") hearers.get(event.agent)!.quietAt = event.time;
          if (!fate && event.other >= 0) hearers.get(event.other)!.told += 1;
        }
        return [story, [...hearers.values()]];
      },
    ),
  );
}
