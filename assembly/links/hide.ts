// Excludes the edges that would give a link away.
import { FoundEdges } from "../graph/id-index";
import { OutEdges } from "../graph/out-edges";
import { findBetween } from "../graph/pairs";
import { Times } from "../graph/times";
import { Sample } from "../subgraphs/sample";
import { Links } from "./links";

/**
 * Hides the edges between each link's two nodes, either way round. `edges` are of the links' relation, and `reverse` of
 * one that was built as its reverse but is not its mirror, if there is one. `times` is absent unless links have times.
 */
export function hideLinks(sample: Sample, links: Links, edges: OutEdges, reverse: OutEdges, times: Times): void {
  const graph = sample.graph;
  const exclusion = sample.exclusion;
  const firstHidden = exclusion.length;
  const found = FoundEdges.create();
  const relation = graph.relations[links.relation];
  const isWithinType = relation.sourceType === relation.targetType;
  for (let link = 0; link < links.count; link++) {
    const source = graph.sourcesOf(links.relation).start + links.src[link];
    const target = graph.targetsOf(links.relation).start + links.dst[link];
    const until = times.exists ? links.times[link] : NaN;
    let inherited = times.exists ? times.ofNode(graph, relation.sourceType, source) : NaN;
    let isAnyHidden = false;
    let numFound = 0;

    // The link's own direction comes first, then the relation turned round, and then the same two in the reverse.
    for (let way = 0; way < (reverse.exists ? 4 : 2); way++) {
      if ((way & 1) !== 0 && !isWithinType) continue;
      const isTurned = way === 1 || way === 2;
      const among = way < 2 ? edges : reverse;
      // Nothing says which edge such a reverse belongs to. Without a time of its own, it stays only if they all do.
      if (way === 2 && numFound > 0) inherited = isAnyHidden ? NaN : -Infinity;
      findBetween(graph, among, isTurned ? target : source, isTurned ? source : target, found);
      numFound += found.length;
      for (let i = 0; i < found.length; i++) {
        const position = found.positions.data[i];
        const own = times.exists ? times.ownOfEdge(among.relation, position) : NaN;
        if ((isNaN(own) ? inherited : own) < until) continue;
        isAnyHidden = true;
        // Many links may join one pair of nodes, whose edges are still listed only once.
        if (!graph.marks.at(position)) exclusion.add(graph, among.relation, found.targets.data[i], position);
        graph.marks.add(position);
      }
    }
  }
  for (let i = firstHidden; i < exclusion.length; i++) graph.marks.clearAround(exclusion.edges[i].position);
}
