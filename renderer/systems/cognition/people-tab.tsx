import { Box, Typography } from "@mui/material";
import { useEngine } from "../../api/queries.ts";
import { moment } from "../../app/format.ts";
import { Hint, Waiting } from "../../widgets/layout.tsx";
import { NameLink } from "../../widgets/name-link.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import type { AgentTabProps } from "../views.ts";
import { HOW } from "./invitation-tree.tsx";

export function PeopleTab({ choice, detail: { time }, onChoose }: AgentTabProps) {
  const { data, error } = useEngine("relations", { ...choice, time });
  if (!data || error) return <Waiting error={error} />;
  const { relationships, facts, conversations, totalConversations } = data;
  const link = (agent: number, name: string) => <NameLink onClick={() => onChoose(agent)}>{name}</NameLink>;
  return (
    <>
      <Typography variant="h3">Relationships</Typography>
      <Box sx={{ "& td, & th": { px: 1 } }}>
        <PlainTable
          label="Relationships"
          headings={["Name", "Known as", "Warmth, 0 to 10", "Talks"]}
          wordColumns={2}
          rows={relationships.map(({ agent, name, tie, warmth, conversations: talks }) => [
            link(agent, name),
            tie,
            warmth?.toFixed(1) ?? "–",
            talks,
          ])}
        />
      </Box>
      {facts.map(({ fact, title, chain }) => (
        <div key={fact}>
          <Typography variant="h3">How they know of {title}</Typography>
          <Box component="ol" sx={{ my: 0.5, pl: 2.5, typography: "body2" }}>
            {chain.map(({ agent, name, time: at, how, place }) => (
              <li key={agent}>
                {link(agent, name)} · {HOW[how].toLowerCase()}, {moment(at)}
                {place && `, at ${place}`}
              </li>
            ))}
          </Box>
        </div>
      ))}
      <Typography variant="h3">Conversations</Typography>
      {conversations.length === 0 && <Hint>None up to this moment.</Hint>}
      {conversations.map(({ time: at, name, place, lines }, index) => (
        <Box
          key={index}
          role="article"
          aria-label="Conversation"
          sx={{ typography: "body2", overflowWrap: "anywhere" }}
        >
          <Hint>
            {moment(at)} · with {name} at {place}
          </Hint>
          {lines.map((line, number) => (
            <Box key={number} sx={{ mt: 0.5, pl: 1.5, borderLeft: 2, borderColor: "divider" }}>
              <b>{line.name}</b> {line.gist}
              {line.text && <i>: “{line.text}”</i>}
            </Box>
          ))}
        </Box>
      ))}
      {totalConversations > conversations.length && (
        <Hint>These are the last {conversations.length}. Move the slider back to see earlier ones.</Hint>
      )}
    </>
  );
}
