import { Typography } from "@mui/material";
import { useState } from "react";
import { Line, YAxis } from "recharts";
import type { Output } from "../../../engine/api/shared.ts";
import { useEngine } from "../../api/queries.ts";
import { capitalized, count, DAY, percent, plural } from "../../app/format.ts";
import { AXIS, Grid, MARGIN, roundsOf, TimeAxis } from "../../charts/axes.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { words } from "../../charts/columns.tsx";
import { LineChart } from "../../charts/plots.tsx";
import { Hint, Waiting } from "../../widgets/layout.tsx";
import { NameLink } from "../../widgets/name-link.tsx";
import { usePages } from "../../widgets/pages.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import type { AgentTabProps } from "../views.ts";
import { StanceName, STANCES } from "./stances.tsx";

const PAGE_SIZE = 8;
const MOST_NAMED_ROUNDS = 8;

type Member = Output<"crowdMember">;
type Told = Output<"crowdStory">;

export const standingInWords = ({ education, income }: Pick<Member, "education" | "income">) =>
  `Education: ${education}. Income: ${income}.`;

function speakingInWords({ spoke }: Told): string {
  if (spoke.length === 0) return "They had not spoken.";
  if (spoke.length > MOST_NAMED_ROUNDS) return `They spoke in ${count(spoke.length)} rounds.`;
  return `They spoke in ${spoke.length === 1 ? "round" : "rounds"} ${new Intl.ListFormat("en-GB").format(spoke.map(String))}.`;
}

function StanceHistory({ story, detail }: { story: Told } & Pick<AgentTabProps, "detail">) {
  const { stances, rounds, stance, total, changes } = story;
  const points = [...stances, { round: rounds, stance }].map((point) => ({
    time: point.round * DAY,
    level: STANCES.indexOf(point.stance),
  }));
  return (
    <ChartCard
      title="Stance by round"
      caption={`${detail.name} had heard ${plural(total, "message")} by round ${rounds}, and ${changes === 0 ? "never changed stance" : `changed stance ${changes === 1 ? "once" : `${count(changes)} times`}`}. ${speakingInWords(story)}`}
      legend={[]}
      rows={stances.map((point) => ({ agent: detail.agent, ...point }))}
      columns={[words("round", "From round"), words("stance", "Stance")]}
    >
      <LineChart responsive width="100%" height={140} data={points} margin={MARGIN}>
        <Grid />
        <TimeAxis end={Math.max(DAY, detail.latestTime)} unit={roundsOf(DAY)} />
        <YAxis
          {...AXIS}
          width={68}
          domain={[0, STANCES.length - 1]}
          padding={{ bottom: 8 }}
          ticks={[...STANCES.keys()]}
          tickFormatter={(level: number) => capitalized(STANCES[level]!)}
        />
        <Line
          dataKey="level"
          type="stepAfter"
          stroke="currentColor"
          strokeWidth={2}
          dot={false}
          activeDot={false}
          isAnimationActive={false}
        />
      </LineChart>
    </ChartCard>
  );
}

function silenceInWords({ canHear, isInfluencer, needsReplay }: Member): string {
  if (canHear) return "Nobody has told them anything yet.";
  if (isInfluencer)
    return "Influencers heed only each other, where the study ties them, so nothing can reach this one.";
  return `No influencer is among their contacts${needsReplay ? " and nobody relays" : ""}, so nothing can reach them.`;
}

/** What an agent of a crowd heard and made of it, up to the panel's moment. */
export function Story({ choice, detail, member, onChoose }: AgentTabProps & { member: Member }) {
  // To follow a run that is still going would play it again after every round.
  const [opened] = useState(detail.latestTime);
  const time = member.needsReplay ? Math.min(detail.time, opened) : detail.time;
  const { page, pager } = usePages(PAGE_SIZE, String(time));
  const { data: story, error } = useEngine("crowdStory", { ...choice, time, ...page });
  if (!story || error)
    return (
      <div>
        <Waiting error={error} />
        {member.needsReplay && !error && <Hint>Playing the run again, to find what they heard…</Hint>}
      </div>
    );
  return (
    <>
      <StanceHistory story={story} detail={detail} />
      <Typography variant="h3">Who told them what</Typography>
      {story.total === 0 ? (
        <Hint>{silenceInWords(member)}</Hint>
      ) : (
        <div>
          <PlainTable
            label="Messages heard"
            headings={["Round", "Speaker", "Said", "Then they"]}
            wordColumns={4}
            rows={story.messages.map(({ round, speaker, told, held, ended, chance, depth }) => [
              round,
              <div key="speaker" title={standingInWords(speaker)}>
                <NameLink onClick={() => onChoose(speaker.agent)}>{speaker.name}</NameLink>
                <Hint>{speaker.isInfluencer ? "Influencer" : "Relaying"}</Hint>
              </div>,
              <StanceName key="told" stance={told} />,
              <div key="ended">
                {held === ended ? `Stayed at ${held}` : <strong>Moved to {ended}</strong>}
                <Hint>
                  {percent(chance)} likely{depth !== null && member.needsReplay && `, depth ${depth}`}
                </Hint>
              </div>,
            ])}
          />
        </div>
      )}
      {pager(story.total)}
    </>
  );
}
