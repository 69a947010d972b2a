import { Box, Card, TextField } from "@mui/material";
import { useState, type ReactNode } from "react";
import { plural } from "../app/format.ts";
import { Hint, Row } from "./layout.tsx";
import { RowTable, type Column } from "./row-table.tsx";

/** Lays a table over a canvas, which keeps its view and can still be exported. It fills a flex box. */
export function TableOverCanvas({ table, children }: { table: ReactNode; children: ReactNode }) {
  return (
    <Box sx={{ position: "relative", flex: 1, minWidth: 0, display: "flex" }}>
      <Box sx={{ flex: 1, minWidth: 0, display: "flex", visibility: table ? "hidden" : undefined }}>
        {children}
      </Box>
      {table && (
        <Card
          sx={{ position: "absolute", inset: 0, p: 1.5, display: "flex", flexDirection: "column", gap: 1 }}
        >
          {table}
        </Card>
      )}
    </Box>
  );
}

interface Props {
  label: string;
  names: string[];
  /** The words for an agent's colour in the drawing. */
  classOf: (agent: number) => string;
  columns: Column<number>[];
  onChoose: (agent: number) => void;
}

/** The agents of a drawing in words, with how many there are of each colour. */
export function DrawnAgents({ label, names, classOf, columns, onChoose }: Props) {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const agents = [...names.keys()];
  const found = agents.filter(
    (agent) => String(agent) === wanted || `${names[agent]} ${classOf(agent)}`.toLowerCase().includes(wanted),
  );
  const tally = Array.from(
    Map.groupBy(agents, classOf),
    ([name, all]) => `${name}: ${plural(all.length, "agent")}`,
  );
  return (
    <>
      <Row wrap>
        <TextField
          type="search"
          label="Find agents"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          sx={{ width: 170 }}
        />
        <Box sx={{ flex: "1 1 240px" }}>
          <Hint>{tally.join(" · ")}</Hint>
        </Box>
      </Row>
      <RowTable
        label={label}
        rows={found}
        columns={[
          { heading: "No.", cell: (agent) => agent },
          { heading: "Agent", cell: (agent) => names[agent], open: onChoose },
          ...columns,
        ]}
      />
    </>
  );
}
