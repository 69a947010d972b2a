import CloseIcon from "@mui/icons-material/Close";
import { Box, IconButton, Slider, Stack, Tab, Tabs, Typography } from "@mui/material";
import { useState } from "react";
import type { Output } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { HOUR, moment } from "../app/format.ts";
import { armColour } from "../app/theme.ts";
import { Heading, Row, Swatch, Waiting } from "../widgets/layout.tsx";
import { Decisions } from "./decisions.tsx";
import { Interview } from "./interview.tsx";
import { Memories } from "./memories.tsx";
import { Profile } from "./profile.tsx";

export interface AgentChoice {
  run: string;
  agent: number;
}

export type AgentDetail = Output<"agent">;

interface Props {
  choice: AgentChoice;
  arm: { index: number; title: string; replicate: number };
  version: unknown;
  onChoose: (choice: AgentChoice | null) => void;
}

const TABS = ["Profile", "Memories", "Decisions", "Interview"] as const;
const WIDTH = 460;

export function AgentPanel({ choice, arm, version, onChoose }: Props) {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Profile");
  /** Unset, the panel follows a live run. */
  const [asOf, setAsOf] = useState<number>();
  const { data: detail, error } = useEngine("agent", { ...choice, time: asOf }, { version });
  const close = (
    <IconButton aria-label="Close the agent's panel" size="small" onClick={() => onChoose(null)}>
      <CloseIcon />
    </IconButton>
  );
  const time = Math.min(asOf ?? Infinity, detail?.latestTime ?? 0);
  const key = `${choice.run} ${choice.agent}`;

  return (
    <Stack
      component="aside"
      aria-label="Agent"
      sx={{ width: WIDTH, flexShrink: 0, bgcolor: "background.paper", borderLeft: 1, borderColor: "divider" }}
    >
      <Stack spacing={1} sx={{ px: 2.5, pt: 2.5 }}>
        <Heading
          level="h2"
          title={detail?.name ?? "Agent"}
          subtitle={
            <Row>
              <Swatch colour={armColour(arm.index)} />
              {arm.title} · replicate {arm.replicate} · agent {choice.agent}
            </Row>
          }
          actions={close}
        />
        {detail && (
          <Box sx={{ display: "flex", alignItems: "center", gap: 2, pr: 1 }}>
            <Typography variant="body2" sx={{ minWidth: 125, fontVariantNumeric: "tabular-nums" }}>
              As of {moment(time)}
            </Typography>
            <Slider
              aria-label="Moment"
              getAriaValueText={moment}
              size="small"
              min={0}
              max={detail.latestTime}
              step={HOUR}
              shiftStep={8 * HOUR}
              disabled={detail.latestTime === 0}
              value={time}
              onChange={(_, next) => setAsOf(next >= detail.latestTime ? undefined : next)}
            />
          </Box>
        )}
      </Stack>
      <Tabs
        value={tab}
        onChange={(_, next: typeof tab) => setTab(next)}
        variant="fullWidth"
        sx={{ borderBottom: 1, borderColor: "divider", flexShrink: 0 }}
      >
        {TABS.map((name) => (
          <Tab key={name} value={name} label={name} />
        ))}
      </Tabs>
      {!detail || error ? (
        <Waiting error={error} />
      ) : (
        <Stack useFlexGap spacing={2} sx={{ flex: 1, minHeight: 0, overflowY: "auto", p: 2.5 }}>
          {tab === "Profile" && (
            <Profile
              detail={detail}
              colour={armColour(arm.index)}
              onChoose={(agent) => onChoose({ ...choice, agent })}
            />
          )}
          {tab === "Memories" && <Memories detail={detail} />}
          {tab === "Decisions" && <Decisions key={key} choice={choice} detail={detail} />}
          {/* Kept while hidden, so that an answer goes on arriving. */}
          <Stack spacing={2} sx={{ display: tab === "Interview" ? "flex" : "none" }}>
            <Interview key={key} choice={choice} detail={detail} />
          </Stack>
        </Stack>
      )}
    </Stack>
  );
}
