// Makes the ends of links and negatives a sample's roots.
import { addToAll } from "../core/staging";
import { list } from "../engine/list";
import { Ids, uninitialized } from "../engine/slice";
import { clearEntries, relabel } from "../graph/node-table";
import { Holes } from "../subgraphs/holes";
import { Sample } from "../subgraphs/sample";
import { Links } from "./links";

export function rootLinks(sample: Sample, links: Links, isDisjoint: bool): void {
  const graph = sample.graph;
  const relation = graph.relations[links.relation];
  links.srcRows = uninitialized<i32>(links.numPairs);
  links.dstRows = uninitialized<i32>(links.numPairs);
  for (let side = 0; side < 2; side++) {
    const type = side === 0 ? relation.sourceType : relation.targetType;
    const ends = side === 0 ? links.srcRows : links.dstRows;
    ends.copyFrom(side === 0 ? links.src : links.dst, links.numPairs);
    addToAll(ends, links.numPairs, graph.types[type].start);
    if (isDisjoint) rootEach(sample, links, type, ends, side === 0);
    else relabel(graph.nodeTable, sample.nodes[type], ends, links.numPairs);
  }
  clearEntries(graph.nodeTable, sample.nodes[relation.sourceType]);
  clearEntries(graph.nodeTable, sample.nodes[relation.targetType]);
  if (links.times.exists) findLinksOfRoots(sample, links);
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

/** A disjoint sample's roots are numbered through all types. */
function findLinksOfRoots(sample: Sample, links: Links): void {
  const relation = sample.graph.relations[links.relation];
  const numSources = sample.nodes[relation.sourceType].length;
  const numTargets = sample.nodes[relation.targetType].length;
  links.linkOfRoot = list<i32>();
  const linkOf = links.linkOfRoot.extendTo(numSources + (relation.sourceType === relation.targetType ? 0 : numTargets));
  const ofSources = linkOf.from(relation.sourceType > relation.targetType ? numTargets : 0);
  const ofTargets = linkOf.from(relation.targetType > relation.sourceType ? numSources : 0);
  for (let pair = 0; pair < links.numPairs; pair++) {
    ofSources[links.srcRows[pair]] = links.linkOf(pair);
    ofTargets[links.dstRows[pair]] = links.linkOf(pair);
  }
}

/** Gives each root the time of its link, and the edges that are hidden from that. */
export function limitRoots(sample: Sample, links: Links): void {
  const eligibility = sample.eligibility;
  const limits = eligibility.limits;
  const linkOf = links.linkOfRoot;
  limits.isSingle = links.hasSingleTimes;
  limits.untilByRoot = uninitialized<f64>(linkOf.length);
  for (let root = 0; root < linkOf.length; root++) limits.untilByRoot[root] = links.times[linkOf.data[root]];
  if (!links.hidden.exists) return;
  eligibility.hiddenByRoot = uninitialized<Holes>(linkOf.length);
  for (let root = 0; root < linkOf.length; root++) eligibility.hiddenByRoot[root] = links.hidden[linkOf.data[root]];
}
