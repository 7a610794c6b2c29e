import { Ids, Slice } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { Times } from "../graph/times";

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

  @inline get numPairs(): i32 {
    return this.count * (1 + this.numNegatives);
  }

  @inline linkOf(pair: i32): i32 {
    return pair < this.count ? pair : (pair - this.count) / this.numNegatives;
  }
}

/** Gives links that are edges their times. Returns the first that has none, or NONE. */
export function readLinkTimes(graph: Graph, links: Links, positions: Ids, times: Times): i32 {
  for (let i = 0; i < links.count; i++) {
    links.times[i] = times.ofEdge(graph, links.relation, positions[i]);
    if (isNaN(links.times[i])) return i;
  }
  return NONE;
}
