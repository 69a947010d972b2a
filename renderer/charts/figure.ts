import { FONT } from "../app/theme.ts";

export interface LegendItem {
  label: string;
  colour: string;
  isOutline?: boolean;
  /** Starts a new line of the legend, under this name. */
  heading?: string;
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
    for (const { label, colour, isOutline, heading } of items) {
      if (heading !== undefined) {
        if (x > 0) this.y += LINE;
        this.nodes.push(
          element(
            "text",
            { x: MARGIN, y: this.y + 13, "font-size": SIZES.legend, "font-weight": 600 },
            heading,
          ),
        );
        x = widthOf(heading, SIZES.legend, 600) * 1.1 + 14;
      }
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
function layOut(figure: Figure, area: HTMLElement): { svg: Blob; areaTop: number } {
  const sheet = new Sheet(area.clientWidth);
  sheet.paragraph(figure.title, SIZES.title, 600);
  if (figure.legend.length > 0) sheet.legend(figure.legend);
  const areaTop = sheet.y;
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
  return { svg: new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }), areaTop };
}

export const figureSvg = (figure: Figure, area: HTMLElement) => layOut(figure, area).svg;

function drawScaleBar(
  context: OffscreenCanvasRenderingContext2D,
  label: string,
  left: number,
  bottom: number,
  width: number,
): void {
  context.fillStyle = "#ffffffcc";
  context.fillRect(left, bottom - LINE, width, LINE);
  context.fillStyle = INK;
  context.fillRect(left, bottom - 2, width, 2);
  context.font = `${SIZES.caption}px ${FONT}`;
  context.fillText(label, left + 4, bottom - 5);
}

/** Canvases in the area, such as a map's, are copied as they are on screen. */
export async function figurePng(figure: Figure, area: HTMLElement): Promise<Blob> {
  const { svg, areaTop } = layOut(figure, area);
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
    const context = canvas.getContext("2d")!;
    context.scale(PNG_SCALE, PNG_SCALE);
    context.drawImage(image, 0, 0);
    const frame = area.getBoundingClientRect();
    for (const drawn of area.querySelectorAll("canvas")) {
      const { left, top, width, height } = drawn.getBoundingClientRect();
      context.drawImage(drawn, MARGIN + left - frame.left, areaTop + top - frame.top, width, height);
    }
    for (const scale of area.querySelectorAll(".maplibregl-ctrl-scale")) {
      const { left, bottom, width } = scale.getBoundingClientRect();
      drawScaleBar(
        context,
        scale.textContent,
        MARGIN + left - frame.left,
        areaTop + bottom - frame.top,
        width,
      );
    }
    return await canvas.convertToBlob({ type: "image/png" });
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
