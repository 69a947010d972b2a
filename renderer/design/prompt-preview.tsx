import {
  Alert,
  Box,
  Button,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  LinearProgress,
  Stack,
  Tab,
  Tabs,
  TextField,
} from "@mui/material";
import { useState } from "react";
import type { Output, Study } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { moment, plural } from "../app/format.ts";
import { Hint, Row, Waiting } from "../widgets/layout.tsx";
import { PromptText } from "../widgets/prompt-text.tsx";
import { Select } from "../widgets/select.tsx";
import { useForm } from "./form-context.ts";
import { PromptEditor } from "./prompt-editor.tsx";

type Preview = Output<"previewPrompts">["previews"][number];
type Templates = Output<"promptTemplates">;

const LANGUAGE = "mind.language";
const PARTS = { question: "Question", persona: "Persona", instructions: "Instructions" };

interface Choice {
  /** The same in every arm that has it, so that the choice stays as arms are compared. */
  key: string;
  label: string;
  question: string;
  preview?: Preview;
}

/** Each prompt of the preview, and then the kinds of question that did not come up in it. */
function choicesOf(previews: Preview[], { questions }: Templates): Choice[] {
  const shown = previews.map((preview, index) => {
    const { question, time, name, title } = preview;
    const earlier = previews.slice(0, index).filter((other) => other.question === question).length;
    const label = [moment(time), name, title].filter(Boolean).join(" · ");
    return { key: `${question} ${earlier}`, label, question, preview };
  });
  const unasked = questions.filter(({ id }) => !previews.some(({ question }) => question === id));
  return [
    ...shown,
    ...unasked.map(({ id, title }) => ({ key: `${id} 0`, label: `No example · ${title}`, question: id })),
  ];
}

function Example({ preview }: { preview: Preview | undefined }) {
  if (preview === undefined)
    return <Hint>Nobody gets this question at the start of this arm, so there is no prompt to show.</Hint>;
  const [first, ...reordered] = preview.prompts;
  return (
    <>
      <PromptText prompt={first!} />
      {reordered.length > 0 && (
        <details>
          <Box component="summary" sx={{ typography: "body2", color: "text.secondary", cursor: "pointer" }}>
            To cancel position bias, it is also asked in {plural(reordered.length, "other order")}
          </Box>
          <Hint>
            {reordered.map(({ ending }) => (
              <Box key={ending} sx={{ mt: 1, whiteSpace: "pre-wrap" }}>
                {ending}
              </Box>
            ))}
          </Hint>
        </details>
      )}
      <Hint>
        These are the people of the first replicate. In this preview rules made the earlier decisions, so
        memories give the gist of a message. In a model run they quote it.
      </Hint>
    </>
  );
}

/** Changes the language where the arm takes it from: its own setting if it has one, and else the study's. */
function LanguageOfArm({ arm }: { arm: string }) {
  const { study, declared, set } = useForm();
  const index = study.arms.findIndex(({ id }) => id === arm);
  const { overrides } = study.arms[index]!;
  const own = overrides[LANGUAGE] as string | undefined;
  return (
    <Select
      label={own === undefined ? "Language of the study" : "Language of this arm"}
      value={own ?? study.mind.language}
      options={Object.entries(declared.general.find(({ path }) => path === LANGUAGE)!.options!)}
      onChange={(next) =>
        own === undefined
          ? set(LANGUAGE, next)
          : set(`arms.${index}.overrides`, { ...overrides, [LANGUAGE]: next })
      }
      sx={{ width: 190 }}
    />
  );
}

export function PromptPreview({ study, onClose }: { study: Study; onClose: () => void }) {
  const [arm, setArm] = useState(study.arms[0]!.id);
  const [agent, setAgent] = useState(0);
  const [chosen, setChosen] = useState("");
  const [part, setPart] = useState<keyof typeof PARTS>("question");
  const { data, error, isFetching } = useEngine("previewPrompts", { document: study, arm, agent });
  const templates = useEngine("promptTemplates", { document: study, arm }).data;
  const choices = data && templates ? choicesOf(data.previews, templates) : [];
  const choice = choices.find(({ key }) => key === chosen) ?? choices[0];
  const template =
    part === "question" ? templates?.questions.find(({ id }) => id === choice?.question) : templates?.[part];
  const ofPersona = part === "question" ? (templates?.persona.variables ?? []) : [];
  return (
    <Dialog open onClose={onClose} maxWidth="lg" fullWidth>
      <DialogTitle>What the model is asked</DialogTitle>
      <DialogContent sx={{ height: 640, display: "flex", flexDirection: "column", gap: 1, pb: 0 }}>
        <Box sx={{ pt: 1 }}>
          <Row>
            <Select
              label="Arm"
              value={arm}
              options={study.arms.map(({ id, title }) => [id, title || id])}
              onChange={setArm}
              sx={{ width: 220 }}
            />
            <TextField
              label="Agent"
              type="number"
              value={agent}
              onChange={({ target }) => setAgent(Math.max(0, Math.floor(Number(target.value))))}
              sx={{ width: 110 }}
            />
            <Select
              label="Question"
              value={choice?.key ?? ""}
              options={choices.map(({ key, label }) => [key, label])}
              onChange={setChosen}
              sx={{ flex: 1, minWidth: 0 }}
            />
            <LanguageOfArm arm={arm} />
          </Row>
        </Box>
        <Box sx={{ flex: 1, minHeight: 0, display: "grid", gridTemplateColumns: "1fr 1fr", gap: 2 }}>
          <Stack spacing={1.5} sx={{ minWidth: 0, overflowY: "auto" }}>
            <Tabs
              aria-label="Text to edit"
              value={part}
              onChange={(_, next: typeof part) => setPart(next)}
              sx={{ flexShrink: 0 }}
            >
              {Object.entries(PARTS).map(([value, label]) => (
                <Tab key={value} value={value} label={label} />
              ))}
            </Tabs>
            {template && (
              <PromptEditor
                key={`${arm} ${templates!.language} ${template.id}`}
                study={study}
                arm={arm}
                template={template}
                variables={[...new Set([...template.variables, ...ofPersona])]}
                values={part === "question" ? (choice?.preview?.values ?? {}) : {}}
              />
            )}
            {templates?.leaks.map((leak) => (
              <Alert key={leak} severity="warning" icon={false} sx={{ flexShrink: 0 }}>
                {leak}
              </Alert>
            ))}
          </Stack>
          <Stack
            component="section"
            aria-label="Preview"
            tabIndex={0}
            spacing={1}
            sx={{ minWidth: 0, overflowY: "auto" }}
          >
            <LinearProgress
              aria-label="Updating the preview"
              sx={{ flexShrink: 0, visibility: isFetching && data ? "visible" : "hidden" }}
            />
            {choice && !error ? <Example preview={choice.preview} /> : <Waiting error={error} />}
            {templates && templates.language !== "English" && (
              <Hint>
                What is built in is translated, by a model and unreviewed. The study's own texts, imported
                labels and names stay as they are, so write yours in {templates.language}.
              </Hint>
            )}
          </Stack>
        </Box>
      </DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Close</Button>
      </DialogActions>
    </Dialog>
  );
}
