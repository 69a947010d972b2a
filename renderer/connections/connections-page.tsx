import { Tab, Tabs } from "@mui/material";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { Page } from "../widgets/layout.tsx";
import { BridgeTab } from "./bridge/bridge-tab.tsx";
import { ClusterTab } from "./cluster/cluster-tab.tsx";
import { ServersTab } from "./servers/servers-tab.tsx";

const WIDTH = 1040;

const TABS: { id: string; label: string; content: ReactNode }[] = [
  { id: "servers", label: "Model servers", content: <ServersTab /> },
  { id: "cluster", label: "Cluster", content: <ClusterTab /> },
  { id: "mqtt", label: "MQTT", content: <BridgeTab /> },
];

export function ConnectionsPage() {
  const [search, setSearch] = useSearchParams();
  const shown = TABS.find(({ id }) => id === search.get("tab")) ?? TABS[0]!;
  return (
    <Page
      title="Connections"
      subtitle="All of this is optional. Without it, studies run on this computer and nothing leaves it."
      maxWidth={WIDTH}
    >
      <Tabs
        aria-label="Kinds of connection"
        value={shown.id}
        onChange={(_event, tab: string) => setSearch({ tab }, { replace: true })}
        sx={{ borderBottom: 1, borderColor: "divider" }}
      >
        {TABS.map(({ id, label }) => (
          <Tab key={id} value={id} label={label} />
        ))}
      </Tabs>
      {shown.content}
    </Page>
  );
}
