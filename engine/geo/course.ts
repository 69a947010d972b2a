import type { Point, Streets } from "../kernel/city-map.ts";
import { between, distance } from "./geometry.ts";
import { shapeOf } from "./streets.ts";

/** One unbroken movement: straight from a door to the street, along links, and straight to another door. */
export interface Movement {
  start: number;
  from: Point;
  to: Point;
  links: number[];
  /** One number, for an even pace. Or the time to the first link, on each link, and from the last. */
  seconds: number[];
}

/** A line, with the time at which each of its points is passed. */
export interface Course {
  points: Point[];
  times: number[];
}

export function endOf({ start, seconds }: Movement): number {
  return seconds.reduce((time, part) => time + part, start);
}

export function courseOf(streets: Streets, { start, from, to, links, seconds }: Movement): Course {
  const parts = [...links.map((link) => shapeOf(streets, link)), [to]];
  parts.unshift([links.length > 0 ? parts[0]![0]! : from]);
  const course: Course = { points: [from], times: [start] };
  for (const [index, part] of (seconds.length === 1 ? [parts.flat()] : parts).entries()) {
    const began = course.times.at(-1)!;
    const steps = part.map((point, at) => distance(part[at - 1] ?? course.points.at(-1)!, point));
    const metres = steps.reduce((sum, step) => sum + step, 0);
    let covered = 0;
    for (const [at, point] of part.entries()) {
      covered += steps[at]!;
      if (steps[at] === 0 && metres > 0) continue;
      course.points.push(point);
      course.times.push(began + seconds[index]! * (metres > 0 ? covered / metres : 1));
    }
  }
  return course;
}

/** Before the course begins this is its first point, and after it ends its last. */
export function positionOn({ points, times }: Course, time: number): Point {
  const next = times.findIndex((passed) => passed > time);
  if (next <= 0) return points.at(next)!;
  const share = (time - times[next - 1]!) / (times[next]! - times[next - 1]!);
  return between(points[next - 1]!, points[next]!, share);
}

/** The part of the line that is covered between two times. */
export function stretchOf(course: Course, since: number, until: number): Point[] {
  const passed = course.points.filter((_, at) => course.times[at]! > since && course.times[at]! < until);
  return [positionOn(course, since), ...passed, positionOn(course, until)];
}
