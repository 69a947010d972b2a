import AddIcon from "@mui/icons-material/Add";
import { Alert, Autocomplete, Box, Button, Stack, TextField } from "@mui/material";
import { useState } from "react";
import { isUsed, type Field } from "../../engine/api/shared.ts";
import { plural } from "../app/format.ts";
import { FormDialog } from "../widgets/form-dialog.tsx";
import { Columns, Hint, Row } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import {
  armCount,
  crossed,
  droppedBy,
  factorsIn,
  firstLevels,
  MOST_ARMS,
  problemWith,
  sweep,
  type Factor,
} from "./factors.ts";
import { FieldInput, isProse } from "./field-input.tsx";
import { titleAt, useForm } from "./form-context.ts";
import { BY_GROUP_OR_TITLE, groupOf, variableFields } from "./variable-fields.ts";

const FEWEST_LEVELS = 2;
const NO_FACTOR: Factor = { name: "", field: null, levels: [] };

function Sweep({ field, onFill }: { field: Field; onFill: (levels: number[]) => void }) {
  const [typed, setTyped] = useState({ From: "", To: "", Steps: "5" });
  const [from, to, steps] = Object.values(typed).map((text) => Number(text.trim() || NaN)) as [
    number,
    number,
    number,
  ];
  const isInRange = (value: number) => field.min! <= value && value <= field.max!;
  const isReady =
    isInRange(from) &&
    isInRange(to) &&
    Number.isInteger(steps) &&
    steps >= FEWEST_LEVELS &&
    steps <= MOST_ARMS;
  const levels = isReady ? sweep(field, from, to, steps) : [];
  return (
    <Row wrap>
      {Object.entries(typed).map(([label, text]) => (
        <TextField
          key={label}
          label={label}
          value={text}
          onChange={({ target }) => setTyped({ ...typed, [label]: target.value })}
          sx={{ width: 90 }}
        />
      ))}
      <Button size="small" disabled={levels.length < FEWEST_LEVELS} onClick={() => onFill(levels)}>
        Fill in the levels
      </Button>
      <Hint>
        A sweep in even steps, within {field.min!.toLocaleString("en")} to {field.max!.toLocaleString("en")}.
      </Hint>
    </Row>
  );
}

function Levels({
  field,
  levels,
  onChange,
}: {
  field: Field;
  levels: unknown[];
  onChange: (levels: unknown[]) => void;
}) {
  if (field.type === "boolean") return <Hint>Its levels are off and on.</Hint>;
  return (
    <>
      {field.description && <Hint>{field.description}</Hint>}
      <Columns minWidth={isProse(field) ? 600 : 220}>
        {levels.map((level, index) => (
          <Box key={index} sx={{ display: "flex", alignItems: "start" }}>
            <FieldInput
              field={{ ...field, description: "" }}
              label={`Level ${index + 1}`}
              value={level}
              error={undefined}
              onChange={(next) => onChange(levels.with(index, next))}
            />
            {levels.length > FEWEST_LEVELS && (
              <RemoveButton
                label={`Remove level ${index + 1}`}
                onClick={() => onChange(levels.toSpliced(index, 1))}
              />
            )}
          </Box>
        ))}
      </Columns>
      <Button
        size="small"
        startIcon={<AddIcon />}
        sx={{ alignSelf: "start" }}
        onClick={() => onChange([...levels, levels.at(-1)])}
      >
        Add a level
      </Button>
      {field.min !== undefined && <Sweep key={field.path} field={field} onFill={onChange} />}
    </>
  );
}

export function FactorsDialog({ onClose }: { onClose: () => void }) {
  const form = useForm();
  const { study } = form;
  const fields = variableFields(form).filter((field) => isUsed(field, study) && !field.draws);
  const [factors, setFactors] = useState(() => {
    const present = factorsIn(study, fields);
    return present.length > 0 && droppedBy(present, study).length === 0 ? present : [NO_FACTOR];
  });
  const problem = problemWith(factors);
  const dropped = droppedBy(factors, study).map((path) => titleAt(form, path) ?? path);
  const apply = () => {
    // Published figures belong to the arms that are replaced.
    const references = study.references.map((reference) => ({ ...reference, values: {}, effects: {} }));
    form.change((before) => ({ ...before, arms: crossed(factors), versus: undefined, references }));
    onClose();
  };
  return (
    <FormDialog
      title="Cross factors or sweep"
      explanation={`A factor varies one setting, and each combination of levels becomes an arm. These replace the study's ${plural(study.arms.length, "arm")}. The others are compared with the first levels.`}
      action={problem ? "Make the arms" : `Make ${plural(armCount(factors), "arm")}`}
      isReady={problem === undefined}
      problem={factors.some(({ field }) => field === null) ? undefined : problem}
      state={{ isPending: false, error: null }}
      onSubmit={apply}
      onClose={onClose}
    >
      {dropped.length > 0 && (
        <Alert severity="warning">
          The present arms' changes to these would be lost: {dropped.join(", ")}.
        </Alert>
      )}
      {factors.map((factor, index) => {
        const update = (changes: Partial<Factor>) =>
          setFactors(factors.with(index, { ...factor, ...changes }));
        return (
          <Stack
            key={index}
            role="group"
            aria-label={`Factor ${index + 1}`}
            spacing={1.5}
            sx={{ border: 1, borderColor: "divider", borderRadius: 1, p: 2 }}
          >
            <Row>
              <Autocomplete
                options={fields}
                filterOptions={BY_GROUP_OR_TITLE}
                groupBy={groupOf}
                getOptionLabel={({ title }) => title}
                getOptionKey={({ path }) => path}
                isOptionEqualToValue={(a, b) => a.path === b.path}
                value={factor.field}
                onChange={(_, field) =>
                  update(field ? { field, name: field.title, levels: firstLevels(field, study) } : NO_FACTOR)
                }
                renderInput={(input) => <TextField {...input} label="Setting to vary" />}
                sx={{ flex: 3 }}
              />
              <TextField
                label="Name of the factor"
                value={factor.name}
                onChange={({ target }) => update({ name: target.value })}
                sx={{ flex: 2 }}
              />
              {factors.length > 1 && (
                <RemoveButton
                  label={`Remove factor ${index + 1}`}
                  onClick={() => setFactors(factors.toSpliced(index, 1))}
                />
              )}
            </Row>
            {factor.field && (
              <Levels field={factor.field} levels={factor.levels} onChange={(levels) => update({ levels })} />
            )}
          </Stack>
        );
      })}
      <Button
        size="small"
        startIcon={<AddIcon />}
        sx={{ alignSelf: "start" }}
        onClick={() => setFactors([...factors, NO_FACTOR])}
      >
        Add a factor
      </Button>
    </FormDialog>
  );
}
