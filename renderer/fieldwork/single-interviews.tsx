import { Stack, Typography } from "@mui/material";
import { useEngine } from "../api/queries.ts";
import { runName } from "../study/results.ts";
import type { SystemTabProps } from "../systems/views.ts";
import { Hint, Section } from "../widgets/layout.tsx";
import { NameLink } from "../widgets/name-link.tsx";

const MOST_SHOWN = 50;

export function SingleInterviews({
  status,
  results,
  onChoose,
}: Pick<SystemTabProps, "status" | "results" | "onChoose">) {
  const exchanges = useEngine("latestExchanges", { study: status.id, limit: MOST_SHOWN }).data ?? [];
  if (exchanges.length === 0) return null;
  const writers = [...new Set(exchanges.map(({ modelName }) => modelName))].join(" or ");
  const cut =
    exchanges.length === MOST_SHOWN ? ` These are the last ${MOST_SHOWN}, and the export has all.` : "";
  return (
    <Section
      title="Interviews with single agents"
      subtitle={`Accounts after the fact, written by ${writers}. Open an agent to compare them with their memories.${cut}`}
    >
      {exchanges.map(({ run, agent, name, question, answer }, index) => (
        <Stack key={index} spacing={0.5} sx={{ maxWidth: 860 }}>
          <Hint>
            <NameLink onClick={() => onChoose({ run, agent })}>{name}</NameLink> ·{" "}
            {runName(status, results, run)} · {question}
          </Hint>
          <Typography variant="body2" sx={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
            {answer}
          </Typography>
        </Stack>
      ))}
    </Section>
  );
}
