import type { DataOf } from "../../kernel/system.ts";
import { talked } from "../../systems/cognition/events.ts";
import { AGENT, RUN, TIME, type Table } from "../export/tables.ts";
import { gistOf } from "./relations.ts";
import { spreadOf } from "./spread.ts";

export const COGNITION_TABLES: Table[] = [
  {
    name: "facts",
    columns: {
      ...RUN,
      fact: "Id of the timeline's entry from which the fact comes",
      ...AGENT,
      from: "The agent who told them, if any",
      time: "The simulated second at which it first reached them",
      place: "Where, as they would name it",
      how: "goal, source, told (by an intervention), conversation, bulletin (from an organisation) or sight",
      depth: "Tellings from the source",
      accepted: "For a gathering: whether they said yes. Empty if they were not asked",
      companions: "The agents with whom they agreed to go, with spaces between",
      cameAt: "The simulated second at which they arrived for it",
    },
    rows: ({ file }) =>
      spreadOf(file.view).map((hearer) => ({ ...hearer, companions: hearer.companions.join(" ") })),
  },
  {
    name: "conversations",
    columns: {
      ...RUN,
      ...TIME,
      conversation: "Index of the conversation within its run, from 0",
      place: "Where, as the first speaker would name it",
      line: "Index of the line, from 0",
      speaker: "Index of the agent who speaks",
      listener: "Index of the other",
      content: "What the line does",
      text: "Its wording. Empty under rules",
    },
    rows: ({ file }) =>
      file.view
        .eventsOfType<DataOf<typeof talked>>([talked.id])
        .filter(({ agent, data }) => data.lines[0]!.speaker === agent)
        .flatMap(({ time, agent, other, data: { place, lines } }, conversation) =>
          lines.map((said, line) => {
            const { speaker, text } = said;
            return {
              time,
              conversation,
              place,
              line,
              speaker,
              listener: speaker === agent ? other : agent,
              content: gistOf(said),
              text,
            };
          }),
        ),
  },
];
