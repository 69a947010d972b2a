import AddIcon from "@mui/icons-material/Add";
import { Box, Button, TextField } from "@mui/material";
import { useEffect, useEffectEvent, useRef } from "react";
import { valueAt, withValue, type Study } from "../../engine/api/shared.ts";
import { slug } from "../api/files.ts";
import { Hint, Row, Section } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { unusedId } from "./draft.ts";
import { FieldInput } from "./field-input.tsx";
import { useForm } from "./form-context.ts";

type Outcome = Study["outcomes"][number];

const LONGEST_STEM = 35;
const LONGEST_TITLE = 200;
const COLUMNS = "repeat(3, minmax(0, 1fr)) auto";

/** A survey's answer is named by its place. When the user moves the answer, the outcome goes with it. */
function useFollowingTitles(): void {
  const { study, names, change } = useForm();
  const chosen = useRef(new Map<string, { metric: string; title: string }>());
  const follow = useEffectEvent((metrics: [id: string, title: string][]) => {
    for (const [index, { id, metric }] of study.outcomes.entries()) {
      const before = chosen.current.get(id);
      const moved = metrics.filter(([, title]) => before?.metric === metric && title === before.title);
      const [now, title] = moved.length === 1 ? moved[0]! : (metrics.find(([each]) => each === metric) ?? []);
      if (now === undefined || (moved.length === 0 && before?.metric === metric)) continue;
      chosen.current.set(id, { metric: now, title: title! });
      if (now !== metric) change((latest) => withValue(latest, `outcomes.${index}.metric`, now));
    }
  });
  useEffect(() => follow(names?.metric ?? []), [names]);
}

export function OutcomesEditor() {
  useFollowingTitles();
  const { study, declared, names, set, errorAt } = useForm();
  const metrics = names?.metric ?? [];

  /** Id and name follow what is measured, so that neither exports nor published figures label it as something else. */
  const named = ({ metric, summary }: Pick<Outcome, "metric" | "summary">, others: Outcome[]): Outcome => {
    const title = `${metrics.find(([id]) => id === metric)?.[1] ?? metric}${summary === "final" ? "" : ` (${summary})`}`;
    const stem = slug(title).slice(0, LONGEST_STEM).replace(/-$/, "");
    const id = others.some((other) => other.id === stem) ? unusedId(stem, others) : stem;
    return { id, title: title.slice(0, LONGEST_TITLE), metric, summary };
  };
  const add = () =>
    set("outcomes", [...study.outcomes, named({ metric: metrics[0]![0], summary: "final" }, study.outcomes)]);
  const change = (index: number, part: string, value: unknown) =>
    set(
      `outcomes.${index}`,
      named(withValue(study.outcomes[index]!, part, value), study.outcomes.toSpliced(index, 1)),
    );

  return (
    <Section
      title="Outcomes"
      subtitle="Each turns a metric into one number per run. Effects are differences in these between arms."
    >
      {study.outcomes.map((outcome, index) => (
        <Box
          key={index}
          data-path={`outcomes.${index}`}
          sx={{ display: "grid", gridTemplateColumns: COLUMNS, gap: 1, alignItems: "start" }}
        >
          {declared.outcome.map((field) => (
            <FieldInput
              key={field.path}
              field={{
                ...field,
                description:
                  (field.names &&
                    outcome.metric.includes(":") &&
                    metrics.find(([id]) => id === outcome.metric)?.[1]) ||
                  "",
              }}
              value={valueAt(outcome, field.path)}
              error={errorAt(`outcomes.${index}.${field.path}`)}
              onChange={(next) => change(index, field.path, next)}
            />
          ))}
          <TextField
            label="Name of the outcome"
            value={outcome.title}
            onChange={({ target }) => set(`outcomes.${index}.title`, target.value)}
          />
          <RemoveButton label="Remove this outcome" onClick={() => set(`outcomes.${index}`, null)} />
        </Box>
      ))}
      <Button
        size="small"
        startIcon={<AddIcon />}
        onClick={add}
        disabled={metrics.length === 0}
        sx={{ alignSelf: "start" }}
      >
        Add an outcome
      </Button>
      {study.references.map(({ source }, index) => (
        <Row key={index}>
          <Hint>Shown beside the results: {source}</Hint>
          <RemoveButton
            label="Leave out these published figures"
            onClick={() => set(`references.${index}`, null)}
          />
        </Row>
      ))}
    </Section>
  );
}
