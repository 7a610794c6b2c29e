// A pair of graphs that between them suit every call.
import { Graph, type Heterogeneous, type Homogeneous } from "hopkit";
import { seededRandom } from "../../src/bench/random.js";

export interface Fixture {
  /** Of each type. */
  numNodes: number;
  /** Undirected and labelled. */
  social: Graph<Homogeneous>;
  /** Users who buy items, and the reverse. */
  shop: Graph<Heterogeneous>;
}

/**
 * Both have the edge attributes `weight`, `time` and `negative`, and the node attribute `year`. `paddingBytes` of
 * unused attributes go before those, and push everything after the columns to higher addresses.
 */
export function makeFixture(numNodes: number, numEdges: number, paddingBytes = 0): Fixture {
  const random = seededRandom(numEdges);
  const ids = (): Int32Array => Int32Array.from({ length: numEdges }, () => numNodes * random() ** 2);
  const floats = (length: number): Float32Array => Float32Array.from({ length }, random);
  const zeros = new Float64Array(numEdges);
  const padding = Array.from({ length: Math.ceil(paddingBytes / zeros.byteLength / 2) }, (_, i) => [`pad${i}`, zeros]);
  const attributes = {
    ...Object.fromEntries(padding),
    weight: floats(numEdges),
    time: floats(numEdges),
    negative: floats(numEdges).fill(-1, -1),
  };
  const edges = { src: ids(), dst: ids(), attributes };
  const nodeAttributes = { year: floats(numNodes) };
  const labels = Array.from({ length: numNodes }, (_, node) => `n${node}`);
  return {
    numNodes,
    social: Graph.fromEdges(edges, { labels, nodeAttributes, undirected: true }),
    shop: Graph.fromRelations(
      { "user:buys:item": edges },
      { numNodes: { user: numNodes, item: numNodes }, nodeAttributes: { item: nodeAttributes }, addReverse: true },
    ),
  };
}
