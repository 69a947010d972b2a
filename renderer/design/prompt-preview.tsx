import { Button, Dialog, DialogActions, DialogContent, DialogTitle, Stack, TextField } from "@mui/material";
import { useState } from "react";
import type { Study } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { moment } from "../app/format.ts";
import { Hint, Row, Waiting } from "../widgets/layout.tsx";
import { PromptText } from "../widgets/prompt-text.tsx";
import { Select } from "../widgets/select.tsx";

export function PromptPreview({ study, onClose }: { study: Study; onClose: () => void }) {
  const [arm, setArm] = useState(study.arms[0]!.id);
  const [agent, setAgent] = useState(0);
  const [chosen, setChosen] = useState(0);
  const { data, error } = useEngine("previewPrompts", { document: study, arm, agent });
  const previews = data?.previews ?? [];
  const index = Math.min(chosen, previews.length - 1);
  const [first, ...reordered] = previews[index]?.prompts ?? [];
  return (
    <Dialog open onClose={onClose} maxWidth="md" fullWidth>
      <DialogTitle>What the model is asked</DialogTitle>
      <DialogContent sx={{ minHeight: 420 }}>
        <Stack spacing={2} sx={{ pt: 1 }}>
          <Row>
            <Select
              label="Arm"
              value={arm}
              options={study.arms.map(({ id, title }) => [id, title || id])}
              onChange={setArm}
              sx={{ width: 180 }}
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
              value={index < 0 ? "" : String(index)}
              options={previews.map(({ title, time, byOutsider }, at) => [
                String(at),
                `${moment(time)} · ${byOutsider ? "" : `${data!.name} · `}${title}`,
              ])}
              onChange={(at) => setChosen(Number(at))}
              sx={{ flex: 1 }}
            />
          </Row>
          {first && !error ? <PromptText prompt={first} /> : <Waiting error={error} />}
          {!error &&
            reordered.map(({ ending }) => (
              <Hint key={ending}>To cancel position bias, it is also asked as: “{ending}”</Hint>
            ))}
          <Hint>
            These are the people of the first replicate. In this preview rules made the earlier decisions, so
            memories give the gist of a message. In a model run they quote it.
          </Hint>
        </Stack>
      </DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Close</Button>
      </DialogActions>
    </Dialog>
  );
}
