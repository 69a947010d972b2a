import { Box, Checkbox, FormControlLabel, Stack, TextField } from "@mui/material";
import { useState } from "react";
import { COLUMN_KINDS, COLUMN_ROLES, KIND_OF_ROLE, type ColumnMapping } from "../../../engine/api/shared.ts";
import { count } from "../../app/format.ts";
import { Heading, Hint, Row } from "../../widgets/layout.tsx";
import { Select } from "../../widgets/select.tsx";
import { AnswerTable, type Distribution } from "./answer-table.tsx";
import { codesAsText, codesIn, withColumns, withRole, type Change } from "./mapping-edits.ts";

const USES_EXPLAINED = {
  persona: "Agents are told this about themselves.",
  kept: "Agents are not told this. It can seed an attitude, aim an intervention or define a subgroup.",
  heldOut: "Agents are not told this, so that their answers can be compared with it.",
  skipped: "Nothing of it is stored.",
};
const MARKS: [string, string][] = [
  ["", "Not stated"],
  [".", "Point, as in 1,234.5"],
  [",", "Comma, as in 1.234,5"],
];

interface Props {
  column: ColumnMapping;
  change: Change;
  distribution: Distribution | undefined;
  isWeighted: boolean;
}

function summaryOf({ answered, missing, numbers, examples }: Distribution, showsAnswers: boolean): string {
  const counts = `${count(answered)} have a value, and ${count(missing)} have none.`;
  if (numbers)
    return `${counts} From ${numbers.least.toLocaleString("en")} to ${numbers.most.toLocaleString("en")}.`;
  return showsAnswers || examples.length === 0 ? counts : `${counts} For example: ${examples.join(" · ")}`;
}

export function ColumnEditor({ column, change, distribution, isWeighted }: Props) {
  const { name, title, use, role, answers, missing, negativeIsMissing, decimalMark } = column;
  const set = (values: Partial<ColumnMapping>) =>
    change((mapping) => withColumns(mapping, [name], () => values));
  // While typing, "98," must not turn into "98".
  const [typed, setTyped] = useState<string | null>(null);
  const kind = KIND_OF_ROLE[role] ?? column.kind;
  const kinds = Object.entries(COLUMN_KINDS).filter(([each]) => each !== "ordered" || answers.length > 0);
  const showsAnswers = answers.length > 0 && KIND_OF_ROLE[role] === undefined;

  return (
    <Stack
      component="section"
      aria-label={`Column ${name}`}
      spacing={1.5}
      sx={{ overflowY: "auto", pt: 1, pr: 1, "& > *": { flexShrink: 0 } }}
    >
      <Heading
        level="h2"
        title={name}
        subtitle={kind === "text" || role === "weight" ? undefined : USES_EXPLAINED[use]}
      />
      <Box sx={{ display: "grid", gridTemplateColumns: "repeat(3, minmax(0, 1fr))", gap: 1.5 }}>
        <TextField
          label="Title"
          multiline
          maxRows={3}
          value={title}
          sx={{ gridColumn: "span 2" }}
          onChange={({ target }) => set({ title: target.value })}
        />
        <Select
          label="Role"
          value={role}
          options={Object.entries(COLUMN_ROLES)}
          onChange={(next) => change((mapping) => withRole(mapping, name, next as typeof role))}
        />
        {KIND_OF_ROLE[role] === undefined && (
          <Select
            label="Kind"
            value={kind}
            options={kinds}
            onChange={(next) => set({ kind: next as ColumnMapping["kind"] })}
          />
        )}
        <TextField
          label="Missing codes"
          placeholder="98, 99"
          value={typed ?? codesAsText(missing)}
          onChange={({ target }) => {
            setTyped(target.value);
            set({ missing: codesIn(target.value) });
          }}
          onBlur={() => setTyped(null)}
        />
        {kind === "number" && (
          <Select
            label="Decimal mark"
            value={decimalMark ?? ""}
            options={MARKS}
            onChange={(next) => set({ decimalMark: (next || undefined) as typeof decimalMark })}
          />
        )}
      </Box>
      <Row wrap>
        <FormControlLabel
          label="Negative codes are missing"
          slotProps={{ typography: { variant: "body2" } }}
          control={
            <Checkbox
              size="small"
              sx={{ py: 0 }}
              checked={negativeIsMissing}
              onChange={(_, isOn) => set({ negativeIsMissing: isOn })}
            />
          }
        />
        {distribution && <Hint>{summaryOf(distribution, showsAnswers)}</Hint>}
      </Row>
      {showsAnswers && (
        <AnswerTable column={column} set={set} distribution={distribution} isWeighted={isWeighted} />
      )}
    </Stack>
  );
}
