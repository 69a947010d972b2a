import CloseIcon from "@mui/icons-material/Close";
import { Box, IconButton, Slider, Stack, Tab, Tabs, Typography } from "@mui/material";
import { useState, type KeyboardEvent } from "react";
import type { Output } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { count, DAY, HOUR, moment } from "../app/format.ts";
import { armColour } from "../app/theme.ts";
import { useLaggingTime, type Clock } from "../study/clock.ts";
import type { AgentChoice } from "../study/results.ts";
import { SYSTEM_VIEWS } from "../systems/views.ts";
import { Heading, Row, Swatch, Waiting } from "../widgets/layout.tsx";
import { Decisions } from "./decisions.tsx";
import { Interview } from "./interview.tsx";
import { Memories } from "./memories.tsx";
import { Profile } from "./profile.tsx";
import { usePanelFocus } from "./use-panel-focus.ts";

export type AgentDetail = Output<"agent">;

interface Props {
  choice: AgentChoice;
  arm: { index: number; title: string; replicate: number };
  version: unknown;
  /** Given, the panel keeps its time. */
  clock: Clock | undefined;
  /** Opens it on the decisions up to this moment. */
  decisionsAt?: number;
  onChoose: (choice: AgentChoice | null) => void;
}

const TABS = ["Profile", "Memories", "Decisions", "Interview"];
/** Its memories and decisions are worked out, and not stored. */
const TABS_IN_A_CROWD = ["Profile", "Interview"];
const MOST_TABS_ACROSS = 7;
const WIDTH = "clamp(440px, 30vw, 580px)";

export function AgentPanel({ choice, arm, version, clock, decisionsAt, onChoose }: Props) {
  const [picked, setTab] = useState(decisionsAt === undefined ? undefined : "Decisions");
  /** Unset, the panel follows a live run. */
  const [own, setOwn] = useState(decisionsAt);
  const asOf = useLaggingTime(clock) ?? own;
  const { data: detail, error } = useEngine("agent", { ...choice, time: asOf }, { version });
  const heading = usePanelFocus(choice.agent);
  const closeOnEscape = ({ key, target }: KeyboardEvent) => {
    // In a field it would throw away what was typed.
    const isTyping =
      (target as Element).matches("textarea, input[type=search]") &&
      (target as HTMLInputElement).value !== "";
    if (key === "Escape" && !isTyping) onChoose(null);
  };
  const close = (
    <IconButton aria-label="Close the agent's panel" size="small" onClick={() => onChoose(null)}>
      <CloseIcon />
    </IconButton>
  );
  const time = Math.min(asOf ?? Infinity, detail?.latestTime ?? 0);
  const systemTabs = detail?.systems.flatMap((id) => SYSTEM_VIEWS[id]?.agentTabs ?? []) ?? [];
  const isInCrowd = typeof detail?.sharedProfile === "number";
  const [step, inWords] = isInCrowd ? [DAY, (at: number) => `round ${Math.floor(at / DAY)}`] : [HOUR, moment];
  const tabs = [...systemTabs.map(({ title }) => title), ...(isInCrowd ? TABS_IN_A_CROWD : TABS)];
  const tab = tabs.find((name) => name === picked) ?? tabs[0];
  const open = (agent: number) => onChoose({ ...choice, agent });
  const key = `${choice.run} ${choice.agent}`;

  return (
    <Stack
      component="aside"
      aria-label="Agent"
      onKeyDown={closeOnEscape}
      sx={{ width: WIDTH, flexShrink: 0, bgcolor: "background.paper", borderLeft: 1, borderColor: "divider" }}
    >
      <Stack spacing={1} sx={{ px: 2.5, pt: 2.5 }}>
        <Heading
          ref={heading}
          level="h2"
          title={detail?.name ?? "Agent"}
          subtitle={
            <Row>
              <Swatch colour={armColour(arm.index)} />
              {arm.title} · replicate {arm.replicate} · agent {isInCrowd ? count(choice.agent) : choice.agent}
            </Row>
          }
          actions={close}
        />
        {detail && (
          <Box sx={{ display: "flex", alignItems: "center", gap: 2, pr: 1 }}>
            <Typography variant="body2" sx={{ minWidth: 125, fontVariantNumeric: "tabular-nums" }}>
              As of {inWords(time)}
            </Typography>
            <Slider
              aria-label="Moment"
              getAriaValueText={inWords}
              size="small"
              min={0}
              max={detail.latestTime}
              step={step}
              shiftStep={8 * step}
              disabled={detail.latestTime === 0}
              value={time}
              onChange={(_, next) =>
                clock ? clock.set(next) : setOwn(next >= detail.latestTime ? undefined : next)
              }
            />
          </Box>
        )}
      </Stack>
      <Tabs
        aria-label="Views of the agent"
        value={tab}
        onChange={(_, next: string) => setTab(next)}
        variant={tabs.length > MOST_TABS_ACROSS ? "scrollable" : "fullWidth"}
        sx={{ borderBottom: 1, borderColor: "divider", flexShrink: 0 }}
      >
        {tabs.map((name) => (
          <Tab key={name} value={name} label={name} sx={{ minWidth: 0, px: 0.5, flexBasis: "auto" }} />
        ))}
      </Tabs>
      {!detail || error ? (
        <Waiting error={error} />
      ) : (
        <Stack
          role="tabpanel"
          aria-label={tab}
          tabIndex={0}
          useFlexGap
          spacing={2}
          sx={{ flex: 1, minHeight: 0, overflowY: "auto", p: 2.5, outlineOffset: -2 }}
        >
          {systemTabs.map(
            ({ title, View }) =>
              title === tab && <View key={title} choice={choice} detail={detail} onChoose={open} />,
          )}
          {tab === "Profile" && <Profile detail={detail} colour={armColour(arm.index)} onChoose={open} />}
          {tab === "Memories" && <Memories choice={choice} detail={detail} onChoose={open} />}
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
