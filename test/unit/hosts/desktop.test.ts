import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { MenuItemConstructorOptions } from "electron";
import { describe, expect, test, vi } from "vitest";
import { filesAmong } from "../../../electron/arguments.ts";
import { COMMANDS } from "../../../electron/bridge.ts";
import {
  menuTemplate,
  shortcutsIn,
  type MenuActions,
  type MenuState,
} from "../../../electron/menu-template.ts";
import { placeWindow } from "../../../electron/placement.ts";
import { Preferences } from "../../../electron/preferences.ts";
import { Recovery } from "../../../electron/recovery.ts";
import { redact, secretsIn } from "../../../electron/redaction.ts";
import { kindOf } from "../../../renderer/app/file-kinds.ts";
import { newFile, newFolder, ROOT } from "../../support/files.ts";

const MINUTE = 60_000;

describe("after a death of the engine", () => {
  const study = (id: string, isQueued = false) => ({ id, title: id, share: 0, isQueued });
  const abandonedAt = (minutes: number[], atWork: ReturnType<typeof study>[]) => {
    const recovery = new Recovery();
    return minutes.map((minute) =>
      recovery.after({ startedAt: 0, diedAt: minute * MINUTE, atWork }).abandoned.map(({ id }) => id),
    );
  };

  test("the waits double until it is given up, and begin again when the user retries", () => {
    const recovery = new Recovery();
    const waits = Array.from(
      { length: 7 },
      () => recovery.after({ startedAt: 0, diedAt: 100, atWork: [] }).waitMilliseconds,
    );
    expect(waits).toEqual([500, 1000, 2000, 4000, 8000, null, 500]);
  });

  test("an engine that lasted is restarted at once", () => {
    const recovery = new Recovery();
    recovery.after({ startedAt: 0, diedAt: 100, atWork: [] });
    expect(recovery.after({ startedAt: 0, diedAt: MINUTE, atWork: [] }).waitMilliseconds).toBe(500);
  });

  test("the third death in half an hour abandons the study at work, and not one that waits", () => {
    expect(abandonedAt([1, 2, 3], [study("a"), study("b", true)])).toEqual([[], [], ["a"]]);
    expect(abandonedAt([1, 2, 3], [study("b", true)])).toEqual([[], [], ["b"]]);
    expect(abandonedAt([1, 20, 40, 60], [study("a")]).flat()).toEqual([]);
  });
});

describe("the window", () => {
  const laptop = { x: 0, y: 25, width: 1280, height: 695 };
  const monitor = { x: 1280, y: 0, width: 1920, height: 1080 };
  const onMonitor = { x: 1500, y: 100, width: 1100, height: 800 };

  test("comes back where it was, or on a display that is still there", () => {
    expect(placeWindow(onMonitor, [laptop, monitor])).toEqual(onMonitor);
    expect(placeWindow(onMonitor, [laptop])).toEqual({ x: 90, y: 25, width: 1100, height: 695 });
    expect(placeWindow({ ...onMonitor, x: 3100, y: -50 }, [laptop, monitor])).toEqual({
      ...onMonitor,
      x: 2100,
      y: 0,
    });
    expect(placeWindow(undefined, [laptop, monitor])).toEqual(laptop);
  });

  test("is remembered with the last ten studies", () => {
    const path = join(newFolder(), "window.json");
    const preferences = new Preferences(path, vi.fn());
    preferences.change({ bounds: onMonitor, isMaximized: true, theme: "dark" });
    for (const study of "abcdefghijkc") preferences.noteSeen(study);
    const { recent, ...rest } = new Preferences(path, vi.fn()).values;
    expect(rest).toEqual({ version: 1, bounds: onMonitor, isMaximized: true, theme: "dark" });
    expect(recent.join("")).toBe("ckjihgfedb");
  });

  test.each(['{"version": 1, "the', '{"version": 2, "theme": "dark"}', '{"version": 1, "bounds": {"x": 0}}'])(
    "ignores the file %s",
    (content) => {
      const { values } = new Preferences(newFile("window.json", content), vi.fn());
      expect(values).toEqual({ version: 1, isMaximized: false, theme: "system", recent: [] });
    },
  );

  test("keeps its theme when the file cannot be written", () => {
    const onUnsaved = vi.fn();
    const preferences = new Preferences(join(newFolder(), "missing", "window.json"), onUnsaved);
    preferences.change({ theme: "light" });
    expect(onUnsaved).toHaveBeenCalledOnce();
    expect(preferences.values.theme).toBe("light");
  });
});

describe("the menus", () => {
  const command = vi.fn();
  const menusOn = (platform: NodeJS.Platform, state?: Partial<MenuState>) =>
    menuTemplate(
      {
        platform,
        isPackaged: true,
        theme: "system",
        commands: [],
        recent: [{ id: "a", title: "Q&A" }],
        ...state,
      },
      new Proxy({} as MenuActions, { get: (_, name) => (name === "command" ? command : vi.fn()) }),
    );
  const flat = (items: MenuItemConstructorOptions[]): MenuItemConstructorOptions[] =>
    items.flatMap((item) => [item, ...(Array.isArray(item.submenu) ? flat(item.submenu) : [])]);

  test.each(["linux", "win32", "darwin"] as const)("on %s give no two items one shortcut", (platform) => {
    const keys = shortcutsIn(menusOn(platform, { isPackaged: false }), platform).map((item) => item.keys);
    expect(new Set(keys).size).toBe(keys.length);
  });

  test("follow macOS's ways there", () => {
    const shortcuts = shortcutsIn(menusOn("darwin"), "darwin");
    expect(shortcuts).toContainEqual({ menu: "Populace", label: "Quit Populace", keys: "⌘Q" });
    expect(shortcuts).toContainEqual({ menu: "File", label: "Recent studies › Q&A", keys: "⇧⌘O" });
  });

  test("have an item for each command, which is off until the page offers it", () => {
    for (const item of flat(menusOn("linux"))) if (item.enabled === false) (item.click as () => void)();
    expect(new Set(command.mock.calls.flat())).toEqual(new Set(COMMANDS));
    expect(
      flat(menusOn("linux", { commands: [...COMMANDS] })).filter((item) => item.enabled === false),
    ).toEqual([]);
  });

  test("have no developer tools in a package", () => {
    const hasTools = (isPackaged: boolean) =>
      flat(menusOn("linux", { isPackaged })).some(({ role }) => role === "toggleDevTools");
    expect([hasTools(false), hasTools(true)]).toEqual([true, false]);
  });

  test("are in the manual with every shortcut", () => {
    const manual = readFileSync(join(ROOT, "docs/desktop.md"), "utf8");
    for (const { keys } of shortcutsIn(menusOn("linux"), "linux")) expect(manual).toContain(`\`${keys}\``);
  });
});

describe("the log", () => {
  test.each([
    ["at open (file:///home/ann%20lee/app.js:1:2)", "at open (~/app.js:1:2)"],
    ["ENOENT: open '/home/ann lee/a.gguf'", "ENOENT: open '~/a.gguf'"],
    ["redis://ann:p@ss@lab:6379 failed", "redis://[hidden]@lab:6379 failed"],
    ["GET http://lab/v1?auth=abc 401", "GET http://lab/v1?[hidden] 401"],
    ["sent Bearer abc.def", "sent Bearer [hidden]"],
    ["{ apiKey: 'a b', port: 1 }", "{ apiKey: [hidden], port: 1 }"],
    ["wrong: sk-abcdefgh123 and known-one", "wrong: [hidden] and [hidden]"],
    ["Unexpected token 'Y', \"You are Ann\"... is not JSON", "Unexpected token 'Y', [text]... is not JSON"],
    ["{ prompt: 'You\\'re Ann.\nYou vote' }", "{ prompt: [text] }"],
    ["It replied “我是安” and can't go on", "It replied [text] and can't go on"],
    ['cut off: "You are Ann, a', "cut off: [text]"],
  ])("has %s as %s", (entry, logged) => {
    expect(redact(entry, "/home/ann lee", secretsIn({ MY_API_KEY: "known-one", LANG: "port" }))).toBe(logged);
  });

  test("hides a home folder on Windows, and bounds an entry", () => {
    expect(redact("C:\\Users\\ann\\a C:/Users/ann/b", "C:\\Users\\ann", [])).toBe("~\\a ~/b");
    expect(redact("x".repeat(1e6), "/home/ann", [])).toHaveLength(400);
    expect(redact("x\n".repeat(1e3), "/home/ann", []).split("\n")).toHaveLength(40);
  });
});

describe("files", () => {
  test("are found among the arguments", () => {
    const given = [".", "--no-sandbox", "a.populace", "file:///data/my%20b.zip"];
    expect(filesAmong(given, "/app", "/app")).toEqual(["/app/a.populace", "/data/my b.zip"]);
  });

  test.each([
    ["a.POPULACE", "", "study"],
    ["a.json", '{"systems": {}, "pages": []}', "study"],
    ["a.json", '{"title": ', "study"],
    ["a.json", '{"pages": []}', "questionnaire"],
    ["a.json", ' [{"age": 1}]', "population"],
    ["a.json", '{"type": "FeatureCollection"}', "zones"],
    ["a.populace-bundle", "", "bundle"],
    ["a.zip", "manifest.json", "bundle"],
    ["a.zip", "stop_times.txt", "gtfs"],
    ["a.csv", '"Source","Target"\r\n1,2', "network"],
    ["a.csv", "age,source\ntarget", "population"],
    ["a.xml", "<?xml?><osm>", "map"],
    ["a.xml", "<graphml>", "network"],
    ["a.osm.gz", "", "map"],
    ["a.gguf", "", "model"],
    ["a.tar.gz", "", null],
    ["populace", "", null],
  ])("%s with %j is taken as %s", async (name, content, kind) => {
    expect(await kindOf(new File([content], name))).toBe(kind);
  });
});
