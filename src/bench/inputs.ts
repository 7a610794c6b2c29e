// Seeded synthetic inputs with heavy-tailed degrees and no locality, each made on first use.
import { Graph, type Heterogeneous, type Homogeneous } from "../index.js";
import { endpoints, seededRandom } from "./random.js";

export interface EdgeList {
  src: Int32Array;
  dst: Int32Array;
}

/** Gives fresh roots at each call, so that no case runs from a warm cache. */
export function rootBatches(numNodes: number, size: number): (call: number) => Int32Array {
  const random = seededRandom(1);
  const numBatches = Math.ceil(2 ** 18 / size);
  const pool = Int32Array.from({ length: numBatches * size }, () => random() * numNodes);
  return (call) => pool.subarray((call % numBatches) * size, ((call % numBatches) + 1) * size);
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

export class Inputs {
  constructor(readonly scale: number) {}

  sized(count: number): number {
    return Math.max(2, Math.round(count * this.scale));
  }

  #edges(count: number, [numSources, sourceSkew]: number[], [numTargets, targetSkew]: number[]): EdgeList {
    return {
      src: endpoints(this.sized(numSources), this.sized(count), sourceSkew, count),
      dst: endpoints(this.sized(numTargets), this.sized(count), targetSkew, count + 1),
    };
  }

  /** At scale 4, this has the node and edge counts of ogbn-mag. */
  readonly academic = once((): Graph<Heterogeneous> => {
    const [paper, author, field, institution] = [184_097, 283_662, 14_991, 2_185];
    const relations = {
      "author:writes:paper": this.#edges(1_786_415, [author, 1.3], [paper, 1]),
      "paper:cites:paper": this.#edges(1_354_068, [paper, 0.9], [paper, 1.4]),
      "paper:has_topic:field": this.#edges(1_876_270, [paper, 0.2], [field, 2.2]),
      "author:affiliated_with:institution": this.#edges(261_000, [author, 0.4], [institution, 1.9]),
    };
    const counts = Object.entries({ paper, author, field, institution }).map(([type, count]) => [
      type,
      this.sized(count),
    ]);
    return Graph.fromRelations(relations, { numNodes: Object.fromEntries(counts), addReverse: true });
  });

  /** At scale 4, this has the node and edge counts of MovieLens 10M. */
  readonly ratings = once((): Graph<Heterogeneous> => {
    const [user, item] = [17_470, 2_669];
    const numNodes = { user: this.sized(user), item: this.sized(item) };
    return Graph.fromRelations(
      { "user:rates:item": this.#edges(2_500_014, [user, 1.1], [item, 1.7]) },
      { numNodes, addReverse: true },
    );
  });

  readonly socialEdges = once(() => this.#edges(2_500_000, [250_000, 1.1], [250_000, 1.1]));

  /** Undirected, with 20 stored edges a node and the attribute `weight`. */
  readonly social = once((): Graph<Homogeneous> => {
    const edges = this.socialEdges();
    const random = seededRandom(2);
    const weight = Float32Array.from(edges.src, () => 0.01 + random());
    return Graph.fromEdges({ ...edges, attributes: { weight } }, { numNodes: this.sized(250_000), undirected: true });
  });
}
