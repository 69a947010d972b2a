import GuideIcon from "@mui/icons-material/MenuBookOutlined";
import { Box, Button, Dialog, DialogActions, DialogContent, DialogTitle, Typography } from "@mui/material";
import { useState, type ReactNode } from "react";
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

/** Opens a study's notes over whatever is on screen. `action` stands beside Close. */
export function GuideButton({
  study: { title, description, guide },
  action,
}: {
  study: Study;
  action?: ReactNode;
}) {
  const [isOpen, setOpen] = useState(false);
  if (partsOf(guide).length === 0) return null;
  return (
    <>
      <Button startIcon={<GuideIcon />} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Guide
      </Button>
      <Dialog open={isOpen} onClose={() => setOpen(false)} maxWidth="md" fullWidth>
        <DialogTitle>{title}</DialogTitle>
        <DialogContent tabIndex={0}>
          <Typography sx={{ mb: 2 }}>{description}</Typography>
          <GuideNotes guide={guide} />
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setOpen(false)}>Close</Button>
          {action}
        </DialogActions>
      </Dialog>
    </>
  );
}
