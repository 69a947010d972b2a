import type { MenuItemConstructorOptions } from "electron";
import type { Command, Shortcut } from "./bridge.ts";
import type { Theme } from "./preferences.ts";

type Item = MenuItemConstructorOptions;

export interface MenuState {
  platform: NodeJS.Platform;
  isPackaged: boolean;
  theme: Theme;
  commands: Command[];
  recent: { id: string; title: string }[];
}

export interface MenuActions {
  command(command: Command): void;
  go(path: string): void;
  open(): void;
  clearRecent(): void;
  showWorkspace(): void;
  setTheme(theme: Theme): void;
  showShortcuts(): void;
  saveLog(): void;
}

const LONGEST_TITLE = 60;
const SEPARATOR: Item = { type: "separator" };
const THEMES: Record<Theme, string> = { system: "As the system", light: "Light", dark: "Dark" };
const MAC_KEYS: Record<string, string> = { Ctrl: "⌃", Alt: "⌥", Shift: "⇧", CmdOrCtrl: "⌘" };

const when = (condition: boolean, ...items: Item[]) => (condition ? items : []);

/** A single ampersand would mark the next letter as the item's key. */
function labelOf(title: string): string {
  const line = title.replaceAll(/\s+/g, " ").trim() || "Untitled study";
  return (line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE)}…` : line).replaceAll("&", "&&");
}

/** Every shortcut is spelt out, also those that a role would bring, so that the list of them is whole. */
export function menuTemplate(state: MenuState, actions: MenuActions): Item[] {
  const isMac = state.platform === "darwin";
  const role = (name: Item["role"], label: string, accelerator: string): Item => ({
    role: name,
    label,
    accelerator,
  });
  const command = (name: Command, label: string, accelerator?: string): Item => ({
    label,
    accelerator,
    enabled: state.commands.includes(name),
    click: () => actions.command(name),
  });
  const page = (path: string, label: string, accelerator?: string): Item => ({
    label,
    accelerator,
    click: () => actions.go(path),
  });
  const about = page("/about", "About Populace");
  const quit = role("quit", isMac ? "Quit Populace" : "Quit", "CmdOrCtrl+Q");

  const application: Item[] = [
    about,
    SEPARATOR,
    { role: "services" },
    SEPARATOR,
    role("hide", "Hide Populace", "CmdOrCtrl+H"),
    role("hideOthers", "Hide others", "Alt+CmdOrCtrl+H"),
    { role: "unhide" },
    SEPARATOR,
    quit,
  ];
  const file: Item[] = [
    command("new-study", "New study", "CmdOrCtrl+N"),
    { label: "Open…", accelerator: "CmdOrCtrl+O", click: () => actions.open() },
    {
      label: "Recent studies",
      submenu: [
        ...state.recent.map(({ id, title }, index) =>
          page(`/studies/${id}`, labelOf(title), index === 0 ? "Shift+CmdOrCtrl+O" : undefined),
        ),
        ...when(state.recent.length > 0, SEPARATOR),
        { label: "Clear the list", enabled: state.recent.length > 0, click: () => actions.clearRecent() },
      ],
    },
    SEPARATOR,
    command("save-study-file", "Save as a file…", "CmdOrCtrl+S"),
    {
      label: "Export",
      submenu: [
        command("export-csv", "CSV files…", "CmdOrCtrl+E"),
        command("export-parquet", "Parquet files…"),
        command("export-html", "Report as HTML…"),
        command("export-pdf", "Report as PDF…"),
        command("export-bundle", "Replication bundle…", "Shift+CmdOrCtrl+E"),
      ],
    },
    SEPARATOR,
    { label: "Show the workspace's folder", click: () => actions.showWorkspace() },
    SEPARATOR,
    isMac ? role("close", "Close window", "CmdOrCtrl+W") : quit,
  ];
  const edit: Item[] = [
    role("undo", "Undo", "CmdOrCtrl+Z"),
    role("redo", "Redo", state.platform === "win32" ? "CmdOrCtrl+Y" : "Shift+CmdOrCtrl+Z"),
    SEPARATOR,
    role("cut", "Cut", "CmdOrCtrl+X"),
    role("copy", "Copy", "CmdOrCtrl+C"),
    role("paste", "Paste", "CmdOrCtrl+V"),
    role("selectAll", "Select all", "CmdOrCtrl+A"),
  ];
  const view: Item[] = [
    page("/", "Studies", "CmdOrCtrl+1"),
    command("show-draft", "Draft", "CmdOrCtrl+2"),
    page("/data", "Data", "CmdOrCtrl+3"),
    page("/models", "Models", "CmdOrCtrl+4"),
    page("/connections", "Connections", "CmdOrCtrl+5"),
    page("/storage", "Storage", "CmdOrCtrl+6"),
    SEPARATOR,
    {
      label: "Theme",
      submenu: Object.entries(THEMES).map(([theme, label]) => ({
        label,
        type: "radio",
        checked: theme === state.theme,
        click: () => actions.setTheme(theme as Theme),
      })),
    },
    SEPARATOR,
    role("zoomIn", "Zoom in", "CmdOrCtrl+="),
    // Keyboards differ in which of the two signs needs Shift.
    { ...role("zoomIn", "Zoom in", "CmdOrCtrl+Plus"), visible: false },
    role("zoomOut", "Zoom out", "CmdOrCtrl+-"),
    role("resetZoom", "Actual size", "CmdOrCtrl+0"),
    SEPARATOR,
    role("togglefullscreen", "Full screen", isMac ? "Ctrl+CmdOrCtrl+F" : "F11"),
  ];
  const study: Item[] = [
    command("run", "Run the draft", "CmdOrCtrl+Enter"),
    command("pause", "Pause", "CmdOrCtrl+P"),
    command("resume", "Resume", "CmdOrCtrl+R"),
  ];
  const window: Item[] = [
    role("minimize", "Minimise", "CmdOrCtrl+M"),
    ...when(isMac, { role: "zoom" }, SEPARATOR, { role: "front" }),
    ...when(!isMac, role("close", "Close window", "CmdOrCtrl+W")),
  ];
  const help: Item[] = [
    { label: "Keyboard shortcuts", accelerator: "CmdOrCtrl+/", click: () => actions.showShortcuts() },
    { label: "Save a log…", click: () => actions.saveLog() },
    SEPARATOR,
    // The role would bring a shortcut of its own, which is Resume's.
    role("reload", "Reload the window", "Shift+CmdOrCtrl+F5"),
    ...when(!state.isPackaged, role("toggleDevTools", "Developer tools", "F12")),
    SEPARATOR,
    about,
  ];
  return [
    ...when(isMac, { label: "Populace", submenu: application }),
    { label: "&File", submenu: file },
    { label: "&Edit", submenu: edit },
    { label: "&View", submenu: view },
    { label: "&Study", submenu: study },
    { label: "&Window", submenu: window, ...(isMac && { role: "window" }) },
    { label: "&Help", submenu: help, role: "help" },
  ];
}

function keysOf(accelerator: string, platform: NodeJS.Platform): string {
  const keys = accelerator.split("+");
  if (platform === "darwin") return keys.map((key) => MAC_KEYS[key] ?? key).join("");
  return (keys.includes("CmdOrCtrl") ? ["Ctrl", ...keys.filter((key) => key !== "CmdOrCtrl")] : keys).join(
    "+",
  );
}

export function shortcutsIn(template: Item[], platform: NodeJS.Platform): Shortcut[] {
  const within = ({ label = "", accelerator, submenu, visible }: Item): Omit<Shortcut, "menu">[] => {
    if (Array.isArray(submenu))
      return submenu.flatMap(within).map((inner) => ({ ...inner, label: `${label} › ${inner.label}` }));
    if (accelerator === undefined || visible === false) return [];
    return [{ label: label.replace("…", "").replaceAll("&&", "&"), keys: keysOf(accelerator, platform) }];
  };
  return template.flatMap(({ label, submenu }) =>
    (submenu as Item[]).flatMap(within).map((shortcut) => ({ ...shortcut, menu: label!.replace("&", "") })),
  );
}
