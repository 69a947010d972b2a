export const PICKING_RADIUS = 6;

const STYLE = {
  background: "var(--mui-palette-background-paper)",
  color: "var(--mui-palette-text-primary)",
  border: "1px solid var(--mui-palette-divider)",
  borderRadius: "6px",
  padding: "4px 8px",
  fontSize: "12px",
  whiteSpace: "pre",
  zIndex: "3",
};

/** Plain text as a tooltip of deck.gl. */
export const tooltipOf = (text: string | undefined) => (text ? { text, style: STYLE } : null);
