// Writes each leaf's label along its ray, as far as the frame and the other labels leave room.
import { svg } from "./dom.js";

const FONT_SIZE = 12;
const GAP_TO_NODE = 9;
/** For the outline of the letters. */
const GAP_TO_EDGE = 6;

const ruler = new OffscreenCanvas(0, 0).getContext("2d") as OffscreenCanvasRenderingContext2D;

function fit(text: string, room: number): string {
  // Each letter takes over two pixels, so the rest of a long label need not be measured.
  const letters = Array.from(text.slice(0, room / 2));
  let shown = letters.join("").length === text.length ? text : `${letters.join("")}…`;
  while (ruler.measureText(shown).width > room && letters.pop()) shown = `${letters.join("").trimEnd()}…`;
  return shown;
}

export class RayLabels {
  readonly #placed: { angle: number; start: number; end: number }[] = [];

  constructor(private readonly frame: Element) {
    ruler.font = `${FONT_SIZE}px ${getComputedStyle(frame).fontFamily}`;
  }

  /** For a node at this angle and radius. Undefined if the label would lie on an earlier one. */
  place(text: string, angle: number, radius: number): SVGElement | undefined {
    const [across, along] = [Math.abs(Math.sin(angle)), Math.abs(Math.cos(angle))];
    const [halfWidth, halfHeight] = [this.frame.clientWidth / 2, this.frame.clientHeight / 2];
    const reach = Math.min((halfWidth - GAP_TO_EDGE) / across, (halfHeight - GAP_TO_EDGE) / along);
    const start = radius + GAP_TO_NODE;
    const shown = fit(text, reach - start);
    const end = start + ruler.measureText(shown).width;
    const collides = this.#placed.some((other) => {
      const nearest = Math.max(start, other.start);
      const apart = 2 * nearest * Math.abs(Math.sin((angle - other.angle) / 2));
      return nearest < Math.min(end, other.end) && apart < FONT_SIZE - 1;
    });
    if (collides) return undefined;
    this.#placed.push({ angle, start, end });

    const isLeft = angle > Math.PI;
    const attributes = {
      transform: `rotate(${(angle * 180) / Math.PI + (isLeft ? 90 : -90)})`,
      x: isLeft ? -GAP_TO_NODE : GAP_TO_NODE,
      "text-anchor": isLeft ? "end" : "start",
      "font-size": FONT_SIZE,
    };
    return svg("text", attributes, shown);
  }
}
