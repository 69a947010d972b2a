/** Says what is skipped and how to get it. In CI nothing may be skipped. */
export function reportMissing(what: string, howToGetIt: string): void {
  if (process.env.CI) throw new Error(`CI cannot run ${what}. ${howToGetIt}`);
  console.warn(`\nSKIPPED: ${what}. ${howToGetIt}\n`);
}
