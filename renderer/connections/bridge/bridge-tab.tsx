import { useEngine } from "../../api/queries.ts";
import { Waiting } from "../../widgets/layout.tsx";
import { BridgeForm } from "./bridge-form.tsx";
import { BridgeState, RecentRequests } from "./bridge-state.tsx";
import { TopicList } from "./topic-list.tsx";

const POLL_MILLISECONDS = 500;

export function BridgeTab() {
  const { data: saved, error } = useEngine("bridgeSettings", {});
  const { data: status } = useEngine(
    "bridgeStatus",
    {},
    { poll: ({ state }) => state !== "off" && POLL_MILLISECONDS },
  );
  if (!saved || !status) return <Waiting error={error} />;
  return (
    <>
      <BridgeState saved={saved} status={status} />
      {((saved.isOn && saved.takesInput) || status.recent.length > 0) && <RecentRequests status={status} />}
      <BridgeForm saved={saved} />
      <TopicList saved={saved} />
    </>
  );
}
