import DownloadIcon from "@mui/icons-material/Download";
import { Button, Menu, MenuItem } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

/** `items` maps each label to what saves it. */
export function ExportMenu({ items }: { items: Record<string, () => Promise<void>> }) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const saving = useMutation({
    mutationFn: (save: () => Promise<void>) => save(),
    meta: { changesNothing: true },
  });
  return (
    <>
      <Button
        size="small"
        startIcon={<DownloadIcon />}
        aria-haspopup="menu"
        loading={saving.isPending}
        onClick={({ currentTarget }) => setAnchor(currentTarget)}
      >
        Export
      </Button>
      <Menu anchorEl={anchor} open={anchor !== null} onClose={() => setAnchor(null)}>
        {Object.entries(items).map(([label, save]) => (
          <MenuItem
            key={label}
            onClick={() => {
              setAnchor(null);
              saving.mutate(save);
            }}
          >
            {label}
          </MenuItem>
        ))}
      </Menu>
    </>
  );
}
