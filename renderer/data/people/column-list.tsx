import {
  Button,
  ButtonBase,
  Checkbox,
  Chip,
  MenuItem,
  Select as BareSelect,
  Stack,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TableRow,
  TextField,
  Typography,
} from "@mui/material";
import { useState } from "react";
import {
  COLUMN_ROLES,
  COLUMN_USES,
  isTrait,
  type ColumnMapping,
  type Mapping,
} from "../../../engine/api/shared.ts";
import { count, plural } from "../../app/format.ts";
import { Hint, Row } from "../../widgets/layout.tsx";
import { usePages } from "../../widgets/pages.tsx";
import { Select } from "../../widgets/select.tsx";
import { codesIn, withColumns, type Change } from "./mapping-edits.ts";

const COLUMNS_ON_A_PAGE = 40;

type Use = ColumnMapping["use"];

/** An id or a weight is never in the persona, and is either used or not. */
const usesOf = ({ role }: ColumnMapping) =>
  Object.entries(isTrait(role) ? COLUMN_USES : { kept: "Used in its role", skipped: COLUMN_USES.skipped });

function BulkChange({ names, change }: { names: string[]; change: Change }) {
  const [codes, setCodes] = useState("");
  const setUse = (use: Use) =>
    change((mapping) =>
      withColumns(mapping, names, ({ role }) => ({ use: isTrait(role) || use === "skipped" ? use : "kept" })),
    );
  const addCodes = () => {
    change((mapping) =>
      withColumns(mapping, names, ({ missing, role }) =>
        isTrait(role) ? { missing: [...new Set([...missing, ...codesIn(codes)])] } : {},
      ),
    );
    setCodes("");
  };
  return (
    <Row>
      <Select
        label={`Use of ${count(names.length)} ticked`}
        sx={{ flex: 1 }}
        value=""
        options={Object.entries(COLUMN_USES)}
        onChange={(use) => setUse(use as Use)}
      />
      <TextField
        label="Missing codes to add"
        sx={{ flex: 1 }}
        value={codes}
        onChange={({ target }) => setCodes(target.value)}
      />
      <Button disabled={codes.trim() === ""} onClick={addCodes}>
        Add codes
      </Button>
    </Row>
  );
}

interface Props {
  mapping: Mapping;
  change: Change;
  chosen: string;
  onChoose: (name: string) => void;
}

export function ColumnList({ mapping, change, chosen, onChoose }: Props) {
  const [search, setSearch] = useState("");
  const [use, setUse] = useState("");
  const [ticked, setTicked] = useState(new Set<string>());
  const { page, pager } = usePages(COLUMNS_ON_A_PAGE, `${use} ${search}`);
  const found = mapping.columns.filter(
    (column) =>
      (use === "" || column.use === use) &&
      `${column.name}\n${column.title}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  // A change reaches only what the search shows.
  const names = found.map(({ name }) => name).filter((name) => ticked.has(name));
  const offset = page.offset < found.length ? page.offset : 0;

  return (
    <Stack spacing={1} sx={{ minHeight: 0, pt: 1 }}>
      <Row>
        <TextField
          label="Search columns"
          type="search"
          sx={{ flex: 1 }}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Select
          label="Show"
          sx={{ width: 190 }}
          value={use}
          options={[["", "All columns"], ...Object.entries(COLUMN_USES)]}
          onChange={setUse}
        />
      </Row>
      {names.length > 0 && <BulkChange names={names} change={change} />}
      <TableContainer sx={{ flex: 1 }}>
        <Table stickyHeader aria-label="Columns" sx={{ tableLayout: "fixed", "& td": { py: 0.25 } }}>
          <TableHead>
            <TableRow>
              <TableCell padding="checkbox" sx={{ width: "48px !important" }}>
                <Checkbox
                  size="small"
                  slotProps={{ input: { "aria-label": `Tick all ${plural(found.length, "column")}` } }}
                  checked={names.length > 0 && names.length === found.length}
                  indeterminate={names.length > 0 && names.length < found.length}
                  onChange={(_, isOn) => setTicked(new Set(isOn ? found.map(({ name }) => name) : []))}
                />
              </TableCell>
              <TableCell>Column</TableCell>
              <TableCell sx={{ width: 215 }}>Use</TableCell>
            </TableRow>
          </TableHead>
          <TableBody>
            {found.slice(offset, offset + page.limit).map((column) => {
              const { name, title, role } = column;
              return (
                <TableRow key={name} hover selected={name === chosen}>
                  <TableCell padding="checkbox">
                    <Checkbox
                      size="small"
                      slotProps={{ input: { "aria-label": `Tick ${name}` } }}
                      checked={ticked.has(name)}
                      onChange={() => setTicked(ticked.symmetricDifference(new Set([name])))}
                    />
                  </TableCell>
                  <TableCell>
                    <ButtonBase
                      focusRipple
                      title={`Edit ${name}`}
                      sx={{ width: "100%", justifyContent: "start", gap: 1, py: 0.75 }}
                      onClick={() => onChoose(name)}
                    >
                      <Typography variant="body2" noWrap>
                        <b>{name}</b> {title !== name && title}
                      </Typography>
                      {role !== "none" && <Chip component="span" label={COLUMN_ROLES[role]} />}
                    </ButtonBase>
                  </TableCell>
                  <TableCell>
                    <BareSelect
                      variant="standard"
                      disableUnderline
                      fullWidth
                      sx={{ typography: "body2" }}
                      inputProps={{ "aria-label": `Use of ${name}` }}
                      value={isTrait(role) || column.use === "skipped" ? column.use : "kept"}
                      onOpen={() => onChoose(name)}
                      onChange={({ target }) =>
                        change((before) => withColumns(before, [name], () => ({ use: target.value as Use })))
                      }
                    >
                      {usesOf(column).map(([value, label]) => (
                        <MenuItem key={value} value={value}>
                          {label}
                        </MenuItem>
                      ))}
                    </BareSelect>
                  </TableCell>
                </TableRow>
              );
            })}
          </TableBody>
        </Table>
        {found.length === 0 && <Hint>No column fits the search.</Hint>}
      </TableContainer>
      {pager(found.length)}
    </Stack>
  );
}
