import { Button } from "@mui/material";

/** The first stop of the keyboard, which is seen only then. The router owns the address's hash, so it is no anchor. */
export function SkipLink() {
  return (
    <Button
      variant="contained"
      onClick={() => document.querySelector<HTMLElement>("main h1")?.focus()}
      sx={{ position: "fixed", zIndex: "tooltip", left: 12, top: -60, "&:focus": { top: 12 } }}
    >
      Skip to the content
    </Button>
  );
}
