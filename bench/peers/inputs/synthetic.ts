// Graphs with heavy-tailed degrees and no locality, and clouds without structure.
import { normal, shuffleInPlace } from "../../../src/bench/random.js";
import type { CloudData, EdgeList, GraphInput } from "./files.js";

type Random = () => number;
/** A node type, and the spread of its nodes' log-normal popularity at one end of a relation. */
type End = [type: string, skew: number];

export const scaled = (count: number, scale: number): number => Math.max(8, Math.round(count * scale));

export const permutation = (count: number, random: Random): Int32Array =>
  shuffleInPlace(
    new Int32Array(count).map((_, i) => i),
    random,
  );

/** Independent draws by popularity, so that some nodes get no edge, as in real graphs. */
function drawNodes(numNodes: number, count: number, skew: number, random: Random): Int32Array {
  const massBelow = new Float64Array(numNodes + 1);
  for (let node = 0; node < numNodes; node++) massBelow[node + 1] = massBelow[node] + Math.exp(skew * normal(random));
  const ids = new Int32Array(count);
  // The largest of k uniform numbers is U^(1/k). Making them in descending order saves a search for each.
  for (let left = count, mass = massBelow[numNodes], node = numNodes - 1; left > 0; left--) {
    mass *= Math.exp(Math.log(1 - random()) / left);
    while (mass < massBelow[node]) node--;
    ids[left - 1] = node;
  }
  return shuffleInPlace(ids, random);
}

function typedGraph(
  fullNumNodes: Record<string, number>,
  relations: [name: string, count: number, source: End, target: End][],
  scale: number,
  random: Random,
): GraphInput {
  const types = Object.entries(fullNumNodes).map(([type, count]) => [type, scaled(count, scale)] as const);
  const numNodes = Object.fromEntries(types);
  const draw = (count: number, [type, skew]: End): Int32Array =>
    drawNodes(numNodes[type], scaled(count, scale), skew, random);
  return {
    numNodes,
    relations: relations.map(
      ([name, count, source, target]): EdgeList => ({
        source: source[0],
        name,
        target: target[0],
        src: draw(count, source),
        dst: draw(count, target),
      }),
    ),
    roots: Object.fromEntries(types.map(([type, count]) => [type, permutation(count, random)])),
  };
}

/** At scale 1, this has the node and edge counts of ogbn-mag. */
export function academicGraph(scale: number, random: Random): GraphInput {
  return typedGraph(
    { paper: 736_389, author: 1_134_649, field: 59_965, institution: 8_740 },
    [
      ["writes", 7_145_660, ["author", 1.3], ["paper", 1]],
      ["cites", 5_416_271, ["paper", 0.9], ["paper", 1.4]],
      ["has_topic", 7_505_078, ["paper", 0.2], ["field", 2.2]],
      ["affiliated_with", 1_043_998, ["author", 0.4], ["institution", 1.9]],
    ],
    scale,
    random,
  );
}

/** At scale 1, this has the node and edge counts of MovieLens 10M. */
export function ratingsGraph(scale: number, random: Random): GraphInput {
  return typedGraph(
    { user: 69_878, item: 10_677 },
    [["rates", 10_000_054, ["user", 1.1], ["item", 1.7]]],
    scale,
    random,
  );
}

/** The simple graph that joins each `a[i]` and `b[i]`: every edge both ways with one weight, in random order. */
function undirectedGraph(numNodes: number, a: Int32Array, b: Int32Array, random: Random): GraphInput {
  const keys = new Float64Array(a.length).map((_, i) => Math.min(a[i], b[i]) * numNodes + Math.max(a[i], b[i]));
  keys.sort();
  let numPairs = 0;
  for (const key of keys) {
    const isLoop = key % (numNodes + 1) === 0;
    if (!isLoop && key !== keys[numPairs - 1]) keys[numPairs++] = key;
  }

  const places = permutation(2 * numPairs, random);
  const src = new Int32Array(places.length);
  const dst = new Int32Array(places.length);
  const weight = new Float32Array(places.length);
  const hasEdge = new Uint8Array(numNodes);
  for (let pair = 0; pair < numPairs; pair++) {
    const [forth, back] = [places[2 * pair], places[2 * pair + 1]];
    src[forth] = dst[back] = Math.floor(keys[pair] / numNodes);
    dst[forth] = src[back] = keys[pair] % numNodes;
    weight[forth] = weight[back] = 0.01 + random();
    hasEdge[src[forth]] = hasEdge[dst[forth]] = 1;
  }
  return {
    numNodes: { node: numNodes },
    relations: [{ source: "node", name: "edge", target: "node", src, dst, weight }],
    // Libraries disagree on what a walk does at a dead end, so none starts at one.
    roots: { node: permutation(numNodes, random).filter((node) => hasEdge[node]) },
  };
}

export function socialGraph(numNodes: number, pairsPerNode: number, random: Random): GraphInput {
  const draw = (): Int32Array => drawNodes(numNodes, pairsPerNode * numNodes, 1.1, random);
  return undirectedGraph(numNodes, draw(), draw(), random);
}

/** Seven edges in ten stay within their community, whose size is log-normal. */
export function plantedGraph(numNodes: number, pairsPerNode: number, random: Random): GraphInput {
  const names = permutation(numNodes, random);
  const communityOf: Int32Array[] = [];
  for (let first = 0, size = 0; first < numNodes; first += size) {
    size = Math.round(Math.min(Math.max(Math.exp(4.5 + 1.2 * normal(random)), 10), 5000));
    const members = names.subarray(first, first + size);
    for (const node of members) communityOf[node] = members;
  }
  const [a, b] = [0, 1].map(() => drawNodes(numNodes, pairsPerNode * numNodes, 0.9, random));
  for (const [i, node] of a.entries())
    if (random() < 0.7) b[i] = communityOf[node][Math.floor(random() * communityOf[node].length)];
  return undirectedGraph(numNodes, a, b, random);
}

export function randomClouds(numClouds: number, numPoints: number, dim: number, coordinate: Random): CloudData {
  return { points: Float32Array.from({ length: numClouds * numPoints * dim }, coordinate), dim, numClouds };
}
