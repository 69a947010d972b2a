import { scaleLinear, type ScaleLinear } from "d3-scale";
import type { Label, Mark } from "./blocks.ts";
import type { Estimate } from "./numbers.ts";

export const PAGE_WIDTH = 680;
export const INK = "#16191d";
export const GREY = "#7d8590";
const GRID = "#e6e8eb";
/** Text cannot be measured without a browser, so it is cut by this width of a letter. */
const LETTER_WIDTH = 6;
const TICKS = 5;

export type Scale = ScaleLinear<number, number>;
export type Point = [x: number, y: number];

const rounded = (value: number) => Number(value.toFixed(1));

const pathThrough = (points: Point[]) => `M${points.map((point) => point.map(rounded).join(" ")).join("L")}`;

export function stroke(look: Mark["look"], colour: string, ...points: Point[]): Mark {
  return { look, colour, path: pathThrough(points) };
}

export function square([x, y]: Point, colour: string, half = 3.5): Mark {
  return box([x - half, y - half], [x + half, y + half], colour);
}

export function box([left, top]: Point, [right, bottom]: Point, colour: string): Mark {
  return stroke("solid", colour, [left, top], [right, top], [right, bottom], [left, bottom]);
}

export function label([x, y]: Point, text: string, look: Label["look"], width = PAGE_WIDTH): Label {
  const most = Math.floor(width / LETTER_WIDTH);
  const shown = text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
  return { x: rounded(x), y: rounded(y), text: shown, look };
}

/** A round scale that holds every estimate and interval, and the other values given. */
export function scaleOver(estimates: Estimate[], range: [number, number], ...others: number[]): Scale {
  const values = [...others, ...estimates.flatMap(({ estimate, low, high }) => [estimate, low, high])].filter(
    (value) => value !== null,
  );
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const isFlat = most - least <= Number.EPSILON * 1e3 * Math.max(1, Math.abs(most));
  return scaleLinear(isFlat ? [least - 1, most + 1] : [least, most], range).nice(TICKS);
}

export function ticksOf(scale: Scale): { at: number; text: string }[] {
  return scale.ticks(TICKS).map((tick) => ({ at: scale(tick), text: scale.tickFormat(TICKS)(tick) }));
}

export const gridLine = (from: Point, to: Point) => stroke("grid", GRID, from, to);

/** An axis along the bottom, with its title. It takes `AXIS_HEIGHT` below `y`. */
export function bottomAxis(x: Scale, y: number, title: string): { marks: Mark[]; labels: Label[] } {
  const [left, right] = x.range() as Point;
  const ticks = ticksOf(x);
  return {
    marks: [
      stroke("axis", INK, [left, y], [right, y]),
      ...ticks.map(({ at }) => stroke("axis", INK, [at, y], [at, y + 4])),
    ],
    labels: [
      ...ticks.map(({ at, text }) => label([at, y + 12], text, "middle faint")),
      label([(left + right) / 2, y + 27], title, "middle faint"),
    ],
  };
}
export const AXIS_HEIGHT = 38;
