import { Table, TableBody, TableCell, TableContainer, TableHead, TableRow } from "@mui/material";
import type { ReactNode } from "react";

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
    <TableContainer>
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
    </TableContainer>
  );
}
