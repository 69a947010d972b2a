import AddIcon from "@mui/icons-material/Add";
import { Button, Divider } from "@mui/material";
import { Fragment } from "react";
import { withValue, type Field, type Study } from "../../engine/api/shared.ts";
import { DAY, HOUR } from "../app/format.ts";
import { Heading, Row, Section } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { unusedId } from "./draft.ts";
import { defaultsOf, withOverridesMoved } from "./entries.ts";
import { FieldGrid } from "./field-grid.tsx";
import { useForm, type Form } from "./form-context.ts";
import { TimelineStrip } from "./timeline-strip.tsx";

/** The interventions whose systems the study has. */
export function interventionsFor({ declared, study }: Form) {
  return declared.interventions.filter(({ system }) => system === null || system in study.systems);
}

export const within = (id: string, fields: Field[]) =>
  fields.map((field) => ({ ...field, path: `timeline.${id}.${field.path}` }));

/** A new entry comes as early as it can, and a survey at the end. */
function firstHour({ durationDays, branch }: Study, isMeasurement: boolean): number {
  if (isMeasurement) return Math.round(durationDays * DAY) / HOUR || 0;
  return branch ? Math.floor(branch.atHour) + 1 : 0;
}

/** In a branch, the first arm goes on unchanged. */
function withEntry(study: Study, entry: Study["timeline"][number], isMeasurement: boolean): Study {
  const added = { ...study, timeline: [...study.timeline, entry] };
  if (!study.branch || isMeasurement || study.arms.length === 1) return added;
  return withValue(added, "arms.0.overrides", {
    ...study.arms[0]!.overrides,
    [`timeline.${entry.id}`]: null,
  });
}

export function TimelineEditor() {
  const form = useForm();
  const { study, declared, names, change } = form;
  const remove = (id: string) =>
    change((before) => withValue(withOverridesMoved(before, `timeline.${id}`, null), `timeline.${id}`, null));
  return (
    <Section
      title="Timeline"
      subtitle="What is done to the agents or asked of them, and when. Arms can change any of it."
    >
      <TimelineStrip />
      {study.timeline.map(({ id, action }) => {
        const { title, description, fields } = declared.interventions.find((kind) => kind.action === action)!;
        return (
          <Fragment key={id}>
            <Divider />
            <Heading
              level="h3"
              title={`${title} (${id})`}
              subtitle={description}
              actions={<RemoveButton label={`Remove ${id}`} onClick={() => remove(id)} />}
            />
            <FieldGrid fields={within(id, fields)} />
          </Fragment>
        );
      })}
      {study.timeline.length > 0 && <Divider />}
      <Row wrap>
        {interventionsFor(form).map(({ action, title, fields, isMeasurement }) => {
          const id = unusedId(isMeasurement ? "wave" : "event", study.timeline);
          const entry = { id, action, ...defaultsOf(fields, names), atHour: firstHour(study, isMeasurement) };
          return (
            <Button
              key={action}
              size="small"
              startIcon={<AddIcon />}
              onClick={() =>
                change((before) => withEntry(before, entry as Study["timeline"][number], isMeasurement))
              }
            >
              {title}
            </Button>
          );
        })}
      </Row>
    </Section>
  );
}
