import { Link } from "@mui/material";
import type { ReactNode } from "react";

/** A name in running text that opens something. */
export function NameLink({ onClick, children }: { onClick: () => void; children: ReactNode }) {
  return (
    <Link
      component="button"
      underline="hover"
      onClick={onClick}
      sx={{ font: "inherit", fontWeight: 600, verticalAlign: "baseline", textAlign: "left" }}
    >
      {children}
    </Link>
  );
}
