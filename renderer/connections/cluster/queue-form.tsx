import { Alert, Button, Stack, TextField } from "@mui/material";
import { useState } from "react";
import type { Output } from "../../../engine/api/shared.ts";
import { useAction } from "../../api/queries.ts";
import { Row } from "../../widgets/layout.tsx";
import { AuthorityField } from "../authority-field.tsx";
import { SecretField } from "../secret-field.tsx";

export function QueueForm({ saved, onClose }: { saved: Output<"cluster">; onClose: () => void }) {
  const [url, setUrl] = useState(saved.address ?? "");
  const [password, setPassword] = useState("");
  const [certificate, setCertificate] = useState(saved.certificate);
  const save = useAction("saveCluster", { showsItsError: true });
  const isTls = /^\s*(rediss|valkeys):/i.test(url);
  return (
    <Stack
      component="form"
      spacing={2}
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate({ url, password, certificate: isTls ? certificate : "" }, { onSuccess: onClose });
      }}
    >
      <TextField
        label="Address"
        value={url}
        onChange={({ target }) => setUrl(target.value)}
        placeholder="redis://lab-server:6379"
        helperText="Begin with rediss:// for TLS."
        slotProps={{ inputLabel: { shrink: true } }}
      />
      <SecretField
        label="Password"
        value={password}
        onChange={setPassword}
        isSet={saved.hasPassword && url === saved.address}
        variable={saved.passwordVariable}
      />
      {isTls && <AuthorityField value={certificate} onChange={setCertificate} />}
      {save.error && <Alert severity="error">{save.error.message}</Alert>}
      <Row>
        <Button type="submit" variant="contained" disabled={url.trim() === ""} loading={save.isPending}>
          Save and test
        </Button>
        {saved.address !== null && (
          <Button color="inherit" onClick={onClose}>
            Cancel
          </Button>
        )}
      </Row>
    </Stack>
  );
}
