import { checkList, checkOptions, checkProbability } from "../check/values.js";
import type { NodeType } from "../graph/layout.js";
import type { Options } from "../graph/sampler.js";
import type { Store } from "../graph/store.js";
import { checkMetapath } from "../walks/metapath.js";
import { planWalks, WALK_KEYS } from "../walks/random-walk.js";

/**
 * The walks that an embedding trains on. Each chunk is a whole call on the graph, so nothing is held in the graph's
 * memory while other calls run.
 */
export class Corpus {
  readonly numRoots: number;
  readonly width: number;
  /** The nodes of the types that walks visit are numbered type after type. This has each type's first number. */
  readonly starts = new Map<NodeType, number>();
  readonly startsByColumn: Int32Array;
  readonly numNodes: number = 0;
  readonly #store: Store;
  readonly #options: Options;

  constructor(store: Store, walk: unknown) {
    const { length = 80, metapath, stopProb, ...rest } = checkOptions(walk, "walk", WALK_KEYS);
    const path = checkMetapath(store.layout, metapath);
    this.#store = store;
    // The lists are copied, since the caller may change them while training runs.
    this.#options = {
      ...rest,
      length,
      metapath: path.map(({ name }) => name),
      stopProb: typeof stopProb === "object" ? checkList(stopProb, "stopProb", checkProbability) : stopProb,
    };
    // Planning checks the other options.
    planWalks(store.layout, [], this.#options);
    this.numRoots = path[0].source.count;
    this.width = (length as number) + 1;
    this.startsByColumn = new Int32Array(this.width);
    for (let column = 0; column < this.width; column++) {
      const type = column === 0 ? path[0].source : path[(column - 1) % path.length].target;
      if (!this.starts.has(type)) {
        this.starts.set(type, this.numNodes);
        this.numNodes += type.count;
      }
      this.startsByColumn[column] = this.starts.get(type) as number;
    }
  }

  walksFrom(roots: Int32Array, seed: number): Int32Array {
    return this.#store.run(planWalks(this.#store.layout, roots, { ...this.#options, seed })).traces;
  }
}
