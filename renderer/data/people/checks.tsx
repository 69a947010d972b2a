import { Alert, Checkbox, FormControlLabel, Stack } from "@mui/material";
import type { Mapping, Output } from "../../../engine/api/shared.ts";
import { capitalized, count, plural } from "../../app/format.ts";
import { Heading, Hint } from "../../widgets/layout.tsx";
import { usePages } from "../../widgets/pages.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import type { Change } from "./mapping-edits.ts";

const ROWS_ON_A_PAGE = 10;

interface Props {
  overview: NonNullable<Output<"peopleTable">>;
  review: Output<"reviewPeople"> | undefined;
  mapping: Mapping;
  change: Change;
}

/** The bad rows, and whatever else is worth knowing before the import. */
export function Checks({ overview: { notes, unit }, review, mapping, change }: Props) {
  const { badRows = [], warnings = [] } = review ?? {};
  const total = review?.counts.badRows ?? 0;
  const { page, pager } = usePages(ROWS_ON_A_PAGE, String(total));
  return (
    <Stack
      tabIndex={0}
      spacing={1}
      sx={{ flex: 1, minHeight: 0, overflowY: "auto", "& > *": { flexShrink: 0 } }}
    >
      {total === 0 ? (
        <Alert severity="success">No row is bad.</Alert>
      ) : (
        <>
          <Heading
            level="h3"
            title="Bad rows"
            subtitle="Mend them in the file, change the column's kind or missing codes, or leave them out."
            actions={
              <FormControlLabel
                label={`Leave out ${plural(total, "bad row")}`}
                control={
                  <Checkbox
                    checked={mapping.leaveOutBadRows}
                    onChange={(_, isOn) => change((before) => ({ ...before, leaveOutBadRows: isOn }))}
                  />
                }
              />
            }
          />
          <PlainTable
            label="Bad rows"
            headings={[capitalized(unit), "What is wrong"]}
            wordColumns={2}
            rows={badRows
              .slice(page.offset, page.offset + page.limit)
              .map(({ line, problem }) => [line, capitalized(problem)])}
          />
          {pager(badRows.length)}
          {total > badRows.length && <Hint>These are the first {count(badRows.length)}.</Hint>}
        </>
      )}
      {[...notes, ...warnings].map((notice) => (
        <Alert key={notice} severity="info">
          {notice}
        </Alert>
      ))}
    </Stack>
  );
}
