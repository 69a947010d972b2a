import TableIcon from "@mui/icons-material/TableRowsOutlined";
import { Button } from "@mui/material";

/** Switches between a picture and its table. */
export function TableToggle({ isOn, onChange }: { isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <Button
      size="small"
      variant={isOn ? "contained" : "text"}
      startIcon={<TableIcon />}
      aria-pressed={isOn}
      onClick={() => onChange(!isOn)}
      sx={{ px: 1 }}
    >
      Table
    </Button>
  );
}
