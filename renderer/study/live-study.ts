import { useEngine } from "../api/queries.ts";
import { isLive } from "./status-chip.tsx";

const STATUS_POLL_MILLISECONDS = 700;
/** Drawing takes processor time from the model, so the charts follow a live study at this pace. */
const REFRESH_MILLISECONDS = 3000;

/** A study's status and results. `version` changes when its other views should be read again. */
export function useLiveStudy(study: string, { withTouched = false, followsCharts = true } = {}) {
  const live = useEngine(
    "status",
    { study },
    { poll: (status) => isLive(status) && STATUS_POLL_MILLISECONDS },
  );
  const status = live.data;
  const version =
    status &&
    `${status.status} ${isLive(status) ? Math.floor(live.dataUpdatedAt / REFRESH_MILLISECONDS) : ""}`;
  const { data: results, error } = useEngine(
    "results",
    { study, withTouched },
    { version: followsCharts ? version : status?.status, enabled: status !== undefined },
  );
  return { status, results, version, error: live.error ?? error };
}
