import CopyIcon from "@mui/icons-material/ContentCopyOutlined";
import { IconButton, Tooltip } from "@mui/material";

export function DuplicateButton({ onClick }: { onClick: () => void }) {
  return (
    <Tooltip title="Duplicate">
      <IconButton size="small" onClick={onClick}>
        <CopyIcon fontSize="small" />
      </IconButton>
    </Tooltip>
  );
}
