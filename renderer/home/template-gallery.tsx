import { Box, Button, Card, Stack, Typography } from "@mui/material";
import { type Output } from "../../engine/api/shared.ts";
import { plural, span } from "../app/format.ts";
import { onModel, useOpenDraft } from "../design/draft.ts";
import { GuideButton } from "../design/guide.tsx";
import { Columns, Hint, Row } from "../widgets/layout.tsx";

export type Template = Output<"templates">[number];

/** A template belongs where the first of these systems that it has on does. */
const THEMES = [
  { title: "Opinions and news", systems: ["opinion", "social", "crowd", "survey"] },
  { title: "Life in a city", systems: ["city", "cognition"] },
  { title: "Money, games and groups", systems: ["economy", "commons", "games", "meeting"] },
];
const SYSTEMS = THEMES.flatMap(({ systems }) => systems);

function rankOf({ study }: Template): number {
  const rank = SYSTEMS.findIndex((system) => system in study.systems);
  return rank < 0 ? SYSTEMS.length : rank;
}

const themeOf = (template: Template) =>
  THEMES.find(({ systems }) => systems.includes(SYSTEMS[rankOf(template)]!))?.title ?? "Other studies";

export const inGalleryOrder = (templates: Template[]) => templates.toSorted((a, b) => rankOf(a) - rankOf(b));

function TemplateCard({
  template: { study, modelKind },
  model,
}: {
  template: Template;
  model: string | null;
}) {
  const openDraft = useOpenDraft();
  const setUp = (
    <Button variant="contained" onClick={() => openDraft(onModel(study, model, modelKind))}>
      Set up
    </Button>
  );
  return (
    <Card
      component="section"
      aria-label={study.title}
      sx={{ p: 2, display: "flex", flexDirection: "column", gap: 1 }}
    >
      <div>
        <Typography variant="h3" component="h4">
          {study.title}
        </Typography>
        <Hint>
          {plural(study.population.agents, "agent")} · {plural(study.arms.length, "arm")} ·{" "}
          {span(study.durationDays)}
        </Hint>
      </div>
      <Box sx={{ flex: 1, typography: "body2" }}>{study.description}</Box>
      <Row>
        {setUp}
        <GuideButton study={study} action={setUp} />
      </Row>
    </Card>
  );
}

export function TemplateGallery({ templates, model }: { templates: Template[]; model: string | null }) {
  return Array.from(Map.groupBy(inGalleryOrder(templates), themeOf), ([theme, ofTheme]) => (
    <Stack key={theme} spacing={1}>
      <Typography variant="h3" sx={{ color: "text.secondary" }}>
        {theme}
      </Typography>
      <Columns minWidth={340}>
        {ofTheme.map((template) => (
          <TemplateCard key={template.id} template={template} model={model} />
        ))}
      </Columns>
    </Stack>
  ));
}
