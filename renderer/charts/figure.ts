import { FONT } from "../app/theme.ts";

export interface LegendItem {
  label: string;
  colour: string;
  isOutline?: boolean;
}

export interface Figure {
  title: string;
  caption: string;
  legend: LegendItem[];
}

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 20;
const LINE = 18;
const SWATCH = 12;
const INK = "#1a1a1a";
const SIZES = { title: 15, legend: 12, caption: 11 };
/** About 300 dots per inch at the size of the screen. */
const PNG_SCALE = 3;

function element(tag: string, attributes: Record<string, string | number>, text?: string): SVGElement {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  if (text !== undefined) node.textContent = text;
  return node;
}

function widthOf(text: string, size: number, weight = 400): number {
  const ruler = document.createElement("canvas").getContext("2d")!;
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Lays a figure out from top to bottom. */
class Sheet {
  readonly nodes: Element[] = [];
  readonly #width: number;
  y = MARGIN;

  constructor(width: number) {
    this.#width = width;
  }

  paragraph(text: string, size: number, weight = 400): void {
    const lines = [""];
    for (const word of text.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`.trim();
      if (lines.at(-1) === "" || widthOf(longer, size, weight) <= this.#width)
        lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    for (const line of lines) {
      this.nodes.push(
        element("text", { x: MARGIN, y: this.y + size, "font-size": size, "font-weight": weight }, line),
      );
      this.y += size + 6;
    }
  }

  legend(items: LegendItem[]): void {
    let x = 0;
    for (const { label, colour, isOutline } of items) {
      const width = SWATCH + 5 + widthOf(label, SIZES.legend);
      if (x > 0 && x + width > this.#width) [x, this.y] = [0, this.y + LINE];
      const paint = isOutline
        ? { fill: "none", stroke: colour, "stroke-dasharray": "3 2" }
        : { fill: colour, stroke: "none", "stroke-dasharray": "none" };
      this.nodes.push(
        element("rect", { x: MARGIN + x, y: this.y + 3, width: SWATCH, height: SWATCH, rx: 3, ...paint }),
      );
      this.nodes.push(
        element("text", { x: MARGIN + x + SWATCH + 5, y: this.y + 13, "font-size": SIZES.legend }, label),
      );
      x += width + 14;
    }
    this.y += LINE + 6;
  }

  /** Copies every plot in the area, each where it is on screen. */
  plots(area: HTMLElement): void {
    const frame = area.getBoundingClientRect();
    for (const plot of area.querySelectorAll(".recharts-wrapper > svg")) {
      const { left, top } = plot.getBoundingClientRect();
      const group = element("g", {
        transform: `translate(${MARGIN + left - frame.left} ${this.y + top - frame.top})`,
      });
      group.append(...[...plot.children].map((child) => child.cloneNode(true)));
      for (const unwanted of group.querySelectorAll(
        "title, desc, .recharts-tooltip-cursor, .recharts-active-dot",
      ))
        unwanted.remove();
      this.nodes.push(group);
    }
    this.y += frame.height + 6;
  }
}

/** A figure that stands alone: dark on white whatever the theme, with its title, legend and caption. */
export function figureSvg(figure: Figure, area: HTMLElement): Blob {
  const sheet = new Sheet(area.clientWidth);
  sheet.paragraph(figure.title, SIZES.title, 600);
  if (figure.legend.length > 0) sheet.legend(figure.legend);
  sheet.plots(area);
  sheet.paragraph(figure.caption, SIZES.caption);

  const [width, height] = [area.clientWidth + 2 * MARGIN, Math.ceil(sheet.y + MARGIN / 2)];
  const svg = element("svg", {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": FONT,
    fill: INK,
  });
  svg.append(element("rect", { width, height, fill: "#ffffff" }), ...sheet.nodes);
  // Drawing programs do not all resolve `currentColor`.
  for (const attribute of [...svg.querySelectorAll("*")].flatMap((node) => [...node.attributes])) {
    if (attribute.value === "currentColor") attribute.value = INK;
  }
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

export async function toPng(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
    canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
    return await canvas.convertToBlob({ type: "image/png" });
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
