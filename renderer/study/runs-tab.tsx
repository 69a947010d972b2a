import { Table, TableBody, TableCell, TableContainer, TableHead, TableRow } from "@mui/material";
import { DataGrid, type GridColDef } from "@mui/x-data-grid";
import { count, percent } from "../app/format.ts";
import { armColour } from "../app/theme.ts";
import { Row, Section, Swatch } from "../widgets/layout.tsx";
import { describeSources } from "./progress-card.tsx";
import type { Results, Status } from "./results.ts";
import { StatusChip } from "./status-chip.tsx";

const PAGE_SIZE = 15;
const optionalPercent = (share: number | null) => (share === null ? "–" : percent(share, 1));

function DecisionsByArm({ arms }: Pick<Results, "arms">) {
  return (
    <Section
      title="Decisions by arm"
      subtitle="Valid mass is the model's probability on the allowed answers. The order gap is how much of its probability moves when the options are reordered."
    >
      <TableContainer>
        <Table aria-label="Decisions by arm">
          <TableHead>
            <TableRow>
              {["Arm", "Decisions by", "Sources"].map((title) => (
                <TableCell key={title}>{title}</TableCell>
              ))}
              {["Failed", "Valid mass", "Order gap"].map((title) => (
                <TableCell key={title} align="right">
                  {title}
                </TableCell>
              ))}
            </TableRow>
          </TableHead>
          <TableBody>
            {arms.map((arm, index) => (
              <TableRow key={arm.id}>
                <TableCell>
                  <Row>
                    <Swatch colour={armColour(index)} />
                    {arm.title}
                  </Row>
                </TableCell>
                <TableCell>{arm.mind}</TableCell>
                <TableCell>{describeSources(arm.decisions)}</TableCell>
                <TableCell align="right">{count(arm.decisions.failed)}</TableCell>
                <TableCell align="right">{optionalPercent(arm.validMass)}</TableCell>
                <TableCell align="right">{optionalPercent(arm.orderGap)}</TableCell>
              </TableRow>
            ))}
          </TableBody>
        </Table>
      </TableContainer>
    </Section>
  );
}

export function RunsTab({ status, results }: { status: Status; results: Results }) {
  const columns: GridColDef<Status["runs"][number]>[] = [
    {
      field: "arm",
      headerName: "Arm",
      width: 130,
      valueGetter: (id) => results.arms.find((arm) => arm.id === id)?.title,
    },
    { field: "replicate", headerName: "Replicate", width: 100 },
    { field: "seed", headerName: "Seed", width: 120 },
    { field: "status", headerName: "Status", width: 150, renderCell: ({ row }) => <StatusChip {...row} /> },
    { field: "id", headerName: "Id", flex: 1, minWidth: 260 },
    { field: "digest", headerName: "Digest", flex: 1, minWidth: 140 },
  ];
  return (
    <>
      <DecisionsByArm arms={results.arms} />
      <Section
        title="Runs"
        subtitle={
          <>
            A digest is a hash of all that happened. <code>populace replay {status.id}</code> checks each one,
            with no model.
          </>
        }
      >
        <DataGrid
          aria-label="Runs"
          rows={status.runs}
          columns={columns}
          density="compact"
          disableColumnMenu
          disableRowSelectionOnClick
          pageSizeOptions={[PAGE_SIZE]}
          initialState={{ pagination: { paginationModel: { pageSize: PAGE_SIZE } } }}
        />
      </Section>
    </>
  );
}
