import { DataGrid, type GridColDef } from "@mui/x-data-grid";
import { usageInWords } from "../../engine/api/shared.ts";
import { count, percent } from "../app/format.ts";
import { Hint, Section } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { ArmName } from "./arm-name.tsx";
import { HandLog } from "./by-hand.tsx";
import { describeSources } from "./progress-card.tsx";
import { Replay } from "./replay.tsx";
import type { Results, Status } from "./results.ts";
import { StatusChip } from "./status-chip.tsx";

const PAGE_SIZE = 15;
const optionalPercent = (share: number | null) => (share === null ? "–" : percent(share, 1));

function DecisionsByArm({ arms, spent }: Pick<Results, "arms"> & Pick<Status, "spent">) {
  return (
    <Section
      title="Decisions by arm"
      subtitle="Valid mass is the model's probability on the allowed answers. The order gap is how much of its probability moves when the options are reordered."
    >
      <PlainTable
        label="Decisions by arm"
        headings={["Arm", "Decisions by", "Sources", "Failed", "Valid mass", "Order gap"]}
        wordColumns={3}
        rows={arms.map((arm) => [
          <ArmName key="arm" results={{ arms }} arm={arm.id} />,
          arm.mind,
          describeSources(arm.decisions),
          count(arm.decisions.failed),
          optionalPercent(arm.validMass),
          optionalPercent(arm.orderGap),
        ])}
      />
      {spent.onServers && <Hint>On model servers: {usageInWords(spent.onServers)}.</Hint>}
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
    ...(results.touchedRuns > 0 ? [{ field: "byHand", headerName: "By hand", width: 90 }] : []),
    { field: "id", headerName: "Id", flex: 1, minWidth: 260 },
    { field: "digest", headerName: "Digest", flex: 1, minWidth: 140 },
  ];
  return (
    <>
      <Replay status={status} />
      <DecisionsByArm arms={results.arms} spent={status.spent} />
      <HandLog status={status} results={results} />
      <Section title="Runs" subtitle="A digest is a hash of all that happened.">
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
