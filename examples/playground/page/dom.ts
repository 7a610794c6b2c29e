// Strings become text nodes here, so a label from a file can never become markup.
import type { Timed } from "../protocol.js";
import { duration } from "./format.js";

type Attributes = Record<string, string | number>;
type Child = Node | string;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function find<Found extends Element = HTMLElement>(selector: string, within: ParentNode = document): Found {
  const element = within.querySelector<Found>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export function button(text: string, className: string, onClick: () => void): HTMLElement {
  const element = html("button", { type: "button", class: className }, text);
  element.addEventListener("click", onClick);
  return element;
}

/** `share` runs from 0 to 1. */
export function bar(share: number, className = ""): HTMLElement {
  const element = html("span", { class: `bar ${className}` });
  element.style.width = `${100 * share}%`;
  return element;
}

export const NUM_TYPE_COLOURS = 6;
export const typeClass = (type: number): string => `type-${type % NUM_TYPE_COLOURS}`;

export function typeColours(): string[] {
  const style = getComputedStyle(document.body);
  return Array.from({ length: NUM_TYPE_COLOURS }, (_, type) => style.getPropertyValue(`--${typeClass(type)}`));
}

/** Also gives the canvas a pixel for each of the screen's. */
export function clearedContext(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  return canvas.getContext("2d") as CanvasRenderingContext2D;
}

export function showCall(card: HTMLElement, timed?: Timed): void {
  find(".time", card).textContent = timed ? duration(timed.ms) : "";
  find("code", card).textContent = timed?.call ?? "";
}

/** Calls back whenever half of the element comes into view. */
export function whenSeen(element: Element, onSeen: () => void): void {
  const observe = (entries: IntersectionObserverEntry[]) =>
    entries.some((it) => it.intersectionRatio >= 0.5) && onSeen();
  new IntersectionObserver(observe, { threshold: 0.5 }).observe(element);
}
