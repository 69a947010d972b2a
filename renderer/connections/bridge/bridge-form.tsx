import { Alert, Button, Checkbox, FormControlLabel, Switch, TextField } from "@mui/material";
import { useState } from "react";
import type { Output } from "../../../engine/api/shared.ts";
import { useAction, useEngine } from "../../api/queries.ts";
import { count, DAY, HOUR, MINUTE } from "../../app/format.ts";
import { useReadyModels } from "../../models/model-chooser.tsx";
import { Columns, Hint, Row, Section } from "../../widgets/layout.tsx";
import { Select } from "../../widgets/select.tsx";
import { AuthorityField } from "../authority-field.tsx";
import { SecretField } from "../secret-field.tsx";
import { STREAMS } from "./topic-list.tsx";

type Settings = Output<"bridgeSettings">;

interface FieldsProps {
  settings: Settings;
  change: (changes: Partial<Settings>) => void;
}

const FIELD_WIDTH = 260;

const PACES: [pace: number, label: string][] = [
  [0, "As fast as possible"],
  [DAY, "A day each second"],
  [HOUR, "An hour each second"],
  [10 * MINUTE, "Ten minutes each second"],
  [MINUTE, "A minute each second"],
  [1, "Real time"],
];

function StreamChoice({ settings: { streams }, change }: FieldsProps) {
  const toggle = (name: Settings["streams"][number], isChosen: boolean) =>
    change({ streams: isChosen ? [...streams, name] : streams.filter((each) => each !== name) });
  return (
    <Row wrap>
      <Hint>Publish</Hint>
      {(Object.keys(STREAMS) as Settings["streams"]).map((name) => (
        <FormControlLabel
          key={name}
          label={STREAMS[name].title}
          sx={{ ml: 0 }}
          control={<Checkbox checked={streams.includes(name)} onChange={(_, is) => toggle(name, is)} />}
        />
      ))}
    </Row>
  );
}

function RunFields({ settings, change }: FieldsProps) {
  const models = useReadyModels();
  const paces = new Map([[settings.pace, `${count(settings.pace)} seconds each second`], ...PACES]);
  return (
    <Columns minWidth={FIELD_WIDTH}>
      <TextField
        label="Topic prefix"
        value={settings.prefix}
        onChange={({ target }) => change({ prefix: target.value })}
        helperText="Each Populace on a broker needs its own."
      />
      <Select
        label="Pace"
        value={String(settings.pace)}
        options={[...paces].sort(([a], [b]) => a - b).map(([pace, label]) => [String(pace), label])}
        onChange={(pace) => change({ pace: Number(pace) })}
        helperText="Slows every run, so that others can keep up."
      />
      {settings.takesInput && (
        <Select
          label="Interviews are answered by"
          value={settings.model}
          options={[["", "The run's own model"], ...models]}
          onChange={(model) => change({ model })}
          helperText="A run under rules has no model of its own."
        />
      )}
    </Columns>
  );
}

export function BridgeForm({ saved }: { saved: Settings }) {
  const [changes, setChanges] = useState<Partial<Settings>>({});
  const [typed, setTyped] = useState("");
  const settings = { ...saved, ...changes, isOn: true };
  const isEncrypted = /^\s*(mqtts|wss):/i.test(settings.address);
  const given = { ...settings, certificate: isEncrypted ? settings.certificate : "" };
  const preview = useEngine("bridgePreview", { settings: given });
  const test = useAction("testBridge", { showsItsError: true });
  const save = useAction("saveBridge");

  const change = (more: Partial<Settings>) => {
    setChanges({ ...changes, ...more });
    test.reset();
  };
  const password = typed || undefined;
  const isChanged = Object.keys(changes).length > 0 || typed !== "";
  // With no user name there is no use for a password, so it is forgotten.
  const forgotten = saved.user !== "" && settings.user === "" ? null : undefined;
  const submit = () =>
    save.mutate(
      { settings: given, password: password ?? forgotten },
      {
        onSuccess() {
          setChanges({});
          setTyped("");
          test.reset();
        },
      },
    );

  return (
    <Section title="Settings" subtitle="They belong to this workspace, and are never part of a study.">
      <Columns minWidth={FIELD_WIDTH}>
        <TextField
          label="Broker's address"
          value={settings.address}
          onChange={({ target }) => change({ address: target.value })}
          helperText="mqtt://, ws://, or encrypted mqtts://, wss://."
        />
        <TextField
          label="User name"
          value={settings.user}
          onChange={({ target }) => change({ user: target.value })}
          helperText="Leave it empty if the broker lets anyone in."
        />
        {settings.user !== "" && (
          <SecretField
            label="Password"
            value={typed}
            onChange={(value) => {
              setTyped(value);
              test.reset();
            }}
            isSet={preview.data?.hasPassword ?? false}
            variable="POPULACE_MQTT_PASSWORD"
          />
        )}
      </Columns>
      {isEncrypted && (
        <AuthorityField value={settings.certificate} onChange={(certificate) => change({ certificate })} />
      )}
      <RunFields settings={settings} change={change} />
      <Row wrap>
        <StreamChoice settings={settings} change={change} />
        <FormControlLabel
          label="Take messages, interviews and surveys"
          sx={{ ml: "auto" }}
          control={
            <Switch checked={settings.takesInput} onChange={(_, takesInput) => change({ takesInput })} />
          }
        />
      </Row>
      {preview.error && <Alert severity="error">{preview.error.message}</Alert>}
      {preview.data && (isChanged || !saved.isOn) && (
        <Alert severity="info">
          {saved.isOn ? "Once saved" : "While it is on"}: {preview.data.notice}
        </Alert>
      )}
      <Row>
        <Button
          variant="contained"
          sx={{ flexShrink: 0 }}
          disabled={preview.isError || (saved.isOn && !isChanged)}
          loading={save.isPending}
          onClick={submit}
        >
          {saved.isOn ? "Save" : "Turn on"}
        </Button>
        <Button
          variant="outlined"
          sx={{ flexShrink: 0 }}
          disabled={preview.isError}
          loading={test.isPending}
          onClick={() => test.mutate({ settings: given, password })}
        >
          Test the connection
        </Button>
        {test.error && <Alert severity="error">{test.error.message}</Alert>}
        {test.isSuccess && <Alert severity="success">The broker answers, and takes publications.</Alert>}
      </Row>
    </Section>
  );
}
