import type { Rectangle } from "electron";

const USUAL_SIZE = { width: 1360, height: 900 };

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

function overlap(a: Rectangle, b: Rectangle): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

/** Puts the window wholly on the display that held most of it, or else in the middle of the first. */
export function placeWindow(remembered: Rectangle | undefined, workAreas: Rectangle[]): Rectangle {
  const held = (area: Rectangle) => (remembered ? overlap(remembered, area) : 0);
  const area = workAreas.toSorted((a, b) => held(b) - held(a))[0]!;
  const width = Math.min((remembered ?? USUAL_SIZE).width, area.width);
  const height = Math.min((remembered ?? USUAL_SIZE).height, area.height);
  const spare = { x: area.width - width, y: area.height - height };
  const along = (axis: "x" | "y") =>
    remembered && held(area) > 0
      ? clamp(remembered[axis], area[axis], area[axis] + spare[axis])
      : area[axis] + Math.round(spare[axis] / 2);
  return { x: along("x"), y: along("y"), width, height };
}
