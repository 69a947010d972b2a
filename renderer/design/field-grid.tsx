import ExpandLessIcon from "@mui/icons-material/ExpandLess";
import ExpandMoreIcon from "@mui/icons-material/ExpandMore";
import { Box, Button } from "@mui/material";
import { useState } from "react";
import { valueAt, type Field, type Study } from "../../engine/api/shared.ts";
import { plural } from "../app/format.ts";
import { Columns } from "../widgets/layout.tsx";
import { Drawings } from "./drawings.tsx";
import { FieldInput, isProse } from "./field-input.tsx";
import { useForm } from "./form-context.ts";

export function mindsIn({ mind, arms }: Study): unknown[] {
  return arms.map(({ overrides }) => overrides["mind.kind"] ?? valueAt(overrides, "mind.kind") ?? mind.kind);
}

/** Wording stays in view under rules too, since it labels the results and enters interviews. */
function isFolded(field: Field, study: Study): boolean {
  const isWording = field.type === "string" && !field.options && !field.names;
  const isUnread = field.readBy !== undefined && !mindsIn(study).includes(field.readBy);
  return field.advanced === true || (isUnread && !isWording);
}

function withOverridesNoted(field: Field, { arms }: Study): Field {
  const names = arms.filter(({ overrides }) => field.path in overrides).map(({ id, title }) => title || id);
  if (names.length === 0) return field;
  return { ...field, description: `${field.description} Overridden under Arms by ${names.join(", ")}.` };
}

/** Inputs for fields of the draft, with those that rarely matter folded away unless they hold an error. */
export function FieldGrid({ fields }: { fields: Field[] }) {
  const { study, set, errorAt } = useForm();
  const [isOpen, setOpen] = useState(false);
  const folded = fields.filter((field) => isFolded(field, study));
  if (fields.every(({ draws }) => draws)) {
    const inputOf = (field: Field) => ({
      field,
      value: valueAt(study, field.path),
      error: errorAt(field.path),
      onChange: (next: unknown) => set(field.path, next),
    });
    return <Drawings inputs={fields.map(inputOf)} />;
  }
  const showsAll = isOpen || folded.some(({ path }) => errorAt(path));
  const shown = showsAll ? fields : fields.filter((field) => !folded.includes(field));
  return (
    <>
      {shown.length > 0 && (
        <Columns minWidth={240}>
          {shown.map((field) => {
            const value = valueAt(study, field.path);
            const isLong = isProse(field);
            return (
              <Box
                key={field.path}
                data-path={field.path}
                sx={{ minWidth: 0, gridColumn: isLong ? "1 / -1" : undefined, order: isLong ? 1 : 0 }}
              >
                <FieldInput
                  field={withOverridesNoted(field, study)}
                  value={value}
                  error={errorAt(field.path)}
                  onChange={(next) => set(field.path, next)}
                />
              </Box>
            );
          })}
        </Columns>
      )}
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
