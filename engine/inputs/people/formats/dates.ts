/** As ISO 8601, with no time of day at midnight. */
export function dateText(milliseconds: number): string {
  return (new Date(milliseconds).toJSON() ?? "").replace(/(T00:00:00)?\.000Z$/, "");
}
