// Strings become text nodes here, so a label from a file can never become markup.
type Attributes = Record<string, string | number>;
type Child = Node | string;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function html(tag: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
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

const NUM_TYPE_COLOURS = 6;
export const typeClass = (type: number): string => `type-${type % NUM_TYPE_COLOURS}`;
