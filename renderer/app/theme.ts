import { createTheme, useMediaQuery } from "@mui/material";

export const FONT = '"Inter Variable", Inter, "Helvetica Neue", Arial, sans-serif';

export { armColour } from "../../engine/api/shared.ts";

export const useIsDark = () => useMediaQuery("(prefers-color-scheme: dark)", { noSsr: true });

const RING = "2px solid var(--mui-palette-primary-main)";
/** A canvas fills a box that clips its own ring, so the box shows it. */
export const RING_AROUND_CANVAS = { "&:has(canvas:focus-visible)": { outline: RING, outlineOffset: 1 } };

export const theme = createTheme({
  cssVariables: true,
  focusVisible: true,
  motion: { reducedMotion: "system" },
  colorSchemes: {
    light: {
      palette: {
        primary: { main: "#1f5673" },
        // MUI's own are too pale to read as text.
        info: { main: "#0169a5" },
        warning: { main: "#a84a00" },
        error: { main: "#c62828" },
        action: { active: "#000000a3" },
        text: { secondary: "#000000a3" },
        background: { default: "#f5f6f8", paper: "#ffffff" },
      },
    },
    dark: {
      palette: {
        primary: { main: "#8fc3de" },
        error: { main: "#f2867e" },
        Alert: {
          successFilledBg: "#2e7d32",
          successFilledColor: "#ffffff",
          errorFilledBg: "#c62828",
          errorFilledColor: "#ffffff",
        },
        background: { default: "#12161b", paper: "#1a2027" },
      },
    },
  },
  shape: { borderRadius: 8 },
  typography: {
    fontFamily: FONT,
    fontSize: 13,
    h1: { fontSize: "1.5rem", fontWeight: 650 },
    h2: { fontSize: "1.05rem", fontWeight: 600 },
    h3: { fontSize: "0.9rem", fontWeight: 600 },
    button: { textTransform: "none", fontWeight: 600 },
  },
  components: {
    MuiCssBaseline: {
      styleOverrides: {
        ":focus-visible": { outline: RING },
        '[tabindex="-1"]:is(h1, h2, main, section)': { outline: "none" },
      },
    },
    MuiButton: {
      defaultProps: { disableElevation: true },
      styleOverrides: { root: { whiteSpace: "nowrap", flexShrink: 0 } },
    },
    MuiCard: { defaultProps: { variant: "outlined" } },
    // In the dark MUI would lighten a dialog, and with it lower the contrast of what it holds.
    MuiDialog: {
      styleOverrides: { paper: { backgroundImage: "none", border: "1px solid var(--mui-palette-divider)" } },
    },
    MuiChip: { defaultProps: { size: "small" } },
    MuiTextField: { defaultProps: { size: "small" } },
    MuiToggleButton: { styleOverrides: { root: { paddingInline: 14 } } },
    MuiTab: { styleOverrides: { root: { minWidth: 56, paddingInline: 12 } } },
    MuiTable: { defaultProps: { size: "small" } },
    MuiTableCell: {
      styleOverrides: {
        // As beside the agent's panel.
        root: { "@container (max-width: 800px)": { paddingInline: 6 } },
        alignRight: { fontVariantNumeric: "tabular-nums" },
        head: { fontWeight: 600 },
      },
    },
    MuiFormHelperText: { styleOverrides: { root: { marginLeft: 2, marginRight: 0, lineHeight: 1.45 } } },
    MuiAlert: { styleOverrides: { message: { overflowWrap: "anywhere" } } },
  },
});
