import { Chip } from "@mui/material";
import { percent } from "../app/format.ts";
import type { Status } from "./results.ts";

const LOOKS = {
  queued: { label: "Queued", color: "default" },
  loading: { label: "Loading the model", color: "info" },
  running: { label: "Running", color: "info" },
  paused: { label: "Paused", color: "warning" },
  interrupted: { label: "Interrupted", color: "warning" },
  cancelled: { label: "Cancelled", color: "default" },
  damaged: { label: "Damaged", color: "error" },
  done: { label: "Done", color: "success" },
} as const;

export const isLive = ({ status }: Pick<Status, "status">) =>
  ["queued", "loading", "running"].includes(status);

export function StatusChip({ status, share }: { status: string; share?: number }) {
  const { label, color } = LOOKS[status as Status["status"]];
  const showsShare = share !== undefined && share > 0 && status !== "done";
  return <Chip variant="outlined" color={color} label={showsShare ? `${label}, ${percent(share)}` : label} />;
}
