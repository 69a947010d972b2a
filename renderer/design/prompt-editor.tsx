import { Box, Button, Chip, Stack, TextField, ToggleButton, ToggleButtonGroup } from "@mui/material";
import { useRef, useState } from "react";
import { messageOf, type Output, type Study } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { Hint, Row } from "../widgets/layout.tsx";
import { useForm } from "./form-context.ts";
import { editOf, isSetting, withEdit, type Target } from "./prompt-edits.ts";

type Template = Output<"promptTemplates">["persona"];

const FACTS = "{{#facts}} {{title}}: {{label}}.{{/facts}}";

interface Offered {
  /** Those that the text may name. */
  variables: string[];
  /** What they hold in the prompt on show, where that is known. */
  values: Record<string, unknown>;
}

interface Props extends Offered {
  /** As last checked, with its defaults. */
  study: Study;
  arm: string;
  template: Template;
}

function Variables({ variables, values, onPick }: Offered & { onPick: (tag: string) => void }) {
  if (variables.length === 0)
    return <Hint>The instructions are the same for all, and have no variables.</Hint>;
  return (
    <>
      <Box
        role="group"
        aria-label="Variables"
        sx={{ display: "flex", flexWrap: "wrap", gap: 0.5, maxHeight: 88, overflowY: "auto" }}
      >
        {variables
          .filter((name) => !name.startsWith("is."))
          .map((name) => (
            <Chip
              key={name}
              label={name}
              size="small"
              variant={Object.hasOwn(values, name) ? "filled" : "outlined"}
              title={typeof values[name] === "string" ? values[name] : undefined}
              onClick={() => onPick(name === "facts" ? FACTS : `{{${name}}}`)}
            />
          ))}
      </Box>
      <Hint>
        Click a variable to put it in. {"{{#name}}…{{/name}}"} shows its text only where the variable has a
        value.
      </Hint>
    </>
  );
}

/** Edits one text of the draft. Only a sound template enters the draft, so the preview always has one to show. */
export function PromptEditor({ study: checked, arm, template, ...offered }: Props) {
  const form = useForm();
  const withDefaults = (draft: Study): Study => ({ ...draft, mind: { ...checked.mind, ...draft.mind } });
  const study = withDefaults(form.study);
  const ofArm = editOf(study, { part: template.id, arm });
  const ofAll = editOf(study, { part: template.id, arm: null })!;
  const [isForArm, setForArm] = useState(ofArm !== undefined);
  const [typed, setTyped] = useState<string | null>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const input = useRef<HTMLTextAreaElement>(null);
  const latest = useRef<string | null>(null);

  const target: Target = { part: template.id, arm: isForArm ? arm : null };
  const saved = isForArm ? (ofArm ?? ofAll) : ofAll;
  const shown = typed ?? (saved || template.builtIn);
  const save = (text: string | null) => form.change((draft) => withEdit(withDefaults(draft), target, text));
  const stopTyping = () => {
    latest.current = null;
    setTyped(null);
    setProblem(null);
  };
  const type = async (text: string) => {
    latest.current = text;
    setTyped(text);
    const own = text === template.builtIn ? "" : text;
    const found = await call("promptProblem", { document: withEdit(study, target, own) }).catch(messageOf);
    if (latest.current !== text) return;
    setProblem(found);
    if (found === null) save(isForArm && own === ofAll ? null : own);
  };
  const reset = (text: "" | null) => {
    stopTyping();
    save(text);
  };
  const putIn = (tag: string) => {
    const field = input.current!;
    field.setRangeText(tag, field.selectionStart, field.selectionEnd, "end");
    field.focus();
    void type(field.value);
  };

  const isBuiltIn = typed === null && saved === "";
  const status =
    !isForArm && ofArm !== undefined
      ? "This arm has a text of its own, which the preview shows."
      : shown === template.builtIn || shown.trim() === ""
        ? "The built-in text is used."
        : "Edited. It is used as written, in any language.";
  return (
    <Stack spacing={1.5}>
      <Row wrap>
        <ToggleButtonGroup
          exclusive
          size="small"
          aria-label="Edit for"
          value={isForArm ? "arm" : "all"}
          onChange={(_, scope: string | null) => {
            if (scope === null) return;
            stopTyping();
            setForArm(scope === "arm");
          }}
        >
          <ToggleButton value="all">All arms</ToggleButton>
          <ToggleButton value="arm">This arm only</ToggleButton>
        </ToggleButtonGroup>
        <Box sx={{ flex: 1 }} />
        {isForArm && ofArm !== undefined && ofAll !== "" && (
          <Button size="small" onClick={() => reset(null)}>
            Use the text of all arms
          </Button>
        )}
        <Button size="small" disabled={isBuiltIn} onClick={() => reset(isForArm && ofAll !== "" ? "" : null)}>
          Reset to built in
        </Button>
      </Row>
      <TextField
        label={`Text of the ${isSetting(template.id) ? template.id : "question"}`}
        multiline
        minRows={4}
        maxRows={10}
        value={shown}
        inputRef={input}
        error={problem !== null}
        helperText={
          problem === null ? status : `Not applied, and lost if you leave it so. The text ${problem}.`
        }
        onChange={({ target: field }) => void type(field.value)}
        slotProps={{ htmlInput: { spellCheck: false, sx: { fontFamily: "monospace", fontSize: 12 } } }}
      />
      <Variables {...offered} onPick={putIn} />
    </Stack>
  );
}
