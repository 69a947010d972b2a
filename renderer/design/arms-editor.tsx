import AddIcon from "@mui/icons-material/Add";
import GridIcon from "@mui/icons-material/GridViewOutlined";
import { Autocomplete, Box, Button, Divider, TextField } from "@mui/material";
import { Fragment, useState } from "react";
import { isUsed, valueAt, type Study } from "../../engine/api/shared.ts";
import { armColour } from "../app/theme.ts";
import { Hint, Row, Section, Swatch } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { Select } from "../widgets/select.tsx";
import { changeDraft, unusedId } from "./draft.ts";
import { withOverride } from "./factors.ts";
import { FactorsDialog } from "./factors-dialog.tsx";
import { FieldInput } from "./field-input.tsx";
import { useForm } from "./form-context.ts";
import { BY_GROUP_OR_TITLE, groupOf, inWorkingOrder, isSwitch, variableFields } from "./variable-fields.ts";

function withoutArm(study: Study, index: number): Study {
  const versus = study.versus === study.arms[index]!.id ? undefined : study.versus;
  return { ...study, versus, arms: study.arms.toSpliced(index, 1) };
}

/** What referred to the arm by its id follows it, unless either id is also another arm's. */
function withArmId(study: Study, index: number, id: string): Study {
  const arm = study.arms[index]!;
  const renamed = { ...study, arms: study.arms.with(index, { ...arm, id }) };
  if (study.arms.some((other) => other !== arm && [id, arm.id].includes(other.id))) return renamed;
  const follow = (name: string) => (name === arm.id ? id : name);
  return {
    ...renamed,
    versus: study.versus === undefined ? undefined : follow(study.versus),
    references: study.references.map((reference) => {
      const followed = (byArm: typeof reference.values) =>
        Object.fromEntries(Object.entries(byArm).map(([name, figures]) => [follow(name), figures]));
      return { ...reference, values: followed(reference.values), effects: followed(reference.effects) };
    }),
  };
}

function withFactors(study: Study, factors: string[]): Study {
  const levelsOf = (levels: Study["arms"][number]["factors"]) =>
    Object.fromEntries(factors.map((factor) => [factor, levels[factor] ?? ""]));
  return { ...study, arms: study.arms.map((arm) => ({ ...arm, factors: levelsOf(arm.factors) })) };
}

function Overrides({ index }: { index: number }) {
  const form = useForm();
  const { study, set, errorAt } = form;
  const { overrides } = study.arms[index]!;
  const fields = variableFields(form);
  // The paths are keys with dots in them, so the whole map is replaced.
  const replace = (next: Record<string, unknown>) => set(`arms.${index}.overrides`, inWorkingOrder(next));
  return (
    <>
      {Object.entries(overrides).map(([path, value]) => {
        const field = fields.find((candidate) => candidate.path === path);
        const { [path]: _removed, ...others } = overrides;
        return (
          <Box
            key={path}
            data-path={`arms.${index}.overrides.${path}`}
            sx={{ display: "flex", gap: 1, alignItems: "start", pl: 2.5 }}
          >
            <Box sx={{ flex: 1, minWidth: 0 }}>
              {field && isSwitch(field) && value === null ? (
                <Hint>Switched off in this arm: {groupOf(field)}</Hint>
              ) : field && !isSwitch(field) ? (
                <FieldInput
                  field={field}
                  label={`${groupOf(field)} › ${field.title}`}
                  value={value}
                  error={errorAt(`arms.${index}.overrides.${path}`)}
                  onChange={(next) => set(`arms.${index}`, withOverride(study.arms[index]!, path, next))}
                />
              ) : (
                <Hint>
                  {path} = {JSON.stringify(value)}
                </Hint>
              )}
            </Box>
            <RemoveButton label="Remove this change" onClick={() => replace(others)} />
          </Box>
        );
      })}
      <Autocomplete
        options={fields.filter((field) => !(field.path in overrides) && isUsed(field, study, overrides))}
        filterOptions={BY_GROUP_OR_TITLE}
        groupBy={groupOf}
        getOptionLabel={({ title }) => title}
        getOptionKey={({ path }) => path}
        value={null}
        blurOnSelect
        onChange={(_, field) =>
          field &&
          replace({ ...overrides, [field.path]: isSwitch(field) ? null : valueAt(study, field.path) })
        }
        renderInput={(input) => <TextField {...input} label="Change a setting in this arm" />}
        sx={{ pl: 2.5, maxWidth: 360 }}
      />
    </>
  );
}

export function ArmsEditor() {
  const { study, set, errorAt } = useForm();
  const factors = [...new Set(study.arms.flatMap((arm) => Object.keys(arm.factors)))];
  const [isCrossing, setCrossing] = useState(false);
  const addArm = () => {
    const id = unusedId("arm", study.arms);
    set("arms", [...study.arms, { id, title: "", factors: {}, overrides: {} }]);
  };
  const versus = (
    <Select
      label="Compare with"
      value={study.versus ?? study.arms[0]!.id}
      options={study.arms.map(({ id, title }) => [id, title || id])}
      onChange={(id) => set("versus", id)}
      sx={{ minWidth: 160 }}
    />
  );
  return (
    <Section
      title="Arms"
      subtitle="Each arm is the study above, with its own changes. A replicate has the same seed in every arm."
      actions={versus}
    >
      {study.arms.map((arm, index) => {
        const idError = errorAt(`arms.${index}.id`);
        return (
          <Fragment key={index}>
            <Divider />
            <Box data-path={`arms.${index}`}>
              <Row wrap>
                <Swatch colour={armColour(index)} />
                <TextField
                  label="Name of the arm"
                  value={arm.title}
                  onChange={({ target }) => set(`arms.${index}.title`, target.value)}
                  sx={{ flex: "2 1 200px" }}
                />
                <TextField
                  label="Id in exports"
                  value={arm.id}
                  error={Boolean(idError)}
                  helperText={idError}
                  onChange={({ target }) => changeDraft((draft) => withArmId(draft, index, target.value))}
                  sx={{ flex: "1 1 130px" }}
                />
                {factors.map((factor) => (
                  <TextField
                    key={factor}
                    label={`Level of ${factor}`}
                    value={arm.factors[factor] ?? ""}
                    onChange={({ target }) =>
                      set(`arms.${index}.factors`, { ...arm.factors, [factor]: target.value })
                    }
                    sx={{ flex: "1 1 130px" }}
                  />
                ))}
                {study.arms.length > 1 && (
                  <RemoveButton
                    label="Remove this arm"
                    onClick={() => changeDraft((draft) => withoutArm(draft, index))}
                  />
                )}
              </Row>
            </Box>
            <Overrides index={index} />
          </Fragment>
        );
      })}
      <Divider />
      <Autocomplete
        multiple
        freeSolo
        options={[]}
        value={factors}
        onChange={(_, names) => changeDraft((draft) => withFactors(draft, names))}
        renderInput={(input) => (
          <TextField
            {...input}
            label="Factors"
            helperText="Type a name and press Enter. Each arm's level becomes a column in the export."
          />
        )}
      />
      <Row>
        <Button size="small" startIcon={<AddIcon />} onClick={addArm}>
          Add an arm
        </Button>
        <Button size="small" startIcon={<GridIcon />} onClick={() => setCrossing(true)}>
          Cross factors or sweep
        </Button>
      </Row>
      {isCrossing && <FactorsDialog onClose={() => setCrossing(false)} />}
    </Section>
  );
}
