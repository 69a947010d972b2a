import { Link, Table, TableBody, TableCell, TableHead, TableRow } from "@mui/material";
import { useState, type KeyboardEvent, type ReactNode } from "react";
import { Hint } from "./layout.tsx";
import { usePages } from "./pages.tsx";
import { Scroller } from "./scroller.tsx";

const ROWS_A_PAGE = 100;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export interface Column<Row> {
  /** With the unit, where there is one. */
  heading: string;
  cell: (row: Row) => ReactNode;
  isNumber?: boolean;
  /** Makes the column's cells links. A table has one such column at most. */
  open?: (row: Row, index: number) => void;
}

interface Props<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  maxHeight?: number;
}

function followArrows(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  if (step === undefined) return;
  event.preventDefault();
  const links = [...event.currentTarget.querySelectorAll("button")];
  links[links.indexOf(event.target as HTMLButtonElement) + step]?.focus();
}

/** Any number of rows, a page at a time. Its links are one stop for Tab, and the arrow keys move among them. */
export function RowTable<Row>({ label, rows, columns, maxHeight }: Props<Row>) {
  const { page, pager } = usePages(ROWS_A_PAGE, `${label} ${Math.ceil(rows.length / ROWS_A_PAGE)}`);
  const [focused, setFocused] = useState(0);
  const shown = rows.slice(page.offset, page.offset + page.limit);
  const stop = Math.min(focused, shown.length - 1);
  const contentOf = ({ cell, open }: Column<Row>, row: Row, index: number) =>
    open ? (
      <Link
        component="button"
        underline="hover"
        tabIndex={index === stop ? 0 : -1}
        onFocus={() => setFocused(index)}
        onClick={() => open(row, page.offset + index)}
        sx={{ font: "inherit", fontWeight: 600, textAlign: "inherit", scrollMarginTop: 64 }}
      >
        {cell(row)}
      </Link>
    ) : (
      cell(row)
    );
  return (
    <>
      <Scroller key={page.offset} label={label} maxHeight={maxHeight}>
        <Table
          stickyHeader
          aria-label={label}
          sx={{
            "& td, & th": { px: 1, py: 0.5 },
            "& th": { bgcolor: "background.paper", verticalAlign: "bottom" },
            "& td.MuiTableCell-alignRight": { whiteSpace: "nowrap" },
          }}
        >
          <TableHead>
            <TableRow>
              {columns.map(({ heading, isNumber }, column) => (
                <TableCell key={column} align={isNumber ? "right" : "left"}>
                  {heading}
                </TableCell>
              ))}
            </TableRow>
          </TableHead>
          <TableBody onKeyDown={followArrows}>
            {shown.map((row, index) => (
              <TableRow key={index}>
                {columns.map((each, column) => (
                  <TableCell key={column} align={each.isNumber ? "right" : "left"}>
                    {contentOf(each, row, index)}
                  </TableCell>
                ))}
              </TableRow>
            ))}
          </TableBody>
        </Table>
      </Scroller>
      {rows.length === 0 && <Hint>There is nothing to list.</Hint>}
      {pager(rows.length)}
    </>
  );
}
