import { Box, Typography } from "@mui/material";
import { moment } from "../app/format.ts";
import { Hint } from "../widgets/layout.tsx";
import type { AgentDetail } from "./agent-panel.tsx";

export function Memories({ detail: { memories, memoriesShown } }: { detail: AgentDetail }) {
  if (memories.length === 0) return <Hint>Nothing has happened to this agent yet.</Hint>;
  const moments = [...Map.groupBy(memories, ({ time }) => time)].reverse();
  return (
    <>
      {moments.map(([time, together]) => (
        <div key={time}>
          <Typography variant="h3">{moment(time)}</Typography>
          <Box
            component="ul"
            sx={{ my: 0.5, pl: 2.5, typography: "body2", overflowWrap: "anywhere", "& li": { mb: 0.5 } }}
          >
            {together.map(({ text }, index) => (
              <li key={index}>{text}</li>
            ))}
          </Box>
        </div>
      ))}
      {memories.length === memoriesShown && (
        <Hint>These are the last {memoriesShown}. Move the slider back to see earlier ones.</Hint>
      )}
    </>
  );
}
