import FolderOpenIcon from "@mui/icons-material/FolderOpen";
import { Alert, Box, Button } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { Link } from "react-router";
import { unwrap } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { bytes, plural } from "../app/format.ts";
import { adoptModel } from "../app/opening.ts";
import { Hint, Section, Waiting } from "../widgets/layout.tsx";
import { ModelRow } from "./model-row.tsx";

const DOWNLOAD_POLL_MILLISECONDS = 400;
const BACKENDS = { cuda: "CUDA", metal: "Metal", vulkan: "Vulkan" };

export function useModels() {
  const poll = ({ models }: { models: { status: string }[] }) =>
    models.some(({ status }) => status === "downloading") && DOWNLOAD_POLL_MILLISECONDS;
  return useEngine("models", {}, { poll });
}

export function useReadyModels(wanted: "chat" | "embedder" = "chat"): [reference: string, name: string][] {
  const ready =
    useModels().data?.models.filter(({ status, kind }) => status === "ready" && kind === wanted) ?? [];
  return ready.map(({ reference, name, hosts }) => [reference, hosts ? `${name} on ${hosts}` : name]);
}

/** `isBrief` leaves out how models are set up on it. */
export function DeviceSummary({ isBrief = false }) {
  const { data: device, error } = useEngine("device", {});
  const { loaded, pickedForLoaded } = useModels().data ?? {};
  if (error) return <Alert severity="error">{error.message} Studies under rules still work.</Alert>;
  if (!device) return <Section title="This computer" subtitle="Looking for a graphics card…" />;
  const memory = `${bytes(device.memoryBytes)} of memory`;
  const summary =
    device.gpu === null
      ? `${device.name} · ${plural(device.cores, "core")} · ${memory}. No graphics card was found, so models run on the processor, where smaller ones are much quicker.`
      : `${device.name} (${BACKENDS[device.gpu]}) · ${bytes(device.gpuMemoryBytes)} of graphics memory · ${memory}.`;
  if (isBrief) return <Section title="This computer" subtitle={summary} />;
  return (
    <Section title="This computer" subtitle={summary}>
      {loaded && (
        <Hint>
          Loaded: {loaded.name} on {loaded.device}, with {loaded.gpuLayers} of {loaded.totalLayers} layers on
          the GPU.
        </Hint>
      )}
      <Hint>
        {pickedForLoaded
          ? `Picked for this model: ${pickedForLoaded}.`
          : `Picked for this computer, as memory allows: ${device.picked}.`}
      </Hint>
    </Section>
  );
}

async function openModelFile(): Promise<void> {
  await adoptModel(unwrap(await window.desktop!.openModel()));
}

export function ModelChooser() {
  const { data, error } = useModels();
  const fits = useEngine("device", {}).data?.fits;
  const open = useMutation({ mutationFn: openModelFile, meta: { showsItsError: true } });
  if (!data) return <Waiting error={error} />;
  const openButton = (
    <Button
      variant="outlined"
      startIcon={<FolderOpenIcon />}
      loading={open.isPending}
      onClick={() => open.mutate()}
    >
      Open a GGUF file
    </Button>
  );
  const ownFirst = data.models
    .filter(({ kind, hosts }) => kind === "chat" && hosts === undefined)
    .toSorted((a, b) => Number(a.note !== null) - Number(b.note !== null));
  return (
    <Section
      title="Language models"
      subtitle="Open instruct models, downloaded from huggingface.co. They run on this computer, and your studies never leave it."
      actions={window.desktop && openButton}
    >
      {open.error && (
        <Alert severity="error" onClose={open.reset}>
          {open.error.message}
        </Alert>
      )}
      <Box component="ul" sx={{ listStyle: "none", p: 0 }}>
        {ownFirst.map((model) => (
          <ModelRow
            key={model.reference}
            model={model}
            fit={fits?.[model.reference]}
            isPreferred={model.reference === data.preferred}
          />
        ))}
      </Box>
      {!window.desktop && (
        <Hint>
          To use a GGUF file of your own, run <code>populace models --add FILE</code> and reload this page.
        </Hint>
      )}
    </Section>
  );
}

export function ServerChooser() {
  const { models = [], preferred } = useModels().data ?? {};
  const onServers = models.filter(({ hosts }) => hosts !== undefined);
  return (
    <Section
      title="On model servers"
      subtitle="llama-server, vLLM, Ollama, LM Studio or a hosted service. The agents' personas are sent there."
      actions={
        <Button variant="outlined" component={Link} to="/connections?tab=servers">
          {onServers.length === 0 ? "Add a server" : "Manage servers"}
        </Button>
      }
    >
      {onServers.length > 0 && (
        <Box component="ul" sx={{ listStyle: "none", p: 0 }}>
          {onServers.map((model) => (
            <ModelRow
              key={model.reference}
              model={model}
              fit={undefined}
              isPreferred={model.reference === preferred}
            />
          ))}
        </Box>
      )}
    </Section>
  );
}

export function EmbedderChooser() {
  const embedders = useModels().data?.models.filter(({ kind }) => kind === "embedder") ?? [];
  return (
    <Section
      title="Embedding models"
      subtitle="Optional. With one, agents with cognition recall memories by meaning, and not only by shared words. “Open a GGUF file” above takes these too."
    >
      <Box component="ul" sx={{ listStyle: "none", p: 0 }}>
        {embedders.map((model) => (
          <ModelRow key={model.reference} model={model} fit={undefined} isPreferred={false} />
        ))}
      </Box>
    </Section>
  );
}
