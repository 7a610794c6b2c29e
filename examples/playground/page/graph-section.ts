import type { GraphSummary, NamedNode } from "../protocol.js";
import { button, find, html } from "./dom.js";
import { counted, finePercent, shorten, whole } from "./format.js";
import { SubgraphCard, showRanking, showWalks } from "./graph-cards.js";
import { Section } from "./section.js";
import { GRAPH_SETTINGS } from "./settings.js";

/** A phone has room for the labels of fewer nodes. */
const PER_HOP_ON_PHONES = 5;

function sizeOf({ types, numEdges, numDirectedEdges }: GraphSummary): string {
  const nodes = types.map(({ name, count }) => counted(count, name)).join(", ");
  const bothWays = numDirectedEdges > numEdges ? ` (${whole(numDirectedEdges)} counting each direction)` : "";
  return `${nodes} and ${counted(numEdges, "edge")}${bothWays}`;
}

export function setUpGraph(): Section {
  const [root, hops, perHop] = ["#root", "#hops", "#per-hop"].map((id) => find<HTMLInputElement>(id));
  const [rootType, metapath] = ["#root-type", "#metapath"].map((id) => find<HTMLSelectElement>(id));
  const [hgt, neighbors] = ["#hgt", "#neighbors"].map((id) => new SubgraphCard(find(id), onPick));
  let summary: GraphSummary;
  let wasTypedWhileLoading = root.value !== "";

  function pickRoot(label: string): void {
    root.value = label;
    void section.refresh();
  }

  /** Offers the roots and metapaths of the chosen type, and returns the first of those roots. */
  function showRootType(): string {
    const { name, suggestedRoots, metapaths } = summary.rootTypes[rootType.selectedIndex];
    find("label[for=root]").textContent = `Root ${name}`;
    find("#suggestions").replaceChildren(
      ...suggestedRoots.map((label) => button(shorten(label, 24), "chip", () => pickRoot(label))),
    );
    metapath.replaceChildren(...metapaths.map(({ name }) => html("option", {}, name)));
    return suggestedRoots[0];
  }

  function onPick({ type, label }: NamedNode): void {
    const position = summary.rootTypes.findIndex(({ name }) => name === summary.types[type].name);
    if (position < 0) return;
    if (position !== rootType.selectedIndex) {
      rootType.selectedIndex = position;
      showRootType();
    }
    pickRoot(label);
  }

  if (matchMedia("(max-width: 480px)").matches) perHop.valueAsNumber = PER_HOP_ON_PHONES;
  rootType.addEventListener("input", () => pickRoot(showRootType()));
  root.addEventListener("input", () => {
    wasTypedWhileLoading = !section.isReady;
  });

  const section: Section = new Section(find("#graph"), {
    bundledName: "WordNet",
    settings: GRAPH_SETTINGS,
    misplaced: "It holds points or a mesh, not a graph.",
    async open(client, own) {
      if (own) wasTypedWhileLoading = false;
      summary = await client.call("openGraph", own);
      rootType.replaceChildren(...summary.rootTypes.map(({ name }) => html("option", {}, name)));
      find(".field:has(#root-type)").hidden = summary.rootTypes.length < 2;
      const suggested = showRootType();
      if (!wasTypedWhileLoading || !root.value) root.value = suggested;
      wasTypedWhileLoading = false;
      return { size: sizeOf(summary), reading: summary.reading };
    },
    async sample(client, seed) {
      const query = {
        rootType: rootType.selectedIndex,
        root: root.value,
        hops: hops.valueAsNumber,
        perHop: perHop.valueAsNumber,
        metapath: metapath.selectedIndex,
        seed,
      };
      const { walks, pinSage, pageRank, ...subgraphs } = await client.call("sampleGraph", query);
      hgt.show(subgraphs.hgt, query.hops, summary);
      neighbors.show(subgraphs.neighbors, query.hops, summary);
      showWalks(find("#walks"), walks);
      showRanking(find("#pinsage"), pinSage, { rival: pageRank, format: whole, onPick });
      showRanking(find("#pagerank"), pageRank, { rival: pinSage, format: finePercent, onPick });
    },
  });
  return section;
}
