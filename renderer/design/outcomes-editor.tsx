import AddIcon from "@mui/icons-material/Add";
import { Box, Button, TextField } from "@mui/material";
import { valueAt } from "../../engine/api/shared.ts";
import { Section } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { unusedId } from "./draft.ts";
import { FieldInput } from "./field-input.tsx";
import { useForm } from "./form-context.ts";

export function OutcomesEditor() {
  const { study, declared, set, errorAt } = useForm();
  const firstMetric = declared.systems.find(({ id }) => id in study.systems)?.metrics[0];
  const add = () => {
    const outcome = {
      id: unusedId("outcome", study.outcomes),
      title: "",
      metric: firstMetric?.id,
      summary: "final",
    };
    set("outcomes", [...study.outcomes, outcome]);
  };
  return (
    <Section
      title="Outcomes"
      subtitle="Each turns a metric into one number per run. Effects are differences in these between arms."
    >
      {study.outcomes.map((outcome, index) => (
        <Box
          key={outcome.id}
          data-path={`outcomes.${index}`}
          sx={{
            display: "grid",
            gridTemplateColumns: "repeat(3, minmax(0, 1fr)) auto",
            gap: 1,
            alignItems: "start",
          }}
        >
          <TextField
            label="Name of the outcome"
            value={outcome.title}
            onChange={({ target }) => set(`outcomes.${index}.title`, target.value)}
          />
          {declared.outcome.map((field) => {
            const path = `outcomes.${index}.${field.path}`;
            return (
              <FieldInput
                key={path}
                field={{ ...field, description: "" }}
                value={valueAt(study, path)}
                error={errorAt(path)}
                onChange={(next) => set(path, next)}
              />
            );
          })}
          <RemoveButton label="Remove this outcome" onClick={() => set(`outcomes.${index}`, null)} />
        </Box>
      ))}
      <Button
        size="small"
        startIcon={<AddIcon />}
        onClick={add}
        disabled={!firstMetric}
        sx={{ alignSelf: "start" }}
      >
        Add an outcome
      </Button>
    </Section>
  );
}
