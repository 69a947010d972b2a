import AddIcon from "@mui/icons-material/Add";
import { Button, Divider } from "@mui/material";
import { Fragment } from "react";
import { declaredFields, withValues, type Study } from "../../engine/api/shared.ts";
import { Heading, Row, Section } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { changeDraft, unusedId } from "./draft.ts";
import { FieldGrid } from "./field-grid.tsx";
import { useForm } from "./form-context.ts";

/** What arms and the smoke test changed about the entry goes with it. */
function withoutEntry(study: Study, id: string): Study {
  const pruned = (overrides: Record<string, unknown>) =>
    Object.fromEntries(Object.entries(overrides).filter(([path]) => !path.startsWith(`timeline.${id}.`)));
  return {
    ...study,
    timeline: study.timeline.filter((entry) => entry.id !== id),
    arms: study.arms.map((arm) => ({ ...arm, overrides: pruned(arm.overrides) })),
    smoke: pruned(study.smoke),
  };
}

export function TimelineEditor() {
  const { study, declared, set } = useForm();
  const allFields = declaredFields(declared, study);
  return (
    <Section title="Timeline" subtitle="What is done to the agents, and when. Arms can change any of it.">
      {study.timeline.map(({ id, action }) => {
        const { title, description } = declared.interventions.find((kind) => kind.action === action)!;
        const remove = (
          <RemoveButton
            label={`Remove ${id}`}
            onClick={() => changeDraft((draft) => withoutEntry(draft, id))}
          />
        );
        return (
          <Fragment key={id}>
            <Divider />
            <Heading level="h3" title={`${title} (${id})`} subtitle={description} actions={remove} />
            <FieldGrid fields={allFields.filter(({ path }) => path.startsWith(`timeline.${id}.`))} />
          </Fragment>
        );
      })}
      <Row wrap>
        {declared.interventions
          .filter(({ system }) => system in study.systems)
          .map(({ action, title, fields }) => {
            const defaults = Object.fromEntries(fields.map((field) => [field.path, field.default]));
            const entry = withValues({ id: unusedId("event", study.timeline), action }, defaults);
            return (
              <Button
                key={action}
                size="small"
                startIcon={<AddIcon />}
                onClick={() => set("timeline", [...study.timeline, entry])}
              >
                {title}
              </Button>
            );
          })}
      </Row>
    </Section>
  );
}
