import { Divider, FormControlLabel, Switch } from "@mui/material";
import { Fragment } from "react";
import { withValues } from "../../engine/api/shared.ts";
import { Heading, Section } from "../widgets/layout.tsx";
import { changeDraft, noteOf, setNote } from "./draft.ts";
import { byGroup, FieldGrid } from "./field-grid.tsx";
import { useForm, type Form } from "./form-context.ts";

export function SystemsEditor({ systems }: Pick<Form["declared"], "systems">) {
  const { study, set } = useForm();
  return systems.map(({ id, title, description, fields }) => {
    const isOn = id in study.systems;
    const defaults = Object.fromEntries(fields.map((field) => [field.path, field.default]));
    const path = `systems.${id}`;
    const toggle = () => {
      const earlier = noteOf(path);
      if (!isOn) return changeDraft((draft) => withValues(draft, earlier ? { [path]: earlier } : defaults));
      setNote(path, study.systems[id]);
      set(path, null);
    };
    return (
      <Section
        key={id}
        title={title}
        subtitle={description}
        actions={
          <FormControlLabel
            data-path={id === systems[0]!.id ? "systems" : undefined}
            label={isOn ? "On" : "Off"}
            control={<Switch checked={isOn} onChange={toggle} />}
          />
        }
      >
        {isOn &&
          byGroup(fields).map((group) => (
            <Fragment key={group.title}>
              {group.title !== title && <Divider />}
              {group.title !== title && (
                <Heading level="h3" title={group.title} subtitle={group.description} />
              )}
              <FieldGrid fields={group.fields} />
            </Fragment>
          ))}
      </Section>
    );
  });
}
