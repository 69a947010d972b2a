import { Box, Typography } from "@mui/material";
import { useEngine } from "../../api/queries.ts";
import { clock } from "../../app/format.ts";
import { Hint, Waiting } from "../../widgets/layout.tsx";
import type { AgentTabProps } from "../views.ts";

export function PlanTab({ choice, detail: { time } }: AgentTabProps) {
  const { data, error } = useEngine("plan", { ...choice, time });
  if (!data || error) return <Waiting error={error} />;
  const { day, blocks, versions, promises } = data;
  return (
    <>
      <Typography variant="h3">The plan for day {day}</Typography>
      {blocks.length === 0 && (
        <Hint>
          There is none as of this moment. Agents plan when they get up, if planning and the city are on.
        </Hint>
      )}
      <div role="list" aria-label="Plan">
        {blocks.map(({ starts, ends, purpose, detail }) => (
          <Box
            role="listitem"
            key={starts}
            sx={{
              display: "flex",
              gap: 2,
              px: 1,
              py: 0.75,
              borderRadius: 1,
              typography: "body2",
              bgcolor: starts <= time && time < ends ? "action.selected" : undefined,
            }}
          >
            <Box sx={{ color: "text.secondary", fontVariantNumeric: "tabular-nums", flexShrink: 0 }}>
              {clock(starts)}–{clock(ends)}
            </Box>
            <Box sx={{ "&::first-letter": { textTransform: "uppercase" } }}>
              <b>{purpose}</b>
              {detail && ` · ${detail}`}
            </Box>
          </Box>
        ))}
      </div>
      {versions.length > 0 && (
        <Hint>
          {versions
            .map(({ time: at, cause }) =>
              cause === null ? `Drafted at ${clock(at)}.` : `Revised at ${clock(at)}, because of ${cause}.`,
            )
            .join(" ")}{" "}
          Needs and events can overrule a plan, and the Day tab shows what the agent did.
        </Hint>
      )}
      {promises.length > 0 && <Typography variant="h3">Has agreed to</Typography>}
      {promises.map((promise) => (
        <Typography key={promise} variant="body2" sx={{ "&::first-letter": { textTransform: "uppercase" } }}>
          {promise}
        </Typography>
      ))}
    </>
  );
}
