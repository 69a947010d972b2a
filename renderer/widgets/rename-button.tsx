import EditIcon from "@mui/icons-material/EditOutlined";
import {
  Button,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  IconButton,
  TextField,
  Tooltip,
} from "@mui/material";
import { useState } from "react";

const LONGEST_TITLE = 200;

export function RenameButton({ title, onRename }: { title: string; onRename: (title: string) => void }) {
  const [typed, setTyped] = useState<string>();
  const close = () => setTyped(undefined);
  return (
    <>
      <Tooltip title="Rename">
        <IconButton size="small" onClick={() => setTyped(title)}>
          <EditIcon fontSize="small" />
        </IconButton>
      </Tooltip>
      {typed !== undefined && (
        <Dialog open onClose={close} maxWidth="sm" fullWidth>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              onRename(typed.trim());
              close();
            }}
          >
            <DialogTitle>Rename</DialogTitle>
            <DialogContent>
              <TextField
                autoFocus
                fullWidth
                label="Title"
                margin="dense"
                value={typed}
                onChange={({ target }) => setTyped(target.value.slice(0, LONGEST_TITLE))}
              />
            </DialogContent>
            <DialogActions>
              <Button onClick={close}>Cancel</Button>
              <Button type="submit" variant="contained" disabled={typed.trim() === ""}>
                Rename
              </Button>
            </DialogActions>
          </form>
        </Dialog>
      )}
    </>
  );
}
