import type { DrawnSample, GraphSamples, GraphSummary, NamedNode } from "../protocol.js";
import { SamplerClient } from "./client.js";
import { bar, button, find, html, typeClass } from "./dom.js";
import { counted, shorten, whole } from "./format.js";
import { drawSample, typeMark } from "./sample-drawing.js";
import { runSection, showCall } from "./section.js";

const NO_WALKS = "No walk in this graph returns to the root's type.";

function typeBalance({ nodes }: DrawnSample, { types }: GraphSummary): HTMLElement[] {
  const counts = types.map((_, type) => nodes.filter((node) => node.type === type).length);
  const keys = types.map(({ name }, type) =>
    html("span", {}, typeMark(type), `${name} `, html("b", {}, whole(counts[type]))),
  );
  return [
    html("div", { class: "stack" }, ...counts.map((count, type) => bar(count / nodes.length, typeClass(type)))),
    html("div", { class: "legend" }, ...keys, html("span", { class: "total" }, `${nodes.length} in all`)),
  ];
}

function nodeList({ nodes }: DrawnSample, { types }: GraphSummary): HTMLElement[] {
  return nodes
    .toSorted((a, b) => a.hop - b.hop)
    .map(({ hop, type, description }) =>
      html("li", {}, typeMark(type), html("b", {}, `hop ${hop}, ${types[type].name} `), description),
    );
}

function showWalks({ walks }: GraphSamples): void {
  const step = ({ type, label, description }: NamedNode): HTMLElement =>
    html("span", { class: `step ${typeClass(type)}`, title: description }, shorten(label, 32));
  const rows = walks?.traces.map((trace) => html("li", {}, ...trace.map(step)));
  showCall(find("#walks"), walks);
  find("#walks ol").replaceChildren(...(rows ?? [html("li", { class: "empty" }, NO_WALKS)]));
}

function showRanking({ pinSage }: GraphSamples, pickRoot: (label: string) => void): void {
  const rows = (pinSage?.ranking ?? []).map(({ type, label, visits }, _, [top]) =>
    html(
      "li",
      {},
      button(label, "link", () => {
        pickRoot(label);
        // This button is about to be replaced, and the keyboard should keep its place.
        find("#pinsage ol").focus({ preventScroll: true });
      }),
      html("span", { class: "track" }, bar(visits / top.visits, typeClass(type))),
      html("span", { class: "visits" }, whole(visits)),
    ),
  );
  const reason = pinSage ? "No walk from this root reached another node. Try another path or root." : NO_WALKS;
  showCall(find("#pinsage"), pinSage);
  find("#pinsage ol").replaceChildren(...(rows.length > 0 ? rows : [html("li", { class: "empty" }, reason)]));
}

export function setUpGraph(): void {
  const client = new SamplerClient();
  const [root, hops, perHop] = ["#root", "#hops", "#per-hop"].map((id) => find<HTMLInputElement>(id));
  const metapath = find<HTMLSelectElement>("#metapath");
  let summary: GraphSummary;

  function pickRoot(label: string): void {
    root.value = label;
    refresh();
  }

  function showSample(card: HTMLElement, sample: DrawnSample, numHops: number): void {
    const pickNode = ({ type, label }: NamedNode): void => {
      if (summary.types[type].name === summary.rootType) pickRoot(label);
    };
    showCall(card, sample);
    find(".drawing", card).replaceChildren(drawSample(sample, numHops, pickNode));
    find(".balance", card).replaceChildren(...typeBalance(sample, summary));
    find("details ul", card).replaceChildren(...nodeList(sample, summary));
  }

  const refresh = runSection(find("#graph"), {
    async open(file) {
      summary = await client.call("openGraph", file);
      const { types, numEdges, rootType, suggestedRoots, metapaths } = summary;
      root.value = suggestedRoots[0];
      find("label[for=root]").textContent = `Root ${rootType}`;
      find("#suggestions").replaceChildren(
        ...suggestedRoots.map((label) => button(shorten(label, 24), "chip", () => pickRoot(label))),
      );
      metapath.replaceChildren(...metapaths.map((name) => html("option", {}, name)));
      const sizes = types.map(({ name, count }) => counted(count, name));
      return `${file?.name ?? "WordNet"}: ${sizes.join(", ")} and ${counted(numEdges, "directed edge")}`;
    },
    async sample(seed) {
      const query = { root: root.value, hops: hops.valueAsNumber, perHop: perHop.valueAsNumber, seed };
      const samples = await client.call("sampleGraph", { ...query, metapath: metapath.selectedIndex });
      showSample(find("#hgt"), samples.hgt, query.hops);
      showSample(find("#neighbors"), samples.neighbors, query.hops);
      showWalks(samples);
      showRanking(samples, pickRoot);
    },
  });
}
