import { Box } from "@mui/material";
import type { Output } from "../../../engine/api/shared.ts";
import { capitalized } from "../../app/format.ts";
import { usePages } from "../../widgets/pages.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import { Hint, Row } from "../../widgets/layout.tsx";

const COLUMNS_ON_A_PAGE = 30;

export function TablePreview({
  overview: { mapping, preview, unit },
}: {
  overview: NonNullable<Output<"peopleTable">>;
}) {
  const { page, pager } = usePages(COLUMNS_ON_A_PAGE, "");
  const onPage = <Item,>(items: Item[]) => items.slice(page.offset, page.offset + page.limit);
  const names = onPage(mapping.columns).map(({ name }) => name);
  return (
    <>
      <Box
        sx={{
          flex: 1,
          minHeight: 0,
          display: "flex",
          "& td, & th": { whiteSpace: "nowrap", maxWidth: 240, overflow: "hidden", textOverflow: "ellipsis" },
        }}
      >
        <PlainTable
          label="First rows"
          headings={[capitalized(unit), ...names]}
          wordColumns={names.length + 1}
          rows={preview.map(({ line, cells }) => [line, ...onPage(cells)])}
        />
      </Box>
      <Row>
        <Hint>
          As the file has them. Columns {page.offset + 1} to {page.offset + names.length} of{" "}
          {mapping.columns.length}.
        </Hint>
        {pager(mapping.columns.length)}
      </Row>
    </>
  );
}
