import { Box } from "@mui/material";
import { useRef, useState, type ReactNode } from "react";
import type { Cell } from "../../engine/api/shared.ts";
import { csvBlob, saveFile, slug } from "../api/files.ts";
import { ExportMenu } from "../widgets/export-menu.tsx";
import { Hint, Legend, Section } from "../widgets/layout.tsx";
import { RowTable, type Column } from "../widgets/row-table.tsx";
import { TableToggle } from "../widgets/table-toggle.tsx";
import { figurePng, figureSvg, type Figure } from "./figure.ts";
import { CardTitle } from "./plots.tsx";

const TABLE_HEIGHT = 300;
/** Out of sight, a chart keeps its size, so that it can still be exported. */
const FOLDED = { height: 0, overflow: "hidden", visibility: "hidden" };

interface Props<Row> extends Figure {
  /** The numbers behind the chart, as its CSV has them. */
  rows: Row[];
  /** How its table shows them. Whatever a click on the chart opens, a link in one of them must open too. */
  columns: Column<NoInfer<Row>>[];
  controls?: ReactNode;
  /** A control that sits beside the legend. */
  mode?: ReactNode;
  /** Words that stand above both the chart and its table. */
  lead?: ReactNode;
  children: ReactNode;
}

/** The frame of every chart: title, legend, caption, table and export. */
export function ChartCard<Row extends Record<string, Cell>>(props: Props<Row>) {
  const { rows, columns, controls, mode, lead, children, ...figure } = props;
  const area = useRef<HTMLDivElement>(null);
  const [isTable, setTable] = useState(false);
  const name = slug(figure.title);
  const exports = {
    SVG: () => saveFile(`${name}.svg`, figureSvg(figure, area.current!)),
    PNG: () => saveFile(`${name}.png`, figurePng(figure, area.current!)),
    CSV: () => saveFile(`${name}.csv`, csvBlob(rows)),
  };
  const actions = (
    <>
      {controls}
      <TableToggle isOn={isTable} onChange={setTable} />
      <ExportMenu items={exports} />
    </>
  );
  const legend = isTable ? [] : figure.legend;
  return (
    <Section title={figure.title} actions={actions}>
      {lead}
      {(legend.length > 0 || mode) && (
        <Box sx={{ display: "flex", alignItems: "center", justifyContent: "space-between", gap: 2 }}>
          <Legend items={legend} />
          {mode}
        </Box>
      )}
      <Box sx={{ display: "flex", flexDirection: "column", "& > nav": { mt: 1 } }}>
        {isTable && <RowTable label={figure.title} rows={rows} columns={columns} maxHeight={TABLE_HEIGHT} />}
        <Box sx={isTable ? FOLDED : undefined}>
          <Box
            ref={area}
            role="figure"
            sx={{ "& .recharts-surface:focus:not(:focus-visible), & g:focus": { outline: "none" } }}
          >
            <CardTitle value={figure.title}>{children}</CardTitle>
          </Box>
        </Box>
      </Box>
      <Hint>{figure.caption}</Hint>
    </Section>
  );
}
