import type { GraphSummary, NamedNode } from "../protocol.js";
import { button, find, html } from "./dom.js";
import { counted, finePercent, shorten, whole } from "./format.js";
import { colourByCommunity, SubgraphCard, showPath, showRanking, showWalks } from "./graph-cards.js";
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
  const [root, end, hops, perHop] = ["#root", "#end", "#hops", "#per-hop"].map((id) => find<HTMLInputElement>(id));
  const [rootType, metapath, colours] = ["#root-type", "#metapath", "#colours"].map((id) =>
    find<HTMLSelectElement>(id),
  );
  const [hgt, neighbors] = ["#hgt", "#neighbors"].map((id) => new SubgraphCard(find(id), onPick));
  let summary: GraphSummary;
  let wasTypedWhileLoading = root.value !== "";

  function pickRoot(label: string): void {
    root.value = label;
    section.refresh();
  }

  /** Offers the roots and metapaths of the chosen type, and returns the first of those roots. */
  function showRootType(): string {
    const { name, suggestedRoots, metapaths } = summary.rootTypes[rootType.selectedIndex];
    find("label[for=root]").textContent = `Root ${name}`;
    find("#suggestions").replaceChildren(
      ...suggestedRoots.map((label) => button(shorten(label, 24), "chip", () => pickRoot(label))),
    );
    metapath.replaceChildren(...metapaths.map(({ name }) => html("option", {}, name)));
    end.value = suggestedRoots[1] ?? "";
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
    wasTypedWhileLoading = !section.isOpen;
  });

  const section: Section = new Section(find("#graph"), {
    bundledName: "WordNet",
    settings: GRAPH_SETTINGS,
    misplaced: ["It holds points or a mesh, not a graph.", "Open it as a point cloud"],
    async open(client, own, isReread) {
      if (own) wasTypedWhileLoading = false;
      summary = await client.open("openGraph", own);
      const holding = async (label: string): Promise<string[]> => (isReread ? client.call("typesWith", label) : []);
      const [rootTypes, endTypes] = [await holding(root.value), await holding(end.value)];
      const [keptType, keptEnd] = [rootTypes.find((name) => name === rootType.value) ?? rootTypes.at(0), end.value];
      rootType.replaceChildren(
        ...summary.rootTypes.map(({ name }) => new Option(name, name, false, name === keptType)),
      );
      find(".field:has(#root-type)").hidden = summary.rootTypes.length < 2;
      const suggested = showRootType();
      if (endTypes.includes(rootType.value)) end.value = keptEnd;
      if (!(keptType || wasTypedWhileLoading) || !root.value) root.value = suggested;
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
        end: end.value,
        withCommunities: colours.value === "community",
        seed,
      };
      const samples = await client.call("sampleGraph", query);
      const { pinSage, pageRank, communities } = samples;
      const colourOf = communities && colourByCommunity([samples.hgt, samples.neighbors]);
      hgt.show(samples.hgt, summary.types, colourOf);
      neighbors.show(samples.neighbors, summary.types, colourOf);
      find("#communities").textContent = communities
        ? `findCommunities(graph) splits the whole graph into ${counted(communities.count, "community")}, with a modularity of ${communities.modularity.toFixed(3)}. #0 is the largest.`
        : "";
      showWalks(find("#walks"), samples.walks);
      const style = { root: samples.hgt.nodes[0], typeName: summary.rootTypes[query.rootType].name, onPick };
      showRanking(find("#pinsage"), pinSage, { ...style, rival: pageRank, format: whole });
      showRanking(find("#pagerank"), pageRank, { ...style, rival: pinSage, format: finePercent });
      showPath(find("#path"), samples.path);
      return samples.pathProblem;
    },
  });
  return section;
}
