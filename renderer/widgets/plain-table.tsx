import { Table, TableBody, TableCell, TableHead, TableRow } from "@mui/material";
import type { ReactNode } from "react";
import { Scroller } from "./scroller.tsx";

interface Props {
  label: string;
  headings: string[];
  /** How many columns hold words. The rest hold numbers. */
  wordColumns: number;
  rows: ReactNode[][];
}

export function PlainTable({ label, headings, wordColumns, rows }: Props) {
  const cells = (row: ReactNode[]) =>
    row.map((cell, column) => (
      <TableCell key={column} align={column < wordColumns ? "left" : "right"}>
        {cell}
      </TableCell>
    ));
  return (
    <Scroller label={label}>
      <Table aria-label={label}>
        <TableHead>
          <TableRow>{cells(headings)}</TableRow>
        </TableHead>
        <TableBody>
          {rows.map((row, index) => (
            <TableRow key={index}>{cells(row)}</TableRow>
          ))}
        </TableBody>
      </Table>
    </Scroller>
  );
}
