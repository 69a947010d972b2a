import { Link, TextField } from "@mui/material";
import { DataGrid, type GridColDef, type GridSortModel } from "@mui/x-data-grid";
import { useState } from "react";
import type { Input, Output } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { difference, measure } from "../app/format.ts";
import { Hint, Row, Section, Waiting } from "../widgets/layout.tsx";
import type { AgentChoice, Results, Status } from "./results.ts";
import { RunPicker, sameAgentIn, useRunChoice, type Run } from "./run-picker.tsx";

const PAGE_SIZE = 15;

type Page = Output<"agents">;

interface Props {
  status: Status;
  results: Results;
  chosen: AgentChoice | null;
  onChoose: (choice: AgentChoice | null) => void;
  version: unknown;
}

function valueColumns(title: string): GridColDef[] {
  const numeric = { type: "number", width: 130 } as const;
  return [
    {
      ...numeric,
      field: "first",
      headerName: "First",
      description: title,
      valueFormatter: (value) => measure(value, ""),
    },
    {
      ...numeric,
      field: "current",
      headerName: "Latest",
      width: 90,
      valueFormatter: (value) => measure(value, ""),
    },
    {
      ...numeric,
      field: "change",
      headerName: "Change",
      width: 100,
      valueFormatter: (value) => difference(value, ""),
    },
  ];
}

function columnsOf({ rows, variableTitle }: Page): GridColDef<Page["rows"][number]>[] {
  return [
    { field: "agent", headerName: "No.", width: 70 },
    {
      field: "name",
      headerName: "Name",
      width: 120,
      renderCell: ({ row, tabIndex }) => (
        <Link
          component="button"
          underline="hover"
          tabIndex={tabIndex}
          sx={{ font: "inherit", fontWeight: 600 }}
        >
          {row.name}
        </Link>
      ),
    },
    ...(variableTitle === null ? [] : valueColumns(variableTitle)),
    ...(rows[0]?.attributes ?? []).map(({ id, title }, index): GridColDef<Page["rows"][number]> => {
      const longest = Math.max(
        title.length,
        ...rows.map(({ attributes }) => attributes[index]!.value?.length ?? 0),
      );
      return {
        field: `attribute ${id}`,
        headerName: title,
        sortable: false,
        width: 30 + 7 * longest,
        valueGetter: (_, row) => row.attributes[index]!.value,
      };
    }),
  ];
}

export function AgentsTab({ status, results, chosen, onChoose, version }: Props) {
  const { runs: begun, run, onPick } = useRunChoice(status, chosen?.run);
  const [search, setSearch] = useState("");
  const [page, setPage] = useState(0);
  const [[sort], setSort] = useState<GridSortModel>([]);
  const sortBy = (sort?.field ?? "agent") as Input<"agents">["sortBy"];
  const query = {
    run: run?.id ?? "",
    search: search.trim(),
    sortBy,
    descending: sort?.sort === "desc",
    offset: page * PAGE_SIZE,
    limit: PAGE_SIZE,
  };
  const { data, error } = useEngine("agents", query, { enabled: run !== undefined, version });
  if (run === undefined) return <Hint>The agents appear when the first run has begun.</Hint>;

  const pick = (next: Run) => {
    onPick(next);
    onChoose(sameAgentIn(next, run, chosen));
  };

  return (
    <Section
      title="Agents"
      subtitle={`Choose an agent to read their memories and decisions, or to interview them.${data?.variableTitle ? ` The numbers are: ${data.variableTitle}.` : ""}`}
    >
      <Row wrap>
        <RunPicker runs={begun} results={results} run={run} onPick={pick} />
        <TextField
          label="Name or number"
          type="search"
          value={search}
          onChange={({ target }) => {
            setSearch(target.value);
            setPage(0);
          }}
        />
      </Row>
      {data && !error ? (
        <DataGrid
          aria-label="Agents"
          rows={data.rows}
          rowCount={data.total}
          columns={columnsOf(data)}
          getRowId={(row) => row.agent}
          density="compact"
          disableColumnMenu
          hideFooterSelectedRowCount
          paginationMode="server"
          sortingMode="server"
          pageSizeOptions={[PAGE_SIZE]}
          paginationModel={{ page, pageSize: PAGE_SIZE }}
          onPaginationModelChange={(model) => setPage(model.page)}
          onSortModelChange={setSort}
          rowSelectionModel={{ type: "include", ids: new Set(chosen?.run === run.id ? [chosen.agent] : []) }}
          onRowClick={({ id }) => onChoose({ run: run.id, agent: Number(id) })}
          onCellKeyDown={({ id }, event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            onChoose({ run: run.id, agent: Number(id) });
          }}
          sx={{ "& .MuiDataGrid-row": { cursor: "pointer" } }}
        />
      ) : (
        <Waiting error={error} />
      )}
    </Section>
  );
}
