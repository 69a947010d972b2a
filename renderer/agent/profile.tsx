import { Box, Chip, Typography } from "@mui/material";
import { Fragment } from "react";
import { Hint, Row } from "../widgets/layout.tsx";
import type { AgentDetail } from "./agent-panel.tsx";
import { VariableChart } from "./variable-chart.tsx";

interface Props {
  detail: AgentDetail;
  colour: string;
}

export function Profile({ detail, colour, onChoose }: Props & { onChoose: (agent: number) => void }) {
  const circles: Record<string, AgentDetail["contacts"]> =
    detail.sharedProfile === null
      ? { "Contacts at the start": detail.contacts, Household: detail.housemates }
      : {};
  return (
    <>
      <Typography variant="body2">{detail.persona}</Typography>
      {Array.from(
        Map.groupBy(
          detail.variables
            .toSorted((a, b) => Number(b.curve !== null) - Number(a.curve !== null))
            .filter(({ changes }) => changes.length > 0),
          ({ partOf, title }) => partOf ?? title,
        ),
        ([title, variables]) => (
          <VariableChart key={title} detail={detail} title={title} colour={colour} variables={variables} />
        ),
      )}
      {Object.entries(circles).map(([title, people]) => (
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
      <Typography variant="h3">Traits</Typography>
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
        {detail.isCharacter
          ? `A character of this study, with the id ${detail.sourceId}.`
          : `Whatever the survey does not say is modelled, such as names, contacts, households and jobs. Unless an intervention changed them, the traits are those of respondent ${detail.sourceId} in: ${detail.credit}`}
      </Hint>
    </>
  );
}
