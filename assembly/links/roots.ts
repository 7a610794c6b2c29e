// Makes the ends of links and negatives a sample's roots. Afterwards `links.src` and `links.dst` hold rows of the sample.
import { addToAll } from "../core/staging";
import { Ids, uninitialized } from "../engine/slice";
import { clearEntries, relabel } from "../graph/node-table";
import { Holes } from "../subgraphs/holes";
import { Sample } from "../subgraphs/sample";
import { Links } from "./links";

export function rootLinks(sample: Sample, links: Links, isDisjoint: bool): void {
  const graph = sample.graph;
  const relation = graph.relations[links.relation];
  for (let side = 0; side < 2; side++) {
    const type = side === 0 ? relation.sourceType : relation.targetType;
    const ends = side === 0 ? links.src : links.dst;
    addToAll(ends, links.numPairs, graph.types[type].start);
    if (isDisjoint) rootEach(sample, links, type, ends, side === 0);
    else relabel(graph.nodeTable, sample.nodes[type], ends, links.numPairs);
  }
  clearEntries(graph.nodeTable, sample.nodes[relation.sourceType]);
  clearEntries(graph.nodeTable, sample.nodes[relation.targetType]);
  if (links.times.exists) limitRoots(sample, links);
}

/** The end that a negative keeps is its link's root. */
function rootEach(sample: Sample, links: Links, type: i32, ends: Ids, isSource: bool): void {
  const roots = sample.nodes[type];
  for (let pair = 0; pair < links.numPairs; pair++) {
    const isKept = pair >= links.count && links.hasDrawnSource[pair - links.count] !== u8(isSource);
    if (!isKept) roots.push(ends[pair]);
    ends[pair] = isKept ? ends[links.linkOf(pair)] : roots.length - 1;
  }
}

/** Gives each root of a disjoint sample the time of its link, and the edges that are hidden from that. */
function limitRoots(sample: Sample, links: Links): void {
  const relation = sample.graph.relations[links.relation];
  const numSources = sample.nodes[relation.sourceType].length;
  const numTargets = sample.nodes[relation.targetType].length;
  const eligibility = sample.eligibility;
  const limits = eligibility.limits;
  limits.untilByRoot = uninitialized<f64>(<f64>numSources + numTargets);
  limits.isSingle = links.hasSingleTimes;
  if (links.hidden.exists) eligibility.hiddenByRoot = uninitialized<Holes>(<f64>numSources + numTargets);
  const firstSource = relation.sourceType > relation.targetType ? numTargets : 0;
  const firstTarget = relation.targetType > relation.sourceType ? numSources : 0;
  for (let pair = 0; pair < links.numPairs; pair++) {
    for (let side = 0; side < 2; side++) {
      const root = side === 0 ? firstSource + links.src[pair] : firstTarget + links.dst[pair];
      limits.untilByRoot[root] = links.times[links.linkOf(pair)];
      if (links.hidden.exists) eligibility.hiddenByRoot[root] = links.hidden[links.linkOf(pair)];
    }
  }
}
