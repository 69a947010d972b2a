import { Box, Button, ButtonBase, Chip, Stack, Typography } from "@mui/material";
import { useState } from "react";
import type { Output } from "../../engine/api/shared.ts";
import { DrawnOn } from "../agent/drawn-on.tsx";
import { useAction, useEngine } from "../api/queries.ts";
import { ArmName } from "../study/arm-name.tsx";
import type { Results } from "../study/results.ts";
import { Row, Section, Waiting } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import type { Fieldwork, Round } from "./rounds.tsx";

const CARD = { p: 1.5, border: 1, borderColor: "divider", borderRadius: 1, minWidth: 0 };

function Question({
  results,
  round,
  compared: { question, answers },
}: {
  results: Results;
  round: number;
  compared: Output<"comparison">[number];
}) {
  const [places, setPlaces] = useState<number[]>([]);
  const rank = useAction("rank");
  const isShown = answers.some(({ shown }) => shown);
  const kind = results.study.interview.find(({ text }) => text === question)?.label;
  const actions = !isShown && (
    <>
      <Button size="small" onClick={() => rank.mutate({ round, question, places: [] })}>
        Show the arms without ranking
      </Button>
      <Button
        size="small"
        variant="contained"
        disabled={places.length < answers.length}
        onClick={() => rank.mutate({ round, question, places })}
      >
        Save the ranking
      </Button>
    </>
  );
  const words = (answer: string) => (
    <Typography variant="body2" sx={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
      {answer || "(The model wrote nothing.)"}
    </Typography>
  );
  return (
    <Section
      title={kind ? `${kind}: ${question}` : question}
      subtitle={
        !isShown && "Click the answers from the most believable to the least. A second click takes one back."
      }
      actions={actions}
    >
      <Box sx={{ display: "grid", gap: 1.5, gridTemplateColumns: "repeat(auto-fit, minmax(210px, 1fr))" }}>
        {answers.map(({ answer, shown }, place) =>
          shown ? (
            <Stack key={place} spacing={1} sx={CARD}>
              <Row>
                <Typography variant="h3" component="div" sx={{ flex: 1 }}>
                  <ArmName results={results} arm={shown.arm} />
                </Typography>
                {shown.rank !== null && <Chip label={`Rank ${shown.rank}`} />}
              </Row>
              {words(answer)}
              <DrawnOn memories={shown.memories} />
            </Stack>
          ) : (
            <ButtonBase
              key={place}
              aria-pressed={places.includes(place)}
              onClick={() =>
                setPlaces(
                  places.includes(place) ? places.filter((each) => each !== place) : [...places, place],
                )
              }
              sx={{
                ...CARD,
                flexDirection: "column",
                alignItems: "start",
                justifyContent: "start",
                gap: 1,
                textAlign: "left",
                ...(places.includes(place) && { borderColor: "primary.main" }),
              }}
            >
              <Chip
                color={places.includes(place) ? "primary" : "default"}
                label={places.includes(place) ? `Rank ${places.indexOf(place) + 1}` : "Not ranked"}
              />
              {words(answer)}
            </ButtonBase>
          ),
        )}
      </Box>
    </Section>
  );
}

/** One agent's answers in every arm, side by side, to be ranked blind. */
export function Comparison({
  results,
  round,
  ranks,
}: {
  results: Results;
  round: Round;
  ranks: Fieldwork["ranks"];
}) {
  const { data, error } = useEngine("comparison", { round: round.id }, { version: round.status });
  if (!data || error) return <Waiting error={error} />;
  return (
    <>
      {data.map(
        (compared) =>
          compared.answers.length > 0 && (
            <Question
              key={`${round.id} ${compared.question}`}
              results={results}
              round={round.id}
              compared={compared}
            />
          ),
      )}
      {ranks.length > 0 && (
        <Section
          title="Your rankings"
          subtitle="Over all of this study's comparisons. Rank 1 is the most believable."
        >
          <PlainTable
            label="Your rankings"
            headings={["Arm", "Mean rank", "Ranked first", "Rankings"]}
            wordColumns={1}
            rows={ranks.map(({ arm, meanRank, firsts, rankings }) => [
              <ArmName key="arm" results={results} arm={arm} />,
              meanRank.toFixed(2),
              firsts,
              rankings,
            ])}
          />
        </Section>
      )}
    </>
  );
}
