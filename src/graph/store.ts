// Decides where a graph's block lives. A large one has a memory of its own, so dropping the graph gives that back. A
// small one is an ordinary buffer, which is copied into a common memory when a kernel needs it.
import type { TypedArray } from "../check/arrays.js";
import { Call } from "../engine/call.js";
import { ifGranted, withScratch } from "../engine/common.js";
import { Memory } from "../engine/memory.js";
import { MEMORY_LIMIT } from "../engine/pages.js";
import type { Address } from "../engine/records.js";
import { commonMemoryFor } from "../engine/tenure.js";
import { HopkitError, plural, tooLarge } from "../errors.js";
import { type Found, GraphCall, type Indexes, type Placement, place, tableBytes } from "./graph-call.js";
import type { Layout, Section } from "./layout.js";

const SMALLEST_OWN_BYTES = 4 * 2 ** 20;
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

function ownMemory(bytes: number): Memory | undefined {
  return bytes < SMALLEST_OWN_BYTES ? undefined : ifGranted(() => Memory.create(bytes));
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
    // Building around a huge hub takes much scratch, which only a move gives back.
    const { takenBytes, pages } = memory.owner;
    const tighter = pages.peak - takenBytes > takenBytes / 8 + 2 ** 21 ? ownMemory(takenBytes) : undefined;
    const store = new Store(built.layout, built);
    return tighter ? new Store(built.layout, copyInto(tighter, built.layout, store.view(built.layout.bytes))) : store;
  }

  /** Runs kernels on the graph, wherever it lives. */
  use<Result>(run: (call: GraphCall) => Result): Result {
    if (this.own) return new GraphCall(this.own).run(run);
    const common = commonMemoryFor(this, this.layout.bytes.length);
    const { copies } = common;
    return common.use((memory) => {
      if (!copies.has(this)) copies.set(this, copyInto(memory, this.layout, this.#bytes as Uint8Array));
      return new GraphCall(copies.get(this) as Placement).run(run);
    });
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
