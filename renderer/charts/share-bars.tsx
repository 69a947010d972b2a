import { Box, Table, TableBody, TableCell, TableHead, TableRow } from "@mui/material";
import { percent } from "../app/format.ts";

interface Props {
  label: string;
  headings: [name: string, share: string];
  /** Where one row has a note, it stands out from the others. */
  rows: { name: string; share: number; note?: string }[];
}

/** A small bar chart that is its own table. */
export function ShareBars({ label, headings, rows }: Props) {
  const largest = Math.max(...rows.map(({ share }) => share)) || 1;
  const hasNote = rows.some(({ note }) => note);
  return (
    <Table aria-label={label} sx={{ maxWidth: 720, "& td, & th": { px: 0.5, py: 0.25, border: 0 } }}>
      <TableHead>
        <TableRow>
          <TableCell>{headings[0]}</TableCell>
          <TableCell align="right">{headings[1]}</TableCell>
        </TableRow>
      </TableHead>
      <TableBody>
        {rows.map(({ name, share, note }, index) => (
          <TableRow key={index}>
            <TableCell sx={{ fontWeight: note && 700 }}>{name}</TableCell>
            <TableCell align="right" sx={{ width: "65%" }}>
              <Box sx={{ display: "grid", gridTemplateColumns: "1fr 96px", alignItems: "center" }}>
                <Box
                  sx={{
                    height: 9,
                    borderRadius: 0.5,
                    bgcolor: note || !hasNote ? "primary.main" : "action.disabled",
                  }}
                  style={{ width: percent(share / largest) }}
                />
                <span>
                  {note && `${note} · `}
                  {percent(share, 1)}
                </span>
              </Box>
            </TableCell>
          </TableRow>
        ))}
      </TableBody>
    </Table>
  );
}
