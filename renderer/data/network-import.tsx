import { Alert, Button, Checkbox, FormControlLabel } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { titleOf } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { upload } from "../api/upload.ts";
import { plural } from "../app/format.ts";
import { FileButton } from "../widgets/file-button.tsx";
import { Row } from "../widgets/layout.tsx";

const TABLES = ".csv,.tsv,.txt";
const SELF_CONTAINED = /\.(gml|graphml|gexf|xml)$/i;

export function NetworkImport() {
  const [file, setFile] = useState<File>();
  const [nodes, setNodes] = useState<File>();
  const [directed, setDirected] = useState(false);
  const isTable = file !== undefined && !SELF_CONTAINED.test(file.name);
  const adding = useMutation({
    mutationFn: async (edges: File) =>
      call("addNetwork", {
        title: titleOf(edges.name),
        file: await upload(edges),
        ...(isTable && { directed, nodes: nodes && (await upload(nodes)) }),
      }),
    onSuccess() {
      setFile(undefined);
      setNodes(undefined);
      setDirected(false);
    },
    meta: { showsItsError: true },
  });
  const choose = (chosen: File) => {
    setFile(chosen);
    setNodes(undefined);
    adding.reset();
  };
  const added = adding.data;
  return (
    <>
      <Row wrap>
        <FileButton
          label="Choose a network file"
          accept={`${TABLES},.edges,.edgelist,.el,.gml,.graphml,.gexf,.xml`}
          takes="network"
          onChoose={choose}
        >
          {file?.name}
        </FileButton>
        {isTable && (
          <>
            <FileButton label="Add a table of nodes" accept={TABLES} onChoose={setNodes}>
              {nodes?.name}
            </FileButton>
            <FormControlLabel
              sx={{ ml: 0 }}
              label="The source follows the target"
              control={<Checkbox size="small" checked={directed} onChange={(_, isOn) => setDirected(isOn)} />}
            />
          </>
        )}
        {file && (
          <Button variant="contained" loading={adding.isPending} onClick={() => adding.mutate(file)}>
            Import the network
          </Button>
        )}
      </Row>
      {adding.error && <Alert severity="error">{adding.error.message}</Alert>}
      {added && (
        <Alert severity={added.warnings.length > 0 ? "info" : "success"}>
          Imported {plural(added.counts.nodes, "node")} and {plural(added.counts.edges, "edge")}. In a study,
          set the network's shape to “From a file”.
          {added.warnings.map((warning) => (
            <div key={warning}>{warning}</div>
          ))}
        </Alert>
      )}
    </>
  );
}
