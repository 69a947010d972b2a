import { Box, Typography } from "@mui/material";
import type { Study } from "../../engine/api/shared.ts";
import { Columns, Section } from "../widgets/layout.tsx";

export const TITLES = { notice: "What to notice", try: "What to try", limits: "Limits", sources: "Sources" };

function partsOf(guide: Study["guide"]) {
  return Object.entries(TITLES).flatMap(([key, title]) => {
    const points = guide[key as keyof typeof TITLES];
    return points?.length ? [{ title, points }] : [];
  });
}

export function GuideNotes({ guide }: Pick<Study, "guide">) {
  const parts = partsOf(guide);
  if (parts.length === 0) return null;
  return (
    <Columns minWidth={380}>
      {parts.map(({ title, points }) => (
        <div key={title}>
          <Typography variant="h3">{title}</Typography>
          <Box component="ul" sx={{ my: 0.5, pl: 2.5, typography: "body2", color: "text.secondary" }}>
            {points.map((point) => (
              <li key={point}>{point}</li>
            ))}
          </Box>
        </div>
      ))}
    </Columns>
  );
}

export function Guide({ guide, description }: Pick<Study, "guide" | "description">) {
  if (partsOf(guide).length === 0 && !description) return null;
  return (
    <Section title="About this study" subtitle={description}>
      <GuideNotes guide={guide} />
    </Section>
  );
}
