import { Box, Typography } from "@mui/material";
import { Fragment } from "react";
import { STATES } from "../../../engine/api/shared.ts";
import { useEngine } from "../../api/queries.ts";
import { clock, duration, moment } from "../../app/format.ts";
import { Hint, Swatch, Waiting } from "../../widgets/layout.tsx";
import type { AgentTabProps } from "../views.ts";
import { MOTIVE_COLOURS, STATE_COLOURS } from "./map/palettes.ts";

/** The agent's stays and trips since midnight. */
export function DayTab({ choice, detail: { time } }: AgentTabProps) {
  const { data, error } = useEngine("agentDay", { ...choice, time });
  if (!data?.resident || error) return <Waiting error={error} />;
  const { district, members, hasCar, workplace } = data.resident;
  return (
    <>
      <Hint>
        Lives in {district}, {members === 1 ? "alone" : `in a household of ${members}`}, with{" "}
        {hasCar ? "a" : "no"} car.{" "}
        {workplace === null ? "Has no job or school." : `Due at ${workplace} on weekdays.`}
      </Hint>
      <Box
        aria-label="The day so far"
        role="group"
        sx={{ display: "grid", gridTemplateColumns: "auto auto 1fr", alignItems: "baseline", gap: 1 }}
      >
        {data.entries.map(({ time: since, title, motive, place, trip }, index) => (
          <Fragment key={index}>
            <Typography
              variant="body2"
              title={moment(since)}
              sx={{ color: "text.secondary", fontVariantNumeric: "tabular-nums" }}
            >
              {clock(since)}
            </Typography>
            <Swatch
              colour={trip ? STATE_COLOURS[trip.mode] : MOTIVE_COLOURS[motive]}
              isOutline={trip !== null}
            />
            {trip ? (
              <Hint>
                {STATES[trip.mode]} to {place}: {(trip.metres / 1000).toFixed(1)} km,{" "}
                {duration(trip.arrives - since)}
                {trip.waited > 0 && `, with ${duration(trip.waited)} of waiting`}
                {trip.cost > 0 && `, $${trip.cost.toFixed(2)}`}
              </Hint>
            ) : (
              <Typography variant="body2">
                <b>{title}</b> · {place}
              </Typography>
            )}
          </Fragment>
        ))}
      </Box>
    </>
  );
}
