import { Button } from "@mui/material";
import { useState } from "react";
import { valueAt } from "../../engine/api/shared.ts";
import { Section } from "../widgets/layout.tsx";
import { FieldInput } from "./field-input.tsx";
import { useForm } from "./form-context.ts";
import { GuideNotes, TITLES } from "./guide.tsx";

export function GuideEditor() {
  const { study, set, errorAt } = useForm();
  const [isEditing, setEditing] = useState(false);
  return (
    <Section
      title="About this study"
      subtitle="These notes stand under the results, and the limits and sources enter the report."
      actions={
        <Button onClick={() => setEditing(!isEditing)}>{isEditing ? "Done" : "Edit the notes"}</Button>
      }
    >
      {isEditing ? (
        Object.entries(TITLES).map(([part, title]) => {
          const path = `guide.${part}`;
          return (
            <FieldInput
              key={part}
              field={{
                path,
                title,
                description: "One note to a line.",
                type: "lines",
                default: [],
                group: null,
              }}
              value={valueAt(study, path) ?? []}
              error={errorAt(path)}
              onChange={(notes) => set(path, notes)}
            />
          );
        })
      ) : (
        <GuideNotes guide={study.guide} />
      )}
    </Section>
  );
}
