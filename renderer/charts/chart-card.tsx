import { Box } from "@mui/material";
import { useRef, type ReactNode } from "react";
import type { Cell } from "../../engine/api/shared.ts";
import { csvBlob, saveFile, slug } from "../api/files.ts";
import { ExportMenu } from "../widgets/export-menu.tsx";
import { Hint, Legend, Section } from "../widgets/layout.tsx";
import { figurePng, figureSvg, type Figure } from "./figure.ts";

interface Props extends Figure {
  /** The numbers behind the chart, as its CSV has them. */
  rows: Record<string, Cell>[];
  controls?: ReactNode;
  /** A control that sits beside the legend. */
  mode?: ReactNode;
  children: ReactNode;
}

/** The frame of every chart: title, legend, caption and export. */
export function ChartCard({ rows, controls, mode, children, ...figure }: Props) {
  const area = useRef<HTMLDivElement>(null);
  const name = slug(figure.title);
  const exports = {
    SVG: () => saveFile(`${name}.svg`, figureSvg(figure, area.current!)),
    PNG: () => saveFile(`${name}.png`, figurePng(figure, area.current!)),
    CSV: () => saveFile(`${name}.csv`, csvBlob(rows)),
  };
  const actions = (
    <>
      {controls}
      <ExportMenu items={exports} />
    </>
  );
  return (
    <Section title={figure.title} actions={actions}>
      {figure.legend.length > 0 && (
        <Box sx={{ display: "flex", alignItems: "center", justifyContent: "space-between", gap: 2 }}>
          <Legend items={figure.legend} />
          {mode}
        </Box>
      )}
      <Box
        ref={area}
        sx={{ "& .recharts-surface:focus:not(:focus-visible), & g:focus": { outline: "none" } }}
      >
        {children}
      </Box>
      <Hint>{figure.caption}</Hint>
    </Section>
  );
}
