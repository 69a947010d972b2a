import {
  Alert,
  Autocomplete,
  Box,
  Button,
  Dialog,
  DialogActions,
  DialogTitle,
  Stack,
  Tab,
  Tabs,
  TextField,
} from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { isTrait, type Mapping, type Output } from "../../../engine/api/shared.ts";
import { call } from "../../api/connection.ts";
import { saveFile } from "../../api/files.ts";
import { useAction, useEngine } from "../../api/queries.ts";
import { upload } from "../../api/upload.ts";
import { count, plural } from "../../app/format.ts";
import { useSettled } from "../../app/use-settled.ts";
import { FileButton } from "../../widgets/file-button.tsx";
import { Hint, Row } from "../../widgets/layout.tsx";
import { Select } from "../../widgets/select.tsx";
import { Checks } from "./checks.tsx";
import { ColumnEditor } from "./column-editor.tsx";
import { ColumnList } from "./column-list.tsx";
import { withRole } from "./mapping-edits.ts";
import { TablePreview } from "./table-preview.tsx";

interface Props {
  onKept: (result: Output<"keepPeople">) => void;
  onCancel: () => void;
}

function usesInWords({ columns }: Mapping): string {
  const used = (use: string) =>
    count(columns.filter((column) => column.use === use && isTrait(column.role)).length);
  return `${used("persona")} in the persona, ${used("kept")} kept, ${used("heldOut")} held out`;
}

/** Only Cancel closes it, since a stray click or key would lose the mapping. */
function MappingDialog({
  overview,
  onKept,
  onCancel,
}: Props & { overview: NonNullable<Output<"peopleTable">> }) {
  const [title, setTitle] = useState(overview.title);
  const [mapping, change] = useState(overview.mapping);
  const [tab, setTab] = useState<"columns" | "table" | "checks">("columns");
  const [chosen, setChosen] = useState(
    (mapping.columns.find(({ role }) => isTrait(role)) ?? mapping.columns[0]!).name,
  );
  const settled = useSettled(mapping);
  const { data: review, error } = useEngine("reviewPeople", { mapping: settled, column: chosen });
  const keep = useMutation({
    mutationFn: async () => onKept(await call("keepPeople", { title, mapping })),
    meta: { showsItsError: true },
  });
  const open = useMutation({
    mutationFn: async (file: File) => change(await call("readPeopleMapping", { file: await upload(file) })),
  });
  const chooseSheet = useAction("choosePeopleSheet");
  const { workbook } = overview;
  const badRows = review?.counts.badRows ?? 0;
  const isHeldUp = badRows > 0 && !mapping.leaveOutBadRows;
  const problem = keep.error?.message ?? error?.message ?? review?.problem;
  const weight = mapping.columns.find(({ role, use }) => role === "weight" && use !== "skipped")?.name;
  const weightless = review?.counts.withoutWeight;
  const notices = overview.notes.length + (review?.warnings.length ?? 0);
  const saveMapping = () => saveFile("mapping.json", new Blob([`${JSON.stringify(mapping, null, 2)}\n`]));

  return (
    <Dialog
      open
      maxWidth="xl"
      fullWidth
      slotProps={{ paper: { sx: { height: "100%", m: 2, maxHeight: "calc(100% - 32px)" } } }}
    >
      <DialogTitle noWrap sx={{ pb: 0.5, flexShrink: 0 }}>
        Import {overview.name}
      </DialogTitle>
      <Stack spacing={1} sx={{ px: 3, pt: 1, flex: 1, minHeight: 0 }}>
        <Row>
          <TextField
            label="Name of the population"
            value={title}
            sx={{ width: 260, flexShrink: 0 }}
            onChange={({ target }) => setTitle(target.value)}
          />
          {workbook && workbook.sheets.length > 1 && (
            <Select
              label="Sheet"
              value={workbook.sheet}
              options={workbook.sheets.map((sheet) => [sheet, sheet])}
              sx={{ width: 180, flexShrink: 0 }}
              onChange={(sheet) => chooseSheet.mutate({ sheet })}
            />
          )}
          <Autocomplete
            sx={{ width: 220, flexShrink: 0 }}
            options={mapping.columns
              .filter(({ kind, name }) => kind === "number" || name === weight)
              .map(({ name }) => name)}
            value={weight ?? null}
            onChange={(_, name) => change(withRole(mapping, name ?? undefined, "weight"))}
            renderInput={(input) => <TextField {...input} label="Weight column" />}
          />
          <Hint>
            {overview.survey && `Recognised as ${overview.survey}. `}
            {plural(overview.rows, "row")}
            {weightless ? `, of which ${count(weightless)} have no weight and will not be drawn` : ""}.{" "}
            {plural(mapping.columns.length, "column")}: {usesInWords(mapping)}.
          </Hint>
        </Row>
        <Tabs value={tab} onChange={(_, next: typeof tab) => setTab(next)} sx={{ flexShrink: 0 }}>
          <Tab value="columns" label="Columns" />
          <Tab value="table" label="First rows" />
          <Tab
            value="checks"
            label={badRows > 0 ? `Checks: ${plural(badRows, "bad row")}` : `Checks (${notices})`}
          />
        </Tabs>
        {/* Kept while hidden, so that the search and the ticks are still there afterwards. */}
        <Box
          sx={{
            display: tab === "columns" ? "grid" : "none",
            gridTemplateColumns: "minmax(0, 2fr) minmax(0, 3fr)",
            gap: 3,
            flex: 1,
            minHeight: 0,
          }}
        >
          <ColumnList mapping={mapping} change={change} chosen={chosen} onChoose={setChosen} />
          <ColumnEditor
            key={chosen}
            column={mapping.columns.find(({ name }) => name === chosen)!}
            change={change}
            distribution={review?.distribution?.name === chosen ? review.distribution : undefined}
            isWeighted={weight !== undefined}
          />
        </Box>
        {tab === "table" && <TablePreview overview={overview} />}
        {tab === "checks" && <Checks overview={overview} review={review} mapping={mapping} change={change} />}
        {problem && (
          <Alert severity="error" sx={{ flexShrink: 0 }}>
            {problem}
          </Alert>
        )}
        {isHeldUp && tab !== "checks" && (
          <Alert
            severity="warning"
            sx={{ flexShrink: 0 }}
            action={
              <Button size="small" onClick={() => setTab("checks")}>
                Show bad rows
              </Button>
            }
          >
            {plural(badRows, "row")} cannot be imported under this mapping.
          </Alert>
        )}
      </Stack>
      <DialogActions sx={{ px: 3 }}>
        <FileButton variant="text" label="Open a mapping" accept=".json" onChoose={open.mutate} />
        <Button onClick={() => void saveMapping()}>Save the mapping</Button>
        <Box sx={{ flex: 1 }} />
        <Button onClick={onCancel}>Cancel</Button>
        <Button
          variant="contained"
          disabled={!review || review.problem !== null || isHeldUp || title.trim() === ""}
          loading={keep.isPending}
          onClick={() => keep.mutate()}
        >
          Import {review ? plural(review.counts.people, "person", "people") : "people"}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

export function Wizard({ table, ...props }: Props & { table: string }) {
  const { data } = useEngine("peopleTable", {}, { key: table, isLasting: true });
  return data && <MappingDialog overview={data} {...props} />;
}
