import { Box, Typography } from "@mui/material";
import { useState } from "react";
import { count, difference, interval, percent, plural } from "../app/format.ts";
import { Hint, Section } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { Select } from "../widgets/select.tsx";
import type { Results } from "./results.ts";

type Mixture = NonNullable<Results["arms"][number]["mixture"]>;
type Question = Mixture["questions"][number];

const HASH_SHOWN = 12;
const KINDS: Record<string, string> = { regression: "Regression", network: "Small network" };
const points = (share: number | null) => (100 * share!).toFixed(1);

function Figure({ value, note }: { value: string; note: string }) {
  return (
    <>
      {value}
      <Typography variant="caption" component="div" sx={{ color: "text.secondary" }}>
        {note}
      </Typography>
    </>
  );
}

function answeredRow({ title, answered, byModel }: Question) {
  const { surrogate, audit, unfamiliar, drift, focal, stock } = answered;
  const share = byModel / (byModel + surrogate + stock);
  return [
    title,
    ...[surrogate, audit, unfamiliar, drift, focal, stock].map((amount) =>
      amount > 0 ? count(amount) : "–",
    ),
    share > 0 && share < 0.001 ? "Under 0.1%" : percent(share, 1),
  ];
}

function errorRow({ title, kinds, training, audits, error, isOff, retrainings }: Question) {
  return [
    title,
    <Figure
      key="kind"
      value={kinds.map((kind) => KINDS[kind]).join(", ")}
      note={plural(retrainings, "retraining")}
    />,
    error ? (
      <Figure key="answer" value={error.gap.answer} note={error.gap.within ?? "over all decisions"} />
    ) : (
      "–"
    ),
    error ? (
      <Box key="gap" sx={isOff ? { color: "warning.main", fontWeight: 600 } : {}}>
        <Figure
          value={`${difference(error.gap.estimate, "share")}${isOff ? ", too far" : ""}`}
          note={interval(error.gap, "share")}
        />
      </Box>
    ) : (
      "Not audited"
    ),
    error ? (
      <Figure
        key="distance"
        value={points(error.distance.estimate)}
        note={interval(error.distance, "share", points)}
      />
    ) : (
      "–"
    ),
    count(training),
    count(audits),
  ];
}

export function WhoAnsweredTab({ results }: { results: Results }) {
  const arms = results.arms.filter(({ mixture }) => mixture !== null);
  const [chosen, choose] = useState<string>();
  const { id, mixture } = arms.find((arm) => arm.id === chosen) ?? arms[0]!;
  const { questions, surrogate, trainingCalls, tolerance } = mixture!;
  const takenOver = questions.filter(({ answered }) => answered.surrogate > 0);
  return (
    <>
      <Section
        title="Who answered"
        subtitle="Decisions over all of the arm's replicates. The model answers audits, unfamiliar cases, more cases after drift, and focal agents. Messages that it does not write are left to the rules, which have stock words or none."
        actions={
          arms.length > 1 && (
            <Select
              label="Arm"
              value={id}
              options={arms.map((arm) => [arm.id, arm.title])}
              onChange={choose}
              sx={{ minWidth: 220 }}
            />
          )
        }
      >
        <PlainTable
          label="Who answered"
          headings={[
            "Question",
            "Surrogate",
            "Audit",
            "Unfamiliar",
            "After drift",
            "Focal",
            "By rule",
            "By the model",
          ]}
          wordColumns={1}
          rows={questions.map(answeredRow)}
        />
      </Section>
      <Section
        title="Audited error"
        subtitle={`In percentage points, with 95% intervals. The gap is the surrogate's share of an answer minus the model's, and ${tolerance} points are tolerated. The distance is how much of the probability differs on a single decision.`}
      >
        {takenOver.length === 0 ? (
          <Hint>The surrogate has answered nothing so far.</Hint>
        ) : (
          <PlainTable
            label="Audited error"
            headings={[
              "Question",
              "Surrogate",
              "Answer furthest off",
              "Gap",
              "Distance",
              "Training answers",
              "Audits",
            ]}
            wordColumns={3}
            rows={takenOver.map(errorRow)}
          />
        )}
        <Hint>
          Every run of this arm started from the frozen surrogate {surrogate.slice(0, HASH_SHOWN)}, which took{" "}
          {plural(trainingCalls, "model call")} to teach. The intervals of effects are conditional on it.
        </Hint>
      </Section>
    </>
  );
}
