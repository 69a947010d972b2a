import { writeFile } from "node:fs/promises";
import { app, Menu, nativeTheme, shell } from "electron";
import { z } from "zod";
import { messageOf } from "../engine/errors.ts";
import { COMMANDS } from "./bridge.ts";
import { askWhatToOpen, askWhereToSave } from "./dialogs.ts";
import { wholeLog } from "./log.ts";
import { menuTemplate, shortcutsIn, type MenuActions, type MenuState } from "./menu-template.ts";
import { openFiles } from "./opening.ts";
import { hear } from "./page-calls.ts";
import type { Preferences } from "./preferences.ts";
import type { Supervisor } from "./supervisor.ts";
import type { MainWindow } from "./window.ts";

const LONGEST_ID = 200;
const pageView = z.object({
  study: z.string().max(LONGEST_ID).nullable(),
  commands: z.array(z.enum(COMMANDS)),
});

async function saveLog(window: MainWindow): Promise<void> {
  const file = await askWhereToSave(window.show(), "populace-log.txt");
  if (file === null) return;
  try {
    await writeFile(file, await wholeLog());
    window.tell({ type: "notice", severity: "success", text: `Saved ${file}` });
  } catch (error) {
    window.tell({ type: "notice", severity: "error", text: `The log was not saved: ${messageOf(error)}` });
  }
}

/** Sets the menus, and keeps them in step with the page and the workspace. */
export function offerMenus(window: MainWindow, engine: Supervisor, preferences: Preferences): void {
  const { platform } = process;
  let state: MenuState = {
    platform,
    isPackaged: app.isPackaged,
    theme: preferences.values.theme,
    commands: [],
    recent: [],
  };

  const actions: MenuActions = {
    command(command) {
      window.show();
      window.tell({ type: "command", command });
    },
    go: (path) => window.go(path),
    open: () => void askWhatToOpen(window.show()).then((paths) => openFiles(paths, window, engine.api)),
    clearRecent() {
      preferences.change({ recent: [] });
      update({ recent: [] });
    },
    showWorkspace: () => shell.showItemInFolder(engine.workspace),
    setTheme(theme) {
      nativeTheme.themeSource = theme;
      preferences.change({ theme });
      update({ theme });
    },
    showShortcuts() {
      window.show();
      window.tell({ type: "shortcuts", shortcuts: shortcutsIn(menuTemplate(state, actions), platform) });
    },
    saveLog: () => void saveLog(window),
  };

  const build = () => Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(state, actions)));

  /** Building the menus closes one that is open, so it is done only for a change. */
  function update(changes: Partial<MenuState>): void {
    const before = JSON.stringify(state);
    state = { ...state, ...changes };
    if (JSON.stringify(state) !== before) build();
  }

  hear("show", (input) => {
    const { study, commands } = pageView.parse(input);
    if (study !== null) preferences.noteSeen(study);
    update({ commands });
    // Studies are renamed and deleted. While the engine cannot say, the list stays as it is.
    engine.titlesOf(preferences.values.recent).then(
      (recent) => update({ recent }),
      () => undefined,
    );
  });
  hear("save-log", () => actions.saveLog());
  hear("show-workspace", () => actions.showWorkspace());
  window.on("emptied", () => update({ commands: ["new-study"] }));
  build();
}
