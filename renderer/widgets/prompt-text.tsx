import { Box, Typography } from "@mui/material";
import { userMessage, type Prompt } from "../../engine/api/shared.ts";

/** A prompt as the model receives it, apart from its own chat template. */
export function PromptText({ prompt }: { prompt: Prompt }) {
  const parts = [
    ["System", prompt.instructions],
    ["User", userMessage(prompt)],
    ["Reply starts with", prompt.lead],
  ].filter(([, text]) => text !== "");
  return (
    <Box sx={{ bgcolor: "action.hover", borderRadius: 1, px: 1.5, py: 1 }}>
      {parts.map(([role, text]) => (
        <Box key={role} sx={{ my: 0.5 }}>
          <Typography variant="caption" sx={{ color: "text.secondary", fontWeight: 600 }}>
            {role}
          </Typography>
          <Box component="pre" sx={{ m: 0, fontSize: 12, whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
            {text}
          </Box>
        </Box>
      ))}
    </Box>
  );
}
