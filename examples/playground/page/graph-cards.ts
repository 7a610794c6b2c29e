// Fills the cards of the graph section.
import type { DrawnSample, GraphSamples, GraphSummary, NamedNode, Ranking } from "../protocol.js";
import { bar, button, find, html, showCall, typeClass } from "./dom.js";
import { shorten, whole } from "./format.js";
import { drawSample, typeMark } from "./sample-drawing.js";

export type OnPick = (node: NamedNode) => void;

const NO_WALKS = "No walk in this graph returns to the root's type.";
const NONE_REACHED =
  "No walk from this root reached another node of its type. Try another root, or edges that go both ways.";

const emptyRow = (reason: string): HTMLElement => html("li", { class: "empty" }, reason);

function typeBalance({ nodes }: DrawnSample, types: GraphSummary["types"]): HTMLElement[] {
  const counts = types.map((_, type) => nodes.filter((node) => node.type === type).length);
  const keys = types.map(({ name }, type) =>
    html("span", {}, typeMark(type), `${name} `, html("b", {}, whole(counts[type]))),
  );
  return [
    html("div", { class: "stack" }, ...counts.map((count, type) => bar(count / nodes.length, typeClass(type)))),
    html("div", { class: "legend" }, ...keys, html("span", { class: "total" }, `${nodes.length} in all`)),
  ];
}

function nodeList({ nodes }: DrawnSample, types: GraphSummary["types"]): HTMLElement[] {
  return nodes
    .toSorted((a, b) => a.hop - b.hop)
    .map(({ hop, type, description }) =>
      html("li", {}, typeMark(type), html("b", {}, `hop ${hop}, ${types[type].name} `), description),
    );
}

export class SubgraphCard {
  #draw: (() => SVGElement) | undefined;
  readonly #drawing: HTMLElement;

  constructor(
    private readonly card: HTMLElement,
    private readonly onPick: OnPick,
  ) {
    this.#drawing = find(".drawing", card);
    new ResizeObserver(() => this.#redraw()).observe(this.#drawing);
  }

  show(sample: DrawnSample, hops: number, { types }: GraphSummary): void {
    showCall(this.card, sample);
    find(".balance", this.card).replaceChildren(...typeBalance(sample, types));
    find("details ul", this.card).replaceChildren(...nodeList(sample, types));
    this.#draw = () => drawSample(sample, hops, this.#drawing, this.onPick);
    this.#redraw();
  }

  #redraw(): void {
    if (this.#draw && this.#drawing.clientWidth > 0) this.#drawing.replaceChildren(this.#draw());
  }
}

export function showWalks(card: HTMLElement, walks: GraphSamples["walks"]): void {
  const step = ({ type, label, description }: NamedNode): HTMLElement =>
    html("span", { class: `step ${typeClass(type)}`, title: description }, shorten(label, 32));
  const rows = walks?.traces.map((trace) => html("li", {}, ...trace.map(step)));
  showCall(card, walks);
  find("ol", card).replaceChildren(...(rows ?? [emptyRow(NO_WALKS)]));
}

interface RankingStyle {
  /** The nodes that this one has too are marked. */
  rival: Ranking | undefined;
  format(score: number): string;
  onPick: OnPick;
}

export function showRanking(card: HTMLElement, ranking: Ranking | undefined, style: RankingStyle): void {
  const list = find("ol", card);
  const rows = (ranking?.nodes ?? []).map((node, _, [top]) => {
    const isShared = style.rival?.nodes.some(({ label }) => label === node.label);
    const pick = (): void => {
      style.onPick(node);
      // This button is about to be replaced, and the keyboard should keep its place.
      list.focus({ preventScroll: true });
    };
    return html(
      "li",
      { class: isShared ? "shared" : "" },
      button(node.label, "link", pick),
      html("span", {}, bar(node.score / top.score, typeClass(node.type))),
      html("span", { class: "score" }, style.format(node.score)),
    );
  });
  showCall(card, ranking);
  list.replaceChildren(...(rows.length > 0 ? rows : [emptyRow(ranking ? NONE_REACHED : NO_WALKS)]));
}
