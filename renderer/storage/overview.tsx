import { Alert, Box } from "@mui/material";
import { armColour, diskSize, type Output } from "../../engine/api/shared.ts";
import { Legend, Section } from "../widgets/layout.tsx";

export type Storage = Output<"storage">;

/** A day of a large city takes about a tenth of this. */
const LOW_BYTES = 500e6;
const PARTS: Record<keyof Storage["parts"], string> = {
  studies: "Studies",
  inputs: "Imported data",
  cache: "Answer cache",
  leftovers: "Leftovers",
  other: "Designs, interviews and the rest",
};

export function Overview({ storage: { folder, bytes, freeBytes, parts } }: { storage: Storage }) {
  const shares = Object.entries(PARTS).map(([part, title], index) => {
    const size = parts[part as keyof typeof PARTS];
    return { label: `${title}: ${diskSize(size)}`, colour: armColour(index), size };
  });
  return (
    <Section title={`${diskSize(bytes)} in this workspace · ${diskSize(freeBytes)} free`} subtitle={folder}>
      {freeBytes < LOW_BYTES && (
        <Alert severity="warning">
          The disk is nearly full. A study that runs out of room pauses, and can be resumed once there is
          more.
        </Alert>
      )}
      <Box aria-hidden sx={{ display: "flex", height: 12, borderRadius: 1.5, overflow: "hidden" }}>
        {shares.map(({ label, colour, size }) => (
          <div key={label} style={{ flexGrow: size, background: colour }} />
        ))}
      </Box>
      <Legend items={shares} />
    </Section>
  );
}
