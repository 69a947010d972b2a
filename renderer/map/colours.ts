import { rgb } from "d3-color";
import { schemeTableau10 } from "d3-scale-chromatic";

export type Rgba = [number, number, number, number];

export function rgba(colour: string, opacity = 1): Rgba {
  const { r, g, b } = rgb(colour);
  return [r, g, b, Math.round(255 * opacity)];
}

/** After Okabe and Ito, and then others for classes beyond theirs. */
export const DISTINCT = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#d55e00",
  "#cc79a7",
  "#56b4e9",
  "#8a6d3b",
  "#7a5cc7",
  ...schemeTableau10.slice(2, 6),
];
export const GREY = "#8d959e";
