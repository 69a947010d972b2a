import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";

const MOST_TABS = 80;

/** One line to an element. Only in its legacy mode does axe need no second page, which Electron cannot open. */
async function findings(page: Page, rules?: string[]): Promise<string[]> {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await (rules ? axe.withRules(rules) : axe).analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Colours fade from one theme to the next, and axe would judge them half-way. */
export async function setTheme(page: Page, colorScheme: "light" | "dark"): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await page.evaluate(`new Promise(requestAnimationFrame).then(() => {
    for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
  })`);
}

/** The serious and critical findings in both themes. Only contrast differs between them. */
export async function axeFindings(page: Page): Promise<string[]> {
  await setTheme(page, "dark");
  const inDark = await findings(page, ["color-contrast", "link-in-text-block"]);
  await setTheme(page, "light");
  return [...(await findings(page)), ...inDark.map((finding) => `In the dark, ${finding}`)];
}

/** Turns every chart in `area` to its table, or back. */
export async function toggleTables(area: Locator): Promise<void> {
  for (const toggle of await area.getByRole("button", { name: "Table", exact: true }).all())
    await toggle.dispatchEvent("click");
}

/** With the tables on: charts that are still in sight, and tables that lack rows, headings or values. */
export async function tableFaults(area: Locator): Promise<string[]> {
  const faults: string[] = [];
  const pictures = await area.locator(".recharts-wrapper, canvas").filter({ visible: true }).count();
  if (pictures > 0) faults.push(`${pictures} pictures have no table`);
  for (const card of await area.locator("section:has([role=figure])").all()) {
    const title = await card.getAttribute("aria-label");
    const [headings, cells] = [
      await card.locator("th").allTextContents(),
      await card.locator("td").allTextContents(),
    ];
    if (headings.length < 2 || headings.includes("")) faults.push(`“${title}” lacks headings`);
    if (!cells.some((cell) => /\d/.test(cell))) faults.push(`“${title}” has no numbers`);
    if ([...headings, ...cells].some((text) => /NaN|undefined|null/.test(text)))
      faults.push(`“${title}” has a broken cell`);
  }
  return faults;
}

/** Presses Tab until the focus is on the target, and expects it to show there. */
export async function tabTo(target: Locator, key = "Tab"): Promise<void> {
  await target.waitFor();
  const focused = target.and(target.page().locator(":focus"));
  for (let presses = 0; presses < MOST_TABS && (await focused.count()) === 0; presses++)
    await target.page().keyboard.press(key);
  await expect(target).toBeFocused();
  await expect(target).toHaveCSS("outline-style", "solid");
}
