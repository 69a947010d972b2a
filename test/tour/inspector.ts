import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { axeFindings, setTheme, tableFaults, toggleTables } from "../support/accessibility.ts";

export const SMALL = { width: 1280, height: 720 };
const LARGE = { width: 1920, height: 1080 };
const TALLEST = 6000;
const SETTLING_MILLISECONDS = 250;
const LOADING_MILLISECONDS = 60_000;
/** How far the contents of the page reach below the window. */
const OVERFLOW = `[...document.querySelectorAll("main > div")].map((page) => page.scrollHeight - page.clientHeight)[0]`;
const SIDEWAYS = `[...document.querySelectorAll("main, main > div, [aria-label^='Scroll ']")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.ariaLabel ?? "the page")`;

export interface Options {
  /** Where the pictures go. */
  folder: string;
  /** Screens whose names do not match are passed through. */
  only: RegExp;
  /** Leaves out the pictures at the large size. */
  isQuick: boolean;
}

/** Looks at screens, and keeps what is wrong with them. */
export class Inspector {
  readonly faults: string[] = [];
  readonly #page: Page;
  readonly #options: Options;
  screens = 0;

  constructor(page: Page, options: Options) {
    this.#page = page;
    this.#options = options;
  }

  async settle(): Promise<void> {
    const busy = this.#page.locator('[aria-label="Loading"], [aria-busy="true"]');
    await this.#page.waitForTimeout(SETTLING_MILLISECONDS);
    await expect(busy).toHaveCount(0, { timeout: LOADING_MILLISECONDS });
  }

  wants(name: string): boolean {
    return this.#options.only.test(name);
  }

  /** The screen as it stands, and then with the charts in `area` as tables. */
  async inspect(name: string, area?: Locator): Promise<void> {
    if (!this.wants(name)) return;
    await this.settle();
    this.screens++;
    const found = await axeFindings(this.#page);
    const sideways = await this.#page.evaluate<string[]>(SIDEWAYS);
    await this.#shootThemes(name, SMALL);
    if (!this.#options.isQuick) await this.#shootThemes(name, LARGE);
    await this.#shootWhole(name);
    if (area && (await area.locator(".recharts-wrapper, canvas").count()) > 0) {
      await toggleTables(area);
      found.push(...(await tableFaults(area)));
      await this.#shoot(`${name} tables`);
      await toggleTables(area);
    }
    await this.#resize(SMALL);
    this.faults.push(...found.map((fault) => `${name}: ${fault}`));
    console.log([name, ...found, ...sideways.map((box) => `Scrolls sideways: ${box}`)].join("\n  "));
  }

  async #shootThemes(name: string, size: typeof SMALL): Promise<void> {
    await this.#resize(size);
    await this.#shoot(`${name} ${size.width} light`);
    await setTheme(this.#page, "dark");
    await this.settle();
    await this.#shoot(`${name} ${size.width} dark`);
    await setTheme(this.#page, "light");
  }

  async #shootWhole(name: string): Promise<void> {
    await this.#resize(SMALL);
    const below = await this.#page.evaluate<number>(OVERFLOW);
    if (below <= 0 || (await this.#page.locator("[role=dialog], aside").count()) > 0) return;
    await this.#resize({ ...SMALL, height: Math.min(TALLEST, SMALL.height + below) });
    await this.#shoot(`${name} whole`);
  }

  async #resize(size: typeof SMALL): Promise<void> {
    const now = this.#page.viewportSize();
    if (now?.width === size.width && now.height === size.height) return;
    await this.#page.setViewportSize(size);
    await this.settle();
  }

  async #shoot(name: string): Promise<void> {
    const file = `${name.toLowerCase().replace(/\W+/g, "-")}.png`;
    await this.#page.screenshot({ path: join(this.#options.folder, file) });
  }
}
