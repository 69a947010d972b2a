import type { Output } from "../../../engine/api/shared.ts";
import { useEngine } from "../../api/queries.ts";
import { Section } from "../../widgets/layout.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";

type Settings = Output<"bridgeSettings">;

export const STREAMS: Record<Settings["streams"][number], { title: string; holds: string }> = {
  messages: { title: "Messages", holds: "What agents say, and are told" },
  posts: { title: "Posts", holds: "Posts, comments and direct messages on the social platform" },
  events: { title: "Events", holds: "All that happens to agents" },
  metrics: { title: "Metrics", holds: "Each metric as it is measured" },
};

const REQUEST_TOPICS = [
  ["requests/message", 'Send {"id": "m1", "run": "RUN", "agent": 0, "text": "…"}'],
  ["requests/interview", 'Send {"id": "i1", "run": "RUN", "agent": 0, "question": "…"}'],
  [
    "requests/survey",
    'Send {"id": "s1", "run": "RUN", "items": [{"id": "q", "type": "yesNo", "text": "…"}]}',
  ],
  ["replies/ID", "The answer to the request with that id, or why there is none"],
];

export function TopicList({ saved }: { saved: Settings }) {
  const root = useEngine("bridgePreview", { settings: saved }).data?.root;
  if (root === undefined) return null;
  const topics = [
    ["bridge", "Whether Populace is online, and takes requests"],
    ["runs/RUN/status", "The run's state and time, and at the end its outcomes"],
    ...saved.streams.map((name) => [`runs/RUN/${name}`, STREAMS[name].holds]),
    ...(saved.takesInput ? REQUEST_TOPICS : []),
  ];
  return (
    <Section title="Topics" subtitle="Payloads are JSON. RUN is a run's id, as on a study's Runs tab.">
      <PlainTable
        label="Topics"
        headings={["Topic", "Holds"]}
        wordColumns={2}
        rows={topics.map(([topic, holds]) => [<code key="topic">{`${root}/${topic}`}</code>, holds])}
      />
    </Section>
  );
}
