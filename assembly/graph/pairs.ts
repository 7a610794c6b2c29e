// Finds the edges between two nodes.
import { Ids, Slice } from "../engine/slice";
import { Graph } from "./graph";
import { FoundEdges } from "./id-index";
import { OutEdges } from "./out-edges";

/** Lists the edges from `source` to `target`, in place of what `found` held. */
export function findBetween(_graph: Graph, edges: OutEdges, source: i32, target: i32, found: FoundEdges): void {
  found.clear();
  const end = edges.end(source);
  for (
    let slot = edges.lowerBound(edges.begin(source), end, target);
    slot < end && edges.targets[slot] === target;
    slot++
  )
    found.push(target, edges.positions[slot]);
}

export function areJoined(_graph: Graph, edges: OutEdges, source: i32, target: i32): bool {
  return edges.connects(source, target);
}

export function hasEdges(graph: Graph, edges: OutEdges, src: Ids, dst: Ids, count: i32, out: Slice<u8>): void {
  const firstSource = graph.sourcesOf(edges.relation).start;
  const firstTarget = graph.targetsOf(edges.relation).start;
  for (let i = 0; i < count; i++) out[i] = u8(areJoined(graph, edges, firstSource + src[i], firstTarget + dst[i]));
}
