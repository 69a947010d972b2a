import { Pagination } from "@mui/material";
import { useState } from "react";

/** The page of a list, which goes back to the first whenever `subject` changes. */
export function usePages(limit: number, subject: string) {
  const [page, setPage] = useState({ subject, number: 1 });
  const number = page.subject === subject ? page.number : 1;
  const pager = (total: number) =>
    total > limit && (
      <Pagination
        size="small"
        count={Math.ceil(total / limit)}
        page={number}
        onChange={(_, next) => setPage({ subject, number: next })}
      />
    );
  return { page: { offset: (number - 1) * limit, limit }, pager };
}
