// A graph with known groups, and embeddings of it that are trained without being told of them.
import { embedNodes, Graph, type Homogeneous, nearestPoints } from "hopkit";
import { seededRandom } from "../../../src/bench/random.js";
import type { Communities, Embedding } from "../protocol.js";
import { Projection } from "./projection.js";

const NUM_GROUPS = 6;
const GROUP_SIZE = 200;
const NUM_NODES = NUM_GROUPS * GROUP_SIZE;
const NUM_EDGES = 6 * NUM_NODES;
const DIM = 16;
const WALK_LENGTH = 6;

const groupOf = (node: number): number => node % NUM_GROUPS;

/** The groups stand in a ring, and an edge that leaves its group goes to the next one. */
function ringOfGroups(crossingShare: number, seed: number): Graph<Homogeneous> {
  const random = seededRandom(seed);
  const src = new Int32Array(NUM_EDGES).map((_, edge) => edge % NUM_NODES);
  const dst = src.map((node) => {
    const group = groupOf(node + Number(random() < crossingShare));
    return group + NUM_GROUPS * Math.floor(random() * GROUP_SIZE);
  });
  return Graph.fromEdges({ src, dst }, { undirected: true });
}

function agreement(vectors: Float32Array): number {
  // A vector's nearest is itself, so the second is its neighbour.
  const { indices } = nearestPoints(vectors, vectors, { k: 2, dim: DIM });
  return indices.filter((other, at) => at % 2 === 1 && groupOf(other) === groupOf(at >> 1)).length / NUM_NODES;
}

export class CommunityGraph {
  readonly summary: Communities = {
    groups: new Uint8Array(NUM_NODES).map((_, node) => groupOf(node)),
    numGroups: NUM_GROUPS,
    numEdges: NUM_EDGES,
  };
  readonly #graph: Graph<Homogeneous>;
  readonly #seed: number;
  readonly #projection = new Projection(DIM);

  constructor(crossingShare: number, seed: number) {
    this.#graph = ringOfGroups(crossingShare, seed);
    this.#seed = seed;
  }

  /** `embedNodes` gives vectors only at its end, so each stage is a run of its own from the same seed. */
  async embed(walksPerNode: number): Promise<Embedding> {
    const options = { dim: DIM, walk: { length: WALK_LENGTH }, walksPerNode, learningRate: 0.05, normalize: true };
    const start = performance.now();
    const { vectors } = await embedNodes(this.#graph, { ...options, seed: this.#seed });
    return {
      call: `await embedNodes(graph, { dim: ${DIM}, walksPerNode: ${walksPerNode}, … })`,
      ms: performance.now() - start,
      places: this.#projection.flatten(vectors),
      agreement: agreement(vectors),
    };
  }
}
