import { Button, Divider, TextField, ToggleButton, ToggleButtonGroup } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { titleOf } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { upload } from "../api/upload.ts";
import { FileButton } from "../widgets/file-button.tsx";
import { Hint, Row } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { boundsIn, PlaceSearch, type BoxText } from "./place-search.tsx";

interface ChoiceProps {
  label: string;
  hint: string;
  accept: string;
  takes: "map" | "gtfs" | "zones";
  file: File | undefined;
  onChange: (file: File | undefined) => void;
}

function FileChoice({ label, hint, accept, takes, file, onChange }: ChoiceProps) {
  return (
    <Row>
      <FileButton label={label} accept={accept} takes={takes} onChoose={onChange} sx={{ width: 170 }} />
      <Hint>{file ? <b>{file.name}</b> : hint}</Hint>
      {file && <RemoveButton label={`Leave out ${file.name}`} onClick={() => onChange(undefined)} />}
    </Row>
  );
}

export function CityImportForm({ shipped }: { shipped: { id: string; title: string }[] }) {
  const [source, setSource] = useState("file");
  const [title, setTitle] = useState("");
  const [box, setBox] = useState<BoxText>(["", "", "", ""]);
  const [files, setFiles] = useState<Partial<Record<"map" | "gtfs" | "zones", File>>>({});
  const [countProperty, setCountProperty] = useState("");
  const [suggested, setSuggested] = useState("");
  const builtIn = shipped.find(({ id }) => `shipped ${id}` === source);
  const fallbackTitle = builtIn ? `${builtIn.title}, with my data` : suggested;
  const hasMap =
    source === "file" ? files.map !== undefined : builtIn !== undefined || !boundsIn(box).some(Number.isNaN);

  const start = useMutation({
    mutationFn: async () =>
      call("startCityImport", {
        title: title.trim() || fallbackTitle || "Downloaded city",
        map: source === "file" ? await upload(files.map!) : (builtIn?.id ?? boundsIn(box)),
        gtfs: files.gtfs && (await upload(files.gtfs)),
        zones: files.zones && (await upload(files.zones)),
        countProperty,
      }),
  });
  const choice = (name: keyof typeof files) => ({
    takes: name,
    file: files[name],
    onChange: (file: File | undefined) => {
      setFiles((chosen) => ({ ...chosen, [name]: file }));
      if (name === "map" && file) setSuggested(titleOf(file.name));
    },
  });

  return (
    <>
      <ToggleButtonGroup
        exclusive
        size="small"
        value={source}
        onChange={(_, next: string | null) => setSource(next ?? source)}
      >
        <ToggleButton value="file">From a file</ToggleButton>
        <ToggleButton value="download">Download</ToggleButton>
        {shipped.map(({ id, title: name }) => (
          <ToggleButton key={id} value={`shipped ${id}`}>
            {name}, with my data
          </ToggleButton>
        ))}
      </ToggleButtonGroup>
      {source === "file" && (
        <FileChoice
          label="Map file"
          hint="An OpenStreetMap extract: .osm.pbf, .osm or .osm.gz."
          accept=".pbf,.osm,.gz,.xml"
          {...choice("map")}
        />
      )}
      {source === "download" && (
        <PlaceSearch
          box={box}
          onChange={(next, name) => {
            setBox(next);
            if (name) setSuggested(titleOf(name));
          }}
        />
      )}
      <Divider />
      <FileChoice
        label="Bus timetable"
        hint="Optional: a GTFS zip. Otherwise buses follow the map's routes or stops."
        accept=".zip"
        {...choice("gtfs")}
      />
      <FileChoice
        label="Census zones"
        hint="Optional: GeoJSON polygons with a count of residents each."
        accept=".geojson,.json"
        {...choice("zones")}
      />
      {files.zones && (
        <TextField
          label="Property that counts residents"
          helperText="Needed only if it is not called population, pop or residents."
          value={countProperty}
          onChange={({ target }) => setCountProperty(target.value)}
          sx={{ maxWidth: 420 }}
        />
      )}
      <Row>
        <TextField
          label="Name of the city"
          placeholder={fallbackTitle}
          slotProps={{ inputLabel: { shrink: true }, htmlInput: { maxLength: 100 } }}
          value={title}
          onChange={({ target }) => setTitle(target.value)}
          sx={{ width: 320 }}
        />
        <Button
          variant="contained"
          disabled={!hasMap}
          loading={start.isPending}
          onClick={() => start.mutate()}
        >
          {source === "download" ? "Download and preview" : "Preview"}
        </Button>
      </Row>
    </>
  );
}
