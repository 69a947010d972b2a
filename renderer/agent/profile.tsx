import { Box, Chip, Typography } from "@mui/material";
import { Fragment } from "react";
import { Line, LineChart } from "recharts";
import { HOUR, measure, moment } from "../app/format.ts";
import { ChartTooltip, Grid, MARGIN, TimeAxis, ValueAxis } from "../charts/axes.tsx";
import { ChartCard } from "../charts/chart-card.tsx";
import { Hint, Row } from "../widgets/layout.tsx";
import type { AgentDetail } from "./agent-panel.tsx";

interface Props {
  detail: AgentDetail;
  colour: string;
}

function VariableChart({ detail, colour, variable }: Props & { variable: AgentDetail["variables"][number] }) {
  const { title, unit, range, changes, inWords, isGradual } = variable;
  // Gradual variables are looked at together, so one that has no record at such a moment had not changed.
  const moments = detail.variables
    .filter((each) => each.isGradual)
    .flatMap((each) => each.changes.map(({ time }) => time));
  const times = isGradual ? moments : [...changes.map(({ time }) => time), detail.time];
  const data = [...new Set(times)]
    .sort((a, b) => a - b)
    .map((time) => ({ time, value: changes.findLast((change) => change.time <= time)?.value }));
  return (
    <ChartCard
      title={`${title} over time`}
      caption={inWords === null ? "Nothing is on record yet." : `As of ${moment(detail.time)}: “${inWords}”`}
      legend={[{ label: detail.name, colour }]}
      rows={changes.map(({ time, value }) => ({ agent: detail.agent, time, variable: variable.id, value }))}
    >
      <LineChart responsive width="100%" height={170} data={data} margin={MARGIN}>
        <Grid />
        <TimeAxis end={Math.max(HOUR, detail.latestTime)} />
        <ValueAxis
          title={title}
          unit={unit}
          range={range && [range[0], range[1]]}
          ticks={range && [range[0], (range[0] + range[1]) / 2, range[1]]}
        />
        <ChartTooltip
          formatter={(value) => measure(Number(value), unit)}
          labelFormatter={(time) => moment(Number(time))}
        />
        <Line
          name={title}
          dataKey="value"
          type={isGradual ? "linear" : "stepAfter"}
          stroke={colour}
          strokeWidth={2}
          dot={{ r: 2, fill: colour, clipDot: false }}
          isAnimationActive={false}
        />
      </LineChart>
    </ChartCard>
  );
}

export function Profile({ detail, colour, onChoose }: Props & { onChoose: (agent: number) => void }) {
  return (
    <>
      <Typography variant="body2">{detail.persona}</Typography>
      {detail.variables.map((variable) => (
        <VariableChart key={variable.id} detail={detail} colour={colour} variable={variable} />
      ))}
      {Object.entries({ Contacts: detail.contacts, Household: detail.housemates }).map(([title, people]) => (
        <Fragment key={title}>
          <Typography variant="h3">{title}</Typography>
          <Row wrap>
            {people.map(({ agent, name }) => (
              <Chip key={agent} label={name} onClick={() => onChoose(agent)} />
            ))}
            {people.length === 0 && <Hint>Nobody.</Hint>}
          </Row>
        </Fragment>
      ))}
      <Typography variant="h3">Survey answers</Typography>
      <Box
        component="dl"
        sx={{
          display: "grid",
          m: 0,
          gridTemplateColumns: "auto 1fr",
          columnGap: 2,
          rowGap: 0.5,
          typography: "body2",
        }}
      >
        {detail.attributes.map(({ id, title, value }) => (
          <Fragment key={id}>
            <Box component="dt" sx={{ color: "text.secondary" }}>
              {title}
            </Box>
            <Box component="dd" sx={{ m: 0 }}>
              {value ?? "no answer"}
            </Box>
          </Fragment>
        ))}
      </Box>
      <Hint>
        Whatever the survey does not say is modelled, such as names, contacts, households and jobs. The
        answers are those of respondent {detail.sourceId} in: {detail.credit}
      </Hint>
    </>
  );
}
