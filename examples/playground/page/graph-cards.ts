// Fills the cards of the graph section.
import type { DrawnSample, GraphSamples, GraphSummary, NamedNode, Ranking } from "../protocol.js";
import { bar, button, find, html, NUM_TYPE_COLOURS, showCall, typeClass } from "./dom.js";
import { counted, plural, shorten, whole } from "./format.js";
import { type ColourOf, drawSample, typeMark } from "./sample-drawing.js";

export type OnPick = (node: NamedNode) => void;

const NO_WALKS = "No walk in this graph returns to the root's type.";
const NONE_REACHED =
  "No walk from this root reached another node of its type. Try another root, or edges that go both ways.";

const emptyRow = (reason: string): HTMLElement => html("li", { class: "empty" }, reason);

/** Gives the colours to the communities that have most of the samples' nodes. */
export function colourByCommunity(samples: DrawnSample[]): ColourOf {
  const all = samples.flatMap(({ nodes }) => nodes.map(({ community }) => community));
  const sizeOf = (community: number | undefined): number => all.filter((other) => other === community).length;
  const largest = [...new Set(all)].sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, NUM_TYPE_COLOURS);
  return ({ community }) => (largest.includes(community) ? typeClass(largest.indexOf(community)) : "other");
}

/** How many nodes have each colour. A community goes by its number, which is its rank by size. */
function balance({ nodes }: DrawnSample, types: GraphSummary["types"], colourOf?: ColourOf): HTMLElement[] {
  const groups = colourOf
    ? [...new Set(nodes.map(colourOf))].map((colour) => {
        const members = nodes.filter((node) => colourOf(node) === colour);
        return {
          name: colour === "other" ? "others:" : `#${members[0].community}:`,
          mark: typeMark(0, colour),
          colour,
          count: members.length,
        };
      })
    : types.map(({ name }, type) => ({
        name,
        mark: typeMark(type),
        colour: typeClass(type),
        count: nodes.filter((node) => node.type === type).length,
      }));
  const keys = groups.map(({ name, mark, count }) => html("span", {}, mark, `${name} `, html("b", {}, whole(count))));
  return [
    html("div", { class: "stack" }, ...groups.map(({ count, colour }) => bar(count / nodes.length, colour))),
    html("div", { class: "legend" }, ...keys, html("span", { class: "total" }, `${nodes.length} in all`)),
  ];
}

function nodeList({ nodes }: DrawnSample, types: GraphSummary["types"]): HTMLElement[] {
  return nodes
    .toSorted((a, b) => a.hop - b.hop)
    .map(({ hop, type, description, community }) =>
      html(
        "li",
        {},
        typeMark(type),
        html("b", {}, `hop ${hop}, ${types[type].name} ${community === undefined ? "" : `in #${community} `}`),
        description,
      ),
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

  /** Without `colourOf`, colours stand for types. */
  show(sample: DrawnSample, types: GraphSummary["types"], colourOf?: ColourOf): void {
    showCall(this.card, sample);
    find(".balance", this.card).replaceChildren(...balance(sample, types, colourOf));
    find("details ul", this.card).replaceChildren(...nodeList(sample, types));
    this.#draw = () => drawSample(sample, colourOf ?? (({ type }) => typeClass(type)), this.#drawing, this.onPick);
    this.#redraw();
  }

  #redraw(): void {
    if (this.#draw && this.#drawing.clientWidth > 0) this.#drawing.replaceChildren(this.#draw());
  }
}

const step = ({ type, label, description }: NamedNode): HTMLElement =>
  html("span", { class: `step ${typeClass(type)}`, title: description }, shorten(label, 32));

export function showPath(card: HTMLElement, path: GraphSamples["path"]): void {
  const rows = path?.nodes.map((node) =>
    html("li", { class: typeClass(node.type) }, typeMark(node.type), html("span", {}, shorten(node.description, 140))),
  );
  showCall(card, path);
  find("ol", card).replaceChildren(...(rows ?? []));
  find(".figure", card).textContent = !rows
    ? ""
    : rows.length > 0
      ? counted(rows.length - 1, "step")
      : "No path joins the two.";
}

export function showWalks(card: HTMLElement, walks: GraphSamples["walks"]): void {
  const rows = walks?.traces.map((trace) => html("li", {}, ...trace.map(step)));
  showCall(card, walks);
  find("ol", card).replaceChildren(...(rows ?? [emptyRow(NO_WALKS)]));
}

interface RankingStyle {
  root: NamedNode;
  typeName: string;
  /** The nodes that this one has too are marked. */
  rival: Ranking | undefined;
  format(score: number): string;
  onPick: OnPick;
}

export function showRanking(card: HTMLElement, ranking: Ranking | undefined, style: RankingStyle): void {
  const list = find("ol", card);
  const { root, typeName } = style;
  const nameOf = ({ label }: NamedNode): string => (/^\d+$/.test(label) ? `${typeName} ${label}` : label);
  find(".figure", card).replaceChildren(`The top ${plural(typeName)} from `, html("b", {}, shorten(nameOf(root), 40)));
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
      button(nameOf(node), "link", pick),
      html("span", {}, bar(node.score / top.score, typeClass(node.type))),
      html("span", { class: "score" }, style.format(node.score)),
    );
  });
  showCall(card, ranking);
  list.replaceChildren(...(rows.length > 0 ? rows : [emptyRow(ranking ? NONE_REACHED : NO_WALKS)]));
}
