import DownloadIcon from "@mui/icons-material/Download";
import { Button, type ButtonProps, Menu, MenuItem } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

interface Props extends Pick<ButtonProps, "size" | "variant" | "disabled"> {
  /** Maps each label to what saves it. */
  items: Record<string, () => Promise<void>>;
  label?: string;
}

export function ExportMenu({ items, label: title = "Export", ...look }: Props) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const saving = useMutation({
    mutationFn: (save: () => Promise<void>) => save(),
    meta: { changesNothing: true },
  });
  return (
    <>
      <Button
        size="small"
        {...look}
        startIcon={<DownloadIcon />}
        aria-haspopup="menu"
        loading={saving.isPending}
        onClick={({ currentTarget }) => setAnchor(currentTarget)}
      >
        {title}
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
