import { Box, Typography } from "@mui/material";
import type { ReactNode } from "react";

interface Props {
  /** The moment that is drawn beneath it. */
  time: number;
  notes: (string | false | undefined)[];
  children: ReactNode;
}

/** A box in the corner of a map or drawing that says what it shows. */
export function Overlay({ time, notes, children }: Props) {
  return (
    <Box
      role="status"
      data-time={time}
      sx={{
        position: "absolute",
        zIndex: 2,
        top: 8,
        left: 8,
        maxWidth: "calc(100% - 64px)",
        px: 1,
        py: 0.5,
        bgcolor: "background.paper",
        borderRadius: 1,
        border: 1,
        borderColor: "divider",
      }}
    >
      {children}
      <Typography variant="caption" component="div" sx={{ color: "text.secondary", lineHeight: 1.3 }}>
        {notes.filter(Boolean).join(" · ")}
      </Typography>
    </Box>
  );
}
