// How a sampler describes itself, so that the loader and the command can run any without knowing which it is.
import { checkIds, type FloatArray } from "../check/arrays.js";
import { invalid } from "../errors.js";
import { gatherRows } from "../tensors.js";
import type { Layout, NodeType } from "./layout.js";
import { byType } from "./names.js";
import type { Standing } from "./standing.js";
import type { Plan } from "./store.js";

export type Options = Record<string, unknown>;

export interface Sampler<Result = unknown> {
  /** For a sampler whose options decide the type of its roots, which are then bare ids. Others take roots by type. */
  rootType?(layout: Layout, options: Options): NodeType;
  /** Whether its sample is a subgraph, for which features can be gathered. */
  readonly makesSubgraph?: boolean;
  /** Whether its result has the sample as `sample`, beside other parts of a batch. */
  readonly isBatch?: boolean;
  /** Readies all of a loader's roots for being cut into batches. */
  split(layout: Layout, roots: unknown, options: Options): Splittable;
  /** Checks a call's arguments. */
  plan(layout: Layout, roots: unknown, options: unknown, standing?: Standing): Plan<Result>;
}

export interface Splittable {
  /** The number of roots. */
  readonly count: number;
  /** What it has taken out of the options, to be given to `plan` as `standing`. */
  readonly lists?: Standing["lists"];
  /** The arguments for the roots at these positions, with any option that goes by root cut to match. */
  take(positions: Int32Array): { roots: unknown; options: Options };
}

/** A loader's roots, which are of one type. */
export class RootList {
  constructor(
    readonly ids: Int32Array,
    /** The key that they go under, unless they are bare. */
    readonly type?: NodeType | undefined,
  ) {}

  static bare(roots: unknown): RootList {
    return new RootList(checkIds(roots, "roots"));
  }

  static byType(layout: Layout, roots: unknown): RootList {
    if (!layout.schema.heterogeneous) return RootList.bare(roots);
    const lists = byType.read(layout, roots, "roots", (ids, name) => checkIds(ids, name));
    const types = layout.types.filter(({ index }) => lists[index]?.length);
    if (types.length > 1)
      throw invalid("roots", `has ${types.map(({ name }) => name).join(" and ")}, but a loader takes one node type`);
    return new RootList(lists[types[0]?.index] ?? new Int32Array(), types[0]);
  }

  /** Cuts a list with a value for each root, and puts it under the roots' key. */
  slice(values: Int32Array | FloatArray, positions: Int32Array): unknown {
    const part = gatherRows(values, 1, positions);
    return this.type ? { [this.type.name]: part } : part;
  }

  /** For options that are the same in every batch. */
  with(options: Options): Splittable {
    return { count: this.ids.length, take: (positions) => ({ roots: this.slice(this.ids, positions), options }) };
  }
}
