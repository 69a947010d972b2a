import { PathLayer, ScatterplotLayer } from "@deck.gl/layers";
import AddIcon from "@mui/icons-material/Add";
import { Alert, Box, Button, Paper, Stack, TextField } from "@mui/material";
import { useRef, useState } from "react";
import {
  declaredFields,
  valueAt,
  type DrawnArea,
  type DrawnSpot,
  type Field,
  type LonLat,
} from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { rgba } from "../map/colours.ts";
import { drawingColour, drawingLayers } from "../map/drawing-layers.ts";
import { MapCanvas } from "../map/map-canvas.tsx";
import { Hint, Row, Swatch, Waiting } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { useForm } from "./form-context.ts";

const FEWEST_CORNERS = 3;

type Shape = DrawnArea | DrawnSpot;

export interface DrawnInput {
  field: Field;
  value: unknown;
  error: string | undefined;
  onChange: (shapes: Shape[]) => void;
}

const shapesOf = ({ value }: DrawnInput) => (value ?? []) as Shape[];
const nounOf = ({ field }: DrawnInput) => field.title.replace(/s$/, "");

function unusedName(input: DrawnInput): string {
  const names = shapesOf(input).map(({ name }) => name);
  let number = names.length + 1;
  while (names.includes(`${nounOf(input)} ${number}`)) number++;
  return `${nounOf(input)} ${number}`;
}

function ShapeList({ input, colour, onAdd }: { input: DrawnInput; colour: string; onAdd: () => void }) {
  const { study, declared, set } = useForm();
  const shapes = shapesOf(input);
  /** Entries of the timeline that name a zone follow it. */
  const rename = (index: number, name: string) => {
    const old = shapes[index]!.name;
    input.onChange(shapes.with(index, { ...shapes[index]!, name }));
    const naming = input.field.draws === "areas" && old !== "" ? declaredFields(declared, study) : [];
    for (const { path, names } of naming)
      if (names === "area" && valueAt(study, path) === old) set(path, name);
  };
  return (
    <Stack spacing={1} data-path={input.field.path}>
      <Row>
        <Swatch colour={colour} />
        <Box sx={{ flex: 1, fontWeight: 600 }} title={input.field.description}>
          {input.field.title}
        </Box>
        <Button
          size="small"
          startIcon={<AddIcon />}
          aria-label={`Add to ${input.field.title}`}
          onClick={onAdd}
        >
          Add
        </Button>
      </Row>
      {shapes.map(({ name }, index) => (
        <Row key={index}>
          <TextField
            fullWidth
            value={name}
            slotProps={{ htmlInput: { "aria-label": `Name of ${nounOf(input).toLowerCase()} ${index + 1}` } }}
            onChange={({ target }) => rename(index, target.value)}
          />
          <RemoveButton label={`Remove ${name}`} onClick={() => input.onChange(shapes.toSpliced(index, 1))} />
        </Row>
      ))}
      {input.error && (
        <Alert severity="error" icon={false}>
          {input.error}
        </Alert>
      )}
    </Stack>
  );
}

/** One map on which the user draws the shapes of several parameters. */
export default function DrawingEditor({ inputs }: { inputs: DrawnInput[] }) {
  const { study, declared } = useForm();
  const city = valueAt(
    study,
    declaredFields(declared, study).find(({ names }) => names === "city")!.path,
  ) as string;
  const { data: basemap, error } = useEngine("basemap", { city }, { isLasting: true });
  const [sketch, setSketch] = useState<{ index: number; corners: LonLat[] }>();
  const active = sketch && inputs[sketch.index]!;

  const opener = useRef<Element>(null);
  const begin = (index: number) => {
    opener.current = document.activeElement;
    setSketch({ index, corners: [] });
  };
  const end = () => {
    setSketch(undefined);
    if (opener.current instanceof HTMLElement) opener.current.focus();
  };
  const finish = (shape: { at: LonLat } | { outline: LonLat[] }) => {
    active!.onChange([...shapesOf(active!), { name: unusedName(active!), ...shape }]);
    end();
  };
  const click = (exact: LonLat) => {
    const at = exact.map((degrees) => Number(degrees.toFixed(6))) as LonLat;
    if (active?.field.draws === "spots") finish({ at });
    else if (sketch) setSketch({ ...sketch, corners: [...sketch.corners, at] });
  };
  const corners = sketch?.corners ?? [];
  const ink = rgba(drawingColour(sketch?.index ?? 0));
  const layers = [
    ...drawingLayers(inputs.map((input) => ({ title: input.field.title, shapes: shapesOf(input) }))),
    new PathLayer<LonLat[]>({
      id: "sketch",
      data: [corners],
      getPath: (path) => path,
      getColor: ink,
      widthMinPixels: 2,
    }),
    new ScatterplotLayer<LonLat>({
      id: "corners",
      data: corners,
      getPosition: (at) => at,
      getFillColor: ink,
      radiusMinPixels: 4,
    }),
  ];

  return (
    <Box
      onKeyDown={({ key }) => key === "Escape" && sketch && end()}
      sx={{ display: "grid", gridTemplateColumns: "minmax(0, 1fr) 220px", gap: 2 }}
    >
      <Box sx={{ height: 420, display: "flex" }}>
        {basemap && !error ? (
          <MapCanvas
            label="Drawing map"
            basemap={basemap}
            layers={layers}
            isAiming={sketch !== undefined}
            onClick={click}
          >
            {active && (
              <Paper
                variant="outlined"
                sx={{ position: "absolute", zIndex: 2, top: 8, left: 8, right: 48, py: 0.5, px: 1 }}
              >
                <Row>
                  <Hint>
                    {active.field.draws === "areas" ? "Click each corner in turn." : "Click where it is."} Or
                    move the map with the arrow keys, and press Enter at the cross.
                  </Hint>
                  {active.field.draws === "areas" && (
                    <Button
                      size="small"
                      variant="contained"
                      disabled={corners.length < FEWEST_CORNERS}
                      onClick={() => finish({ outline: corners })}
                    >
                      Finish
                    </Button>
                  )}
                  <Button size="small" onClick={end}>
                    Cancel
                  </Button>
                </Row>
              </Paper>
            )}
          </MapCanvas>
        ) : (
          <Waiting error={error} />
        )}
      </Box>
      <Stack spacing={1.5} sx={{ maxHeight: 420, overflowY: "auto" }}>
        {inputs.map((input, index) => (
          <ShapeList
            key={input.field.path}
            input={input}
            colour={drawingColour(index)}
            onAdd={() => begin(index)}
          />
        ))}
      </Stack>
    </Box>
  );
}
