import { Box } from "@mui/material";
import type { Output } from "../../engine/api/shared.ts";
import { plural } from "../app/format.ts";

type Memories = Output<"transcript">[number]["memories"];

/** The memories that were in the prompt of an answer, folded away. */
export function DrawnOn({ memories }: { memories: Memories }) {
  if (memories.length === 0) return null;
  const retrieved = memories.filter(({ scores }) => scores).length;
  return (
    <Box
      component="details"
      sx={{ typography: "caption", color: "text.secondary", overflowWrap: "anywhere" }}
    >
      <Box component="summary" sx={{ cursor: "pointer" }}>
        Drew on {plural(memories.length, "memory", "memories")}
        {retrieved > 0 && `, ${retrieved} retrieved for the question`}
      </Box>
      <Box component="ul" tabIndex={0} sx={{ m: 0, pl: 2.5, maxHeight: 240, overflowY: "auto" }}>
        {memories.map(({ text, scores }, index) => (
          <Box component="li" key={index} sx={{ mt: 0.5, color: scores ? "text.primary" : undefined }}>
            {text}
            {scores && (
              <i>
                {" "}
                Recency {scores.recency.toFixed(2)}, importance {scores.importance.toFixed(2)}, relevance{" "}
                {scores.relevance.toFixed(2)}.
              </i>
            )}
          </Box>
        ))}
      </Box>
    </Box>
  );
}
