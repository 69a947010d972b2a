import AddIcon from "@mui/icons-material/Add";
import { Box, Button } from "@mui/material";
import { useState } from "react";
import { useEngine } from "../../api/queries.ts";
import { Hint, Section, Waiting } from "../../widgets/layout.tsx";
import { ServerDialog } from "./server-dialog.tsx";
import type { Server } from "./server-form.ts";
import { ServerRow } from "./server-row.tsx";

const POLL_MILLISECONDS = 2000;

export function ServersTab() {
  const { data, error } = useEngine("servers", {}, { poll: () => POLL_MILLISECONDS });
  const [editing, setEditing] = useState<Server | "new">();
  if (!data) return <Waiting error={error} />;
  return (
    <Section
      title="Model servers"
      subtitle="Any OpenAI-compatible server can be a study's model: llama-server, vLLM, Ollama, LM Studio or a hosted service. Several with the same model make a pool, and share the questions."
      actions={
        <Button variant="contained" startIcon={<AddIcon />} onClick={() => setEditing("new")}>
          Add a server
        </Button>
      }
    >
      {data.servers.length === 0 ? (
        <Hint>
          There is none yet. To try one, start <code>llama-server -m MODEL.gguf</code> and add
          http://localhost:8080.
        </Hint>
      ) : (
        <Box component="ul" sx={{ listStyle: "none", p: 0 }}>
          {data.servers.map((server) => (
            <ServerRow key={server.reference} server={server} onEdit={() => setEditing(server)} />
          ))}
        </Box>
      )}
      {editing && (
        <ServerDialog
          server={editing === "new" ? undefined : editing}
          defaults={data.defaults}
          limits={data.limits}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Section>
  );
}
