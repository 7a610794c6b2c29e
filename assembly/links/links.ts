import { List } from "../engine/list";
import { Ids, Slice } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { Times } from "../graph/times";
import { Holes } from "../subgraphs/holes";

/** Pairs of nodes whose link is to be predicted, followed by their negatives. Ids count within their types. */
@unmanaged
export class Links {
  relation: i32;
  count: i32;
  /** Link i's are at rows `count + i * numNegatives` onward. */
  numNegatives: i32;
  src: Ids;
  dst: Ids;
  /** By negative: whether it is the source that was drawn. */
  hasDrawnSource: Slice<u8>;
  /** By link. Absent unless each link is sampled at its own time. */
  times: Slice<f64>;
  /** Whether those were rounded to float32. */
  hasSingleTimes: bool;
  /** By link, if links have times and are hidden. */
  hidden: Slice<Holes>;
  // What `rootLinks` adds: the pairs' ends as rows of the sample and, if links have times, the link of each root.
  srcRows: Ids;
  dstRows: Ids;
  linkOfRoot: List<i32>;

  @inline get numPairs(): i32 {
    return this.count * (1 + this.numNegatives);
  }

  /** As a global id. */
  @inline sourceOf(graph: Graph, link: i32): i32 {
    return graph.sourcesOf(this.relation).start + this.src[link];
  }

  @inline targetOf(graph: Graph, link: i32): i32 {
    return graph.targetsOf(this.relation).start + this.dst[link];
  }

  @inline linkOf(pair: i32): i32 {
    return pair < this.count ? pair : (pair - this.count) / this.numNegatives;
  }
}

/** Gives links that are edges their times. Returns the first that has none, or NONE. */
export function readLinkTimes(graph: Graph, links: Links, positions: Ids, times: Times): i32 {
  const relation = graph.relations[links.relation];
  for (let i = 0; i < links.count; i++) {
    // Not `ofEdge`, since the link may be an undirected edge that was turned round.
    let time = times.ownOfEdge(links.relation, positions[i]);
    if (isNaN(time)) time = times.ofNode(graph, relation.sourceType, links.sourceOf(graph, i));
    if (isNaN(time) && relation.mirror === links.relation)
      time = times.ofNode(graph, relation.targetType, links.targetOf(graph, i));
    if (isNaN(time)) return i;
    links.times[i] = time;
  }
  return NONE;
}
