import ExpandLessIcon from "@mui/icons-material/ExpandLess";
import ExpandMoreIcon from "@mui/icons-material/ExpandMore";
import { Box, Button } from "@mui/material";
import { useState } from "react";
import {
  isIgnored,
  isUsed,
  renamed,
  siblingPath,
  valueAt,
  withValues,
  type Field,
  type Study,
} from "../../engine/api/shared.ts";
import { plural } from "../app/format.ts";
import { Columns } from "../widgets/layout.tsx";
import { Drawings } from "./drawings.tsx";
import { withId } from "./entries.ts";
import { EntryList } from "./entry-list.tsx";
import { FieldInput, isProse } from "./field-input.tsx";
import { useForm } from "./form-context.ts";
import { offerAnswersOf } from "./held-out.tsx";

/** A mixture has a model too. */
export function mindsIn({ mind, arms }: Study): unknown[] {
  const kinds = arms.map(
    ({ overrides }) => overrides["mind.kind"] ?? valueAt(overrides, "mind.kind") ?? mind.kind,
  );
  return kinds.includes("mixture") ? [...kinds, "model"] : kinds;
}

/** Wording stays in view under rules too, since it labels the results and enters interviews. */
function isFolded(field: Field, study: Study): boolean {
  const isWording = field.type === "lines" || (field.type === "string" && !field.options && !field.names);
  const isUnread = field.readBy !== undefined && !mindsIn(study).includes(field.readBy);
  return field.advanced === true || (isUnread && !isWording);
}

function withOverridesNoted(field: Field, study: Study): Field {
  const path = renamed(study, field.path, "id");
  const names = study.arms.filter(({ overrides }) => path in overrides).map(({ id, title }) => title || id);
  if (names.length === 0) return field;
  return { ...field, description: `${field.description} Overridden under Arms by ${names.join(", ")}.` };
}

/** Inputs for fields of the form's study, with those that rarely matter folded away unless they hold an error. */
export function FieldGrid({ fields: declared }: { fields: Field[] }) {
  const form = useForm();
  const { study, change, set, errorAt, hasErrorIn } = form;
  const [isOpen, setOpen] = useState(false);
  const fields = declared.filter(
    (field) => isUsed(field, study) || (isIgnored(field, study) && hasErrorIn(field.path)),
  );
  const folded = fields.filter((field) => isFolded(field, study));
  const inputOf = (field: Field) => ({
    field,
    value: valueAt(study, field.path),
    error: errorAt(field.path),
    onChange(next: unknown) {
      if (field.path.endsWith(".id"))
        return change((before) => withId(before, form.declared, field.path, next as string));
      const [, question] = /^(.+\.items\.[^.]+)\.column$/.exec(field.path) ?? [];
      if (question) void offerAnswersOf(form, question, next as string);
      // A value that belongs to the trait just chosen starts from that trait's first answer.
      const dependent = fields.find(
        ({ path, labelOf }) => labelOf && siblingPath(path, labelOf) === field.path,
      );
      if (dependent === undefined) return set(field.path, next);
      const first = form.names?.labels[next as string]?.[0] ?? "0";
      change((before) => withValues(before, { [field.path]: next, [dependent.path]: first }));
    },
  });
  if (fields.every(({ draws }) => draws)) return <Drawings inputs={fields.map(inputOf)} />;

  const showsAll = isOpen || folded.some(({ path }) => hasErrorIn(path));
  const shown = showsAll ? fields : fields.filter((field) => !folded.includes(field));
  const plain = shown.filter(({ members }) => !members);
  return (
    <>
      {plain.length > 0 && (
        <Columns minWidth={220}>
          {plain.map((field) => (
            <Box
              key={field.path}
              data-path={renamed(study, field.path, "id")}
              sx={{ minWidth: 0, gridColumn: isProse(field) ? "1 / -1" : undefined }}
            >
              <FieldInput {...inputOf(withOverridesNoted(field, study))} />
            </Box>
          ))}
        </Columns>
      )}
      {shown.map((field) => field.members && <EntryList key={field.path} field={field} Grid={FieldGrid} />)}
      {folded.length > 0 && (
        <Button
          size="small"
          sx={{ alignSelf: "start" }}
          endIcon={showsAll ? <ExpandLessIcon /> : <ExpandMoreIcon />}
          onClick={() => setOpen(!showsAll)}
        >
          {showsAll ? "Show less" : `Show ${plural(folded.length, "more setting")}`}
        </Button>
      )}
    </>
  );
}

/** The fields of each group, in the order of their declaration. */
export function byGroup(fields: Field[]) {
  const groups = Map.groupBy(fields, (field) => field.group?.title ?? "");
  return [...groups].map(([title, members]) => ({
    title,
    description: members[0]!.group?.description,
    fields: members,
  }));
}
