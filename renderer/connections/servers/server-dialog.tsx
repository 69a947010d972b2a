import AddIcon from "@mui/icons-material/Add";
import { Autocomplete, Box, Button, TextField } from "@mui/material";
import { useEffect, useRef, useState } from "react";
import { useAction } from "../../api/queries.ts";
import { FormDialog } from "../../widgets/form-dialog.tsx";
import { Hint, Row } from "../../widgets/layout.tsx";
import { RemoveButton } from "../../widgets/remove-button.tsx";
import { SecretField } from "../secret-field.tsx";
import { Findings } from "./findings.tsx";
import {
  formOf,
  orderOf,
  problemOf,
  type Defaults,
  type Limits,
  type Server,
  type ServerForm,
} from "./server-form.ts";

const SHRUNK = { inputLabel: { shrink: true } };

type Endpoints = ServerForm["endpoints"];

function Addresses(props: { endpoints: Endpoints; most: number; onChange: (endpoints: Endpoints) => void }) {
  const { endpoints, most, onChange } = props;
  const change = (index: number, changes: Partial<Endpoints[number]>) =>
    onChange(endpoints.with(index, { ...endpoints[index]!, ...changes }));
  return endpoints.map(({ address, concurrency }, index) => (
    <Row key={index}>
      <TextField
        label={endpoints.length === 1 ? "Address" : `Address ${index + 1}`}
        placeholder="http://localhost:8080"
        value={address}
        autoFocus={address === ""}
        onChange={({ target }) => change(index, { address: target.value })}
        slotProps={SHRUNK}
        sx={{ flex: 1 }}
      />
      <TextField
        label="Requests at a time"
        value={concurrency}
        onChange={({ target }) => change(index, { concurrency: target.value })}
        sx={{ width: 140 }}
      />
      <Box sx={{ width: 150 }}>
        {index > 0 ? (
          <RemoveButton
            label={`Remove address ${index + 1}`}
            onClick={() => onChange(endpoints.toSpliced(index, 1))}
          />
        ) : (
          <Button
            startIcon={<AddIcon />}
            disabled={endpoints.length >= most}
            onClick={() => onChange([...endpoints, { address: "", concurrency }])}
          >
            Add an address
          </Button>
        )}
      </Box>
    </Row>
  ));
}

interface Props {
  /** Nothing, for a new one. */
  server: Server | undefined;
  defaults: Defaults;
  limits: Limits;
  onClose: () => void;
}

export function ServerDialog({ server, defaults, limits, onClose }: Props) {
  const [form, setForm] = useState(() => formOf(server, defaults));
  const [served, setServed] = useState<string[]>([]);
  const test = useAction("testServer", { showsItsError: true });
  const save = useAction("saveServer", { showsItsError: true });
  const forgetKey = useAction("forgetServerKey");
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (test.data ?? test.error) end.current?.scrollIntoView({ block: "nearest" });
  }, [test.data, test.error]);

  const change = (changes: Partial<ServerForm>) => {
    test.reset();
    save.reset();
    setForm({ ...form, ...changes });
  };
  const field = (name: Exclude<keyof ServerForm, "endpoints">, label: string, placeholder = "") => (
    <TextField
      label={label}
      placeholder={placeholder}
      value={form[name]}
      onChange={({ target }) => change({ [name]: target.value })}
      slotProps={SHRUNK}
    />
  );
  const order = orderOf(form, server);
  const problem = problemOf(order, limits);
  const isReady = problem === undefined && order.settings.endpoints.length > 0;
  const hasKey = server?.hasSavedKey === true && !forgetKey.isSuccess;
  const runTest = () => {
    save.reset();
    test.mutate(order, {
      onSuccess: (findings) =>
        setServed(findings.find(({ choices }) => choices.length > 0)?.choices ?? served),
    });
  };

  return (
    <FormDialog
      title={server ? `Edit ${server.name}` : "Add a server"}
      explanation="Several addresses with the same model make a pool. Testing and saving ask the model four or so short questions, with no persona in them."
      action="Save"
      isReady={isReady}
      problem={problem}
      state={save}
      onSubmit={() => {
        test.reset();
        save.mutate(order, { onSuccess: onClose });
      }}
      onClose={onClose}
    >
      <Addresses
        endpoints={form.endpoints}
        most={limits.endpoints}
        onChange={(endpoints) => change({ endpoints })}
      />
      <Box sx={{ display: "grid", gridTemplateColumns: "1fr 1fr", gap: 2, alignItems: "start" }}>
        <SecretField
          label="API key"
          value={form.key}
          onChange={(key) => change({ key })}
          isSet={hasKey}
          variable={form.keyVariable || defaults.keyVariable}
        />
        <Autocomplete
          freeSolo
          forcePopupIcon={served.length > 0}
          openOnFocus
          options={served}
          inputValue={form.model}
          onInputChange={(_event, model) => model !== form.model && change({ model })}
          renderInput={(props) => (
            <TextField
              {...props}
              label="Model"
              helperText="Leave it empty if the server has only one. The test lists them."
            />
          )}
        />
      </Box>
      <Box sx={{ display: "grid", gridTemplateColumns: "repeat(4, 1fr)", gap: 2 }}>
        {field("keyVariable", "Variable with the key", "None")}
        {field("timeoutSeconds", "Time limit (seconds)")}
        {field("inputPrice", "$ per million tokens read", "0")}
        {field("outputPrice", "$ per million tokens written", "0")}
      </Box>
      <Row>
        <Button variant="outlined" disabled={!isReady} loading={test.isPending} onClick={runTest}>
          Test connection
        </Button>
        {hasKey && (
          <Button onClick={() => forgetKey.mutate({ reference: server.reference })}>Forget the key</Button>
        )}
        {hasKey && <Hint>A new address gets the key only if you type it again.</Hint>}
      </Row>
      <div ref={end}>
        <Findings test={test} />
      </div>
    </FormDialog>
  );
}
