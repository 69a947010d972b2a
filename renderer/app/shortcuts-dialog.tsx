import { Box, Button, Dialog, DialogActions, DialogContent, DialogTitle, Typography } from "@mui/material";
import { Fragment } from "react";
import type { Shortcut } from "../../electron/bridge.ts";

export function ShortcutsDialog({ shortcuts, onClose }: { shortcuts: Shortcut[]; onClose: () => void }) {
  return (
    <Dialog open maxWidth="md" fullWidth onClose={onClose}>
      <DialogTitle>Keyboard shortcuts</DialogTitle>
      <DialogContent tabIndex={0}>
        <Box sx={{ columns: "250px", columnGap: 4 }}>
          {[...Map.groupBy(shortcuts, ({ menu }) => menu)].map(([menu, items]) => (
            <Box key={menu} sx={{ breakInside: "avoid", pb: 2 }}>
              <Typography variant="h3">{menu}</Typography>
              <Box
                component="dl"
                sx={{
                  display: "grid",
                  gridTemplateColumns: "1fr auto",
                  gap: 0.5,
                  my: 1,
                  typography: "body2",
                }}
              >
                {items.map(({ label, keys }) => (
                  <Fragment key={keys}>
                    <dt>{label}</dt>
                    <Box component="dd" sx={{ ml: 1, textAlign: "right", color: "text.secondary" }}>
                      {keys}
                    </Box>
                  </Fragment>
                ))}
              </Box>
            </Box>
          ))}
        </Box>
      </DialogContent>
      <DialogActions>
        <Button onClick={onClose}>Close</Button>
      </DialogActions>
    </Dialog>
  );
}
