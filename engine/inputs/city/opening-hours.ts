import { MINUTES_PER_DAY, MINUTES_PER_WEEK } from "../../geo/opening-hours.ts";
import type { OpeningHours } from "../../kernel/city-map.ts";

const DAYS = ["mo", "tu", "we", "th", "fr", "sa", "su"];
const DAY_RANGE = `(?:${DAYS.join("|")}|ph)(?:-(?:${DAYS.join("|")}))?`;
const SPAN = String.raw`\d{1,2}:\d\d-\d{1,2}:\d\d`;
const RULE = new RegExp(`^(${DAY_RANGE}(?:,${DAY_RANGE})*)?:?(${SPAN}(?:,${SPAN})*|off|closed|24/7)?$`);
/** A comma between a time and a day starts a rule that adds to the earlier ones. */
const ADDITION = /(?<=\d|off),(?=[a-z])/;
const LONGEST_TEXT = 255;

/** Public holidays are left out, since the calendar gives them Sunday's hours. */
function daysIn(selector: string): number[] {
  const ranges = selector.split(",").filter((range) => !range.startsWith("ph"));
  return ranges.flatMap((range) => {
    const [first, last = first] = range.split("-").map((day) => DAYS.indexOf(day)) as [number, number?];
    const length = ((last - first + DAYS.length) % DAYS.length) + 1;
    return Array.from({ length }, (_, offset) => (first + offset) % DAYS.length);
  });
}

function spansIn(times: string): OpeningHours {
  if (times === "off" || times === "closed") return [];
  if (times === "24/7") return [[0, MINUTES_PER_DAY]];
  return times.split(",").map((span) => {
    const [opens, closes] = span.split("-").map((clock) => {
      const [hour, minute] = clock.split(":").map(Number);
      return 60 * hour! + minute!;
    }) as [number, number];
    return [opens, closes > opens ? closes : closes + MINUTES_PER_DAY];
  });
}

function inWeek(byDay: OpeningHours[]): OpeningHours {
  const isOpen = new Uint8Array(MINUTES_PER_WEEK + 1);
  for (const [day, spans] of byDay.entries()) {
    for (const [opens, closes] of spans) {
      for (let minute = opens; minute < closes; minute++)
        isOpen[(day * MINUTES_PER_DAY + minute) % MINUTES_PER_WEEK] = 1;
    }
  }
  const week: OpeningHours = [];
  for (let opens = isOpen.indexOf(1); opens >= 0; opens = isOpen.indexOf(1, week.at(-1)![1])) {
    week.push([opens, isOpen.indexOf(0, opens)]);
  }
  return week;
}

/** Reads the weekly part of OpenStreetMap's `opening_hours`. Gives nothing for months, sunsets or free text. */
export function parseOpeningHours(text: string): OpeningHours | undefined {
  const rules = text.toLowerCase().replaceAll(/\s/g, "").split(";").filter(Boolean);
  if (rules.length === 0 || text.length > LONGEST_TEXT) return undefined;
  const byDay = DAYS.map((): OpeningHours => []);
  for (const rule of rules) {
    for (const [index, part] of rule.split(ADDITION).entries()) {
      const match = RULE.exec(part);
      if (match === null) return undefined;
      const [, selector = "mo-su", times = "24/7"] = match;
      const spans = spansIn(times);
      const adds = index > 0 && spans.length > 0;
      for (const day of daysIn(selector)) byDay[day] = adds ? [...byDay[day]!, ...spans] : spans;
    }
  }
  return inWeek(byDay);
}
