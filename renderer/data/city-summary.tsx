import { Alert, Box, Stack, Typography } from "@mui/material";
import type { Output } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { count } from "../app/format.ts";
import { MapCanvas } from "../map/map-canvas.tsx";
import { Hint, Waiting } from "../widgets/layout.tsx";

type City = Output<"keepCity">;

const COUNT_TITLES: Record<keyof City["counts"], string> = {
  streets: "Streets",
  places: "Places",
  homes: "Homes",
  residents: "Residents",
  districts: "Districts",
  transitRoutes: "Bus routes",
  busStops: "Bus stops",
};

/** A city's map, with its counts and what to know before using it. */
export function CitySummary({ city }: { city: City }) {
  const { data: basemap, error } = useEngine("basemap", { city: city.id }, { isLasting: true });
  const kinds = Object.entries(city.placesByKind).map(([kind, places]) => `${kind} ${count(places)}`);
  return (
    <Box sx={{ display: "grid", gap: 2, gridTemplateColumns: "minmax(0, 3fr) minmax(0, 2fr)" }}>
      <Box sx={{ minHeight: 440, display: "flex" }}>
        {basemap?.id === city.id ? (
          <MapCanvas label={`Map of ${city.title}`} basemap={basemap} showsBuses />
        ) : (
          <Waiting error={error} />
        )}
      </Box>
      <Stack spacing={1.5}>
        <Box
          component="dl"
          sx={{ display: "grid", gridTemplateColumns: "repeat(auto-fill, minmax(84px, 1fr))", gap: 1, m: 0 }}
        >
          {Object.entries(COUNT_TITLES).map(([name, title]) => (
            <div key={name}>
              <Typography component="dt" variant="caption" sx={{ color: "text.secondary" }}>
                {title}
              </Typography>
              <Typography component="dd" variant="h2">
                {count(city.counts[name as keyof City["counts"]])}
              </Typography>
            </div>
          ))}
        </Box>
        <Hint>Places: {kinds.join(", ")}. Bus routes are drawn in blue.</Hint>
        <Alert severity="info" icon={false}>
          <Box component="ul" sx={{ m: 0, pl: 2, "& li + li": { mt: 0.5 } }}>
            {city.warnings.map((warning) => (
              <li key={warning}>{warning}</li>
            ))}
          </Box>
        </Alert>
      </Stack>
    </Box>
  );
}
