// A graph's block, in a memory of its own or as an ordinary buffer, and the calls that run on it.
import type { TypedArray } from "../check/arrays.js";
import { Call } from "../engine/call.js";
import { ownMemory, withCopy, withScratch } from "../engine/common.js";
import type { Memory } from "../engine/memory.js";
import { MEMORY_LIMIT } from "../engine/pages.js";
import type { Address } from "../engine/records.js";
import { HopkitError, plural, tooLarge } from "../errors.js";
import { type Found, GraphCall, type Indexes, type Placement, place, tableBytes } from "./graph-call.js";
import type { Layout, Section } from "./layout.js";

/** What a graph must leave free for sampling. */
const SCRATCH_RESERVE = 16 * 2 ** 20;

/** A call whose arguments have been checked: the indexes that it needs, and what to do once they are there. */
export interface Plan<Result> {
  readonly indexes: Indexes;
  run(call: GraphCall, found: never): Result;
}

export function plan<const Wanted extends Indexes, Result>(
  indexes: Wanted,
  run: (call: GraphCall, found: Found<Wanted>) => Result,
): Plan<Result> {
  return { indexes, run } as unknown as Plan<Result>;
}

/** Refuses a graph that cannot fit, before any work is done on it. */
export function checkFits(layout: Layout): void {
  const { numNodes, numEdges } = layout;
  // Sorting edges into columns takes up to a bit a node.
  const scratch = SCRATCH_RESERVE + Math.ceil(numNodes / 8);
  const excess = layout.bytes.length + tableBytes(layout) + scratch - MEMORY_LIMIT;
  if (excess <= 0) return;
  throw new HopkitError(
    "TOO_LARGE",
    `a graph of ${numNodes} nodes and ${numEdges} edges is ${plural(excess, "byte")} too large to be sampled in WebAssembly's 4 GiB`,
  );
}

function copyInto(memory: Memory, layout: Layout, bytes: Uint8Array): Placement {
  return new Call(memory).run((call) => call.keep(() => place(call, layout, call.copyIn(bytes))));
}

export class Store {
  /** Undefined for a graph that is an ordinary buffer. */
  readonly own: Placement | undefined;
  readonly #bytes: Uint8Array | undefined;

  constructor(
    readonly layout: Layout,
    home: Placement | Uint8Array,
  ) {
    if (home instanceof Uint8Array) this.#bytes = home;
    else this.own = home;
  }

  /** Takes over a finished block. */
  static of(layout: Layout, bytes: Uint8Array): Store {
    const memory = ownMemory(bytes.length + tableBytes(layout));
    return new Store(layout, memory ? copyInto(memory, layout, bytes) : bytes);
  }

  /** Makes a graph from a zeroed block: `start` writes enough to give its layout, and `fill` does the rest. */
  static create(
    byteLength: number,
    start: (call: Call, block: Address<Uint8Array>) => Layout,
    fill: (call: GraphCall) => void,
  ): Store {
    if (byteLength + SCRATCH_RESERVE > MEMORY_LIMIT) throw tooLarge("the graph", byteLength + SCRATCH_RESERVE);
    const memory = ownMemory(byteLength);
    if (!memory) {
      return withScratch((call) => {
        const block = call.allocate(Uint8Array, byteLength);
        call.view(Uint8Array, block, byteLength).fill(0);
        const layout = start(call, block);
        new GraphCall(place(call, layout, block)).run(fill);
        return new Store(layout, call.copyOut(Uint8Array, block, byteLength));
      });
    }

    const built = new Call(memory).run((call) => {
      const block = call.keep(() => call.allocate(Uint8Array, byteLength));
      const layout = start(call, block);
      return call.keep(() => place(call, layout, block));
    });
    new GraphCall(built).run(fill);
    return new Store(built.layout, built);
  }

  /** Runs kernels on the graph, wherever it lives. */
  use<Result>(run: (call: GraphCall) => Result): Result {
    const runAt = (placement: Placement): Result => new GraphCall(placement).run(run);
    if (this.own) return runAt(this.own);
    return withCopy(this, (memory) => copyInto(memory, this.layout, this.#bytes as Uint8Array), runAt);
  }

  run<Result>({ indexes, run }: Plan<Result>): Result {
    return this.use((call) => run(call, call.findAll(indexes as undefined) as never));
  }

  /** Frees the indexes whose keys have this part, once no call is reading them. */
  forget(part: string): void {
    const { owner } = this.own?.memory ?? this.use((call) => call.memory);
    owner.forget(part);
  }

  /** The graph as one block, which a live graph has to make. */
  packed(): Store {
    return this;
  }

  /** Reads part of the block in place. Valid until the graph is next used. */
  view<Instance extends TypedArray>({ Type, offset, length }: Section<Instance>): Instance {
    const { own } = this;
    return new Type(
      own ? own.memory.data.buffer : (this.#bytes as Uint8Array).buffer,
      (own?.block ?? 0) + offset,
      length,
    );
  }
}
