import DownloadIcon from "@mui/icons-material/Download";
import { Box, Button, Menu, MenuItem, Typography } from "@mui/material";
import { useRef, useState, type ReactNode } from "react";
import type { Cell } from "../../engine/api/shared.ts";
import { csvBlob, saveFile, slug } from "../api/files.ts";
import { Hint, Row, Section, Swatch } from "../widgets/layout.tsx";
import { figureSvg, toPng, type Figure } from "./figure.ts";

interface Props extends Figure {
  /** The numbers behind the chart, as its CSV has them. */
  rows: Record<string, Cell>[];
  controls?: ReactNode;
  children: ReactNode;
}

/** The frame of every chart: title, legend, caption and export. */
export function ChartCard({ rows, controls, children, ...figure }: Props) {
  const area = useRef<HTMLDivElement>(null);
  const [menuAnchor, setMenuAnchor] = useState<HTMLElement | null>(null);
  const formats = {
    svg: (plots: HTMLElement) => figureSvg(figure, plots),
    png: (plots: HTMLElement) => toPng(figureSvg(figure, plots)),
    csv: () => csvBlob(rows),
  };
  const actions = (
    <>
      {controls}
      <Button
        size="small"
        startIcon={<DownloadIcon />}
        aria-haspopup="menu"
        onClick={({ currentTarget }) => setMenuAnchor(currentTarget)}
      >
        Export
      </Button>
    </>
  );
  return (
    <Section title={figure.title} actions={actions}>
      <Menu anchorEl={menuAnchor} open={menuAnchor !== null} onClose={() => setMenuAnchor(null)}>
        {Object.entries(formats).map(([extension, make]) => (
          <MenuItem
            key={extension}
            onClick={() => {
              setMenuAnchor(null);
              void saveFile(`${slug(figure.title)}.${extension}`, make(area.current!));
            }}
          >
            {extension.toUpperCase()}
          </MenuItem>
        ))}
      </Menu>
      {figure.legend.length > 0 && (
        <Box sx={{ display: "flex", flexWrap: "wrap", columnGap: 2, rowGap: 0.5 }}>
          {figure.legend.map(({ label, ...swatch }, index) => (
            <Row key={index}>
              <Swatch {...swatch} />
              <Typography variant="body2">{label}</Typography>
            </Row>
          ))}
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
