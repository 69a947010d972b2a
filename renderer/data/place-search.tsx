import { Button, List, ListItemButton, ListItemText, TextField } from "@mui/material";
import { useState } from "react";
import type { Bounds } from "../../engine/api/shared.ts";
import { useAction } from "../api/queries.ts";
import { count } from "../app/format.ts";
import { Hint, Row } from "../widgets/layout.tsx";

const SIDES = ["West", "South", "East", "North"];

export type BoxText = [string, string, string, string];

export const boundsIn = (box: BoxText) =>
  box.map((side) => Number(side.replace(",", ".").trim() || NaN)) as Bounds;

interface Props {
  box: BoxText;
  onChange: (box: BoxText, name?: string) => void;
}

/** Searches only when asked to, since Nominatim's rules forbid searching as one types. */
export function PlaceSearch({ box, onChange }: Props) {
  const [name, setName] = useState("");
  const search = useAction("searchPlaces");
  return (
    <>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          search.mutate({ name });
        }}
      >
        <Row>
          <TextField
            label="Place name"
            value={name}
            onChange={({ target }) => setName(target.value)}
            sx={{ flex: 1 }}
          />
          <Button type="submit" variant="outlined" disabled={name.trim() === ""} loading={search.isPending}>
            Search
          </Button>
        </Row>
      </form>
      {search.data?.length === 0 && <Hint>No place has that name. Try adding the country.</Hint>}
      {search.data && (
        <List dense disablePadding aria-label="Places found">
          {search.data.map((match, index) => (
            <ListItemButton
              key={index}
              selected={match.box.join() === box.join()}
              onClick={() => onChange(match.box.map(String) as BoxText, match.name)}
            >
              <ListItemText primary={match.name} secondary={`${count(match.squareKilometres)} km²`} />
            </ListItemButton>
          ))}
        </List>
      )}
      <Row>
        {SIDES.map((side, index) => (
          <TextField
            key={side}
            label={`${side} (°)`}
            value={box[index]}
            onChange={({ target }) => onChange(box.with(index, target.value) as BoxText)}
          />
        ))}
      </Row>
      <Hint>
        Choose a match, or type a box of up to 500 km². The name is sent to Nominatim and the box to Overpass,
        which are shared servers for OpenStreetMap's data (© OpenStreetMap contributors, ODbL).
      </Hint>
    </>
  );
}
