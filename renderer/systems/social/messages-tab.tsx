import { RunPicker, useRunChoice } from "../../study/run-picker.tsx";
import { Hint, Section } from "../../widgets/layout.tsx";
import type { SystemTabProps } from "../views.ts";
import { MessageList } from "./message-list.tsx";
import { hasPlatform } from "./stories.ts";

export function MessagesTab({ status, results, chosen, onChoose, version }: SystemTabProps) {
  const choice = useRunChoice({ runs: status.runs.filter((run) => hasPlatform(results, run)) }, chosen?.run);
  const { run } = choice;
  if (run === undefined) return <Hint>Messages appear when the first run has begun.</Hint>;
  return (
    <Section title="Messages">
      <MessageList run={run.id} version={version} onChoose={(agent) => onChoose({ run: run.id, agent })}>
        <RunPicker {...choice} run={run} results={results} />
      </MessageList>
    </Section>
  );
}
