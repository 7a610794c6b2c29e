// Sorts edges into columns within a bound on memory, as assembly/paged/build.ts describes.

import * as records from "../../engine/boundary.js";
import { Call } from "../../engine/call.js";
import { type Address, NONE } from "../../engine/records.js";
import type { Layout, NodeType } from "../../graph/layout.js";
import { bytesOf } from "../../io/bytes.js";
import { importerKernels } from "../../kernels.js";
import type { Extent, SpillFile } from "./spill.js";

/** An edge's target and relation, which its record follows while it is sorted. */
export const KEY_BYTES = 8;
/** What sorting takes for each edge, beside the edge itself and up to two records. */
const SORT_BYTES = 20;
/** A part of this many edges is sorted within the processor's cache, which a larger one would not repay. */
const LIKED_EDGES = 2 ** 17;
/** Smaller writes cost more than they carry. */
const SMALLEST_BUFFER_BYTES = 2 ** 14;
const [BY_TARGET, BY_RELATION] = [0, 1];

/** The edges whose targets, or within one target whose relations, are in [first, last). */
interface Part {
  readonly first: number;
  readonly last: number;
  readonly extents: Extent[];
  count: number;
}

export interface ColumnSink {
  /** Both are valid only until it returns. */
  take(directoryEntries: Uint8Array, columnRecords: Uint8Array): void;
  /** The records that it has taken. */
  readonly numRecords: number;
}

export interface SortPlan {
  layout: Layout;
  file: Address<"PagedFile">;
  recordBytes: number;
  memoryBytes: number;
  spill: SpillFile;
  /** Awaited between steps, with the edges that have been sorted since the last. */
  pause(numSorted: number): Promise<void>;
}

/** Takes some packed edges, and uses them before it returns. */
export type Deal = (edges: Address<Int32Array>, count: number) => void;
export type Feed = (deal: Deal) => Promise<void>;

export class ColumnSorter {
  readonly #edgeBytes: number;
  /** The most edges, or nodes, that are sorted at once. */
  readonly #capacity: number;

  constructor(
    private readonly call: Call,
    private readonly plan: SortPlan,
  ) {
    this.#edgeBytes = KEY_BYTES + plan.recordBytes;
    this.#capacity = Math.max(
      Math.floor(plan.memoryBytes / 2 / (this.#edgeBytes + 2 * plan.recordBytes + SORT_BYTES)),
      16,
    );
  }

  /** Deals all edges into temporary parts. `all.count` need only be about right. The function that it gives sorts them. */
  async deal(feed: Feed, all: Omit<Part, "extents">): Promise<(sink: ColumnSink) => Promise<void>> {
    const parts = await this.#split(all, BY_TARGET, feed);
    return async (sink) => {
      for (const part of parts) await this.#sort(part, sink);
    };
  }

  async #split({ first, last, count }: Omit<Part, "extents">, keyWord: number, feed: Feed): Promise<Part[]> {
    const { file, spill, memoryBytes } = this.plan;
    const mostParts = Math.max(Math.floor(memoryBytes / 2 / SMALLEST_BUFFER_BYTES), 4);
    const wanted = Math.min(Math.max((2 * count) / Math.min(this.#capacity, LIKED_EDGES), 16), mostParts);
    const shift = Math.max(Math.ceil(Math.log2((last - first) / wanted)), 0);
    const parts = Array.from({ length: Math.ceil((last - first) / 2 ** shift) }, (_, i): Part => {
      return {
        first: first + i * 2 ** shift,
        last: Math.min(first + (i + 1) * 2 ** shift, last),
        extents: [],
        count: 0,
      };
    });
    const fairShare = Math.floor(memoryBytes / 2 / Math.max(parts.length, 1) / this.#edgeBytes);
    const capacity = Math.max(Math.min(fairShare, this.#capacity, LIKED_EDGES / 32), 1);
    const bufferBytes = capacity * this.#edgeBytes + 16;

    const call = new Call(this.call.memory);
    try {
      const buffers = call.allocateBytes(parts.length * bufferBytes) as Address<Int32Array>;
      const counts = call.copyIn(new Int32Array(parts.length));
      const dealer = call.write(records.Dealer, { keyWord, first, shift, capacity, buffers, counts, full: NONE });
      const empty = (part: number): void => {
        const held = call.view(Int32Array, counts, parts.length);
        const bytes = call.view(Uint8Array, (buffers + part * bufferBytes) as Address, held[part] * this.#edgeBytes);
        if (bytes.length > 0) parts[part].extents.push(spill.write(bytes));
        parts[part].count += held[part];
        held[part] = 0;
      };
      await feed((edges, numEdges) => {
        for (let next = 0; next < numEdges; ) {
          next = call.kernels(importerKernels).dealEdges(file, dealer, edges, next, numEdges);
          const { full } = call.read(records.Dealer, dealer);
          if (full !== NONE) empty(full);
        }
      });
      for (const part of parts.keys()) empty(part);
      return parts;
    } finally {
      call.end();
    }
  }

  /** Gives a part's edges to `use`, an extent at a time. With `isLast`, they are then dropped. */
  async #read({ extents }: Part, use: Deal, isLast = true): Promise<void> {
    for (const extent of extents) {
      new Call(this.call.memory).run((call) => use(this.#load(call, [extent], isLast), extent[1] / this.#edgeBytes));
      await this.plan.pause(0);
    }
  }

  #load(call: Call, extents: Extent[], isLast = true): Address<Int32Array> {
    const edges = call.allocateBytes(extents.reduce((sum, [, length]) => sum + length, 0));
    let end = edges;
    for (const extent of extents) {
      this.plan.spill.read(extent, call.view(Uint8Array, end as Address, extent[1]));
      if (isLast) this.plan.spill.release(extent);
      end += extent[1];
    }
    return edges as Address<Int32Array>;
  }

  async #sort(part: Part, sink: ColumnSink): Promise<void> {
    const numNodes = part.last - part.first;
    if (Math.max(part.count, numNodes) <= this.#capacity) return this.#build(part, part.extents, true, sink);
    if (numNodes === 1) return this.#sortHub(part, sink);
    for (const piece of await this.#split(part, BY_TARGET, (deal) => this.#read(part, deal)))
      await this.#sort(piece, sink);
  }

  async #build({ first, last }: Part, extents: Extent[], isWhole: boolean, sink: ColumnSink): Promise<void> {
    const count = extents.reduce((sum, [, length]) => sum + length, 0) / this.#edgeBytes;
    new Call(this.call.memory).run((call) => {
      const edges = this.#load(call, extents);
      const built = call
        .kernels(importerKernels)
        .buildStretch(this.plan.file, edges, count, first, last, sink.numRecords, isWhole);
      const stretch = call.read(records.Stretch, built);
      sink.take(
        call.view(Uint8Array, stretch.entries, isWhole ? 8 * (last - first) : 0),
        call.view(Uint8Array, stretch.records, stretch.numRecords * this.plan.recordBytes),
      );
    });
    await this.plan.pause(count);
  }

  /** One node with more edges than memory holds. They are already in order within each relation. */
  async #sortHub(hub: Part, sink: ColumnSink): Promise<void> {
    const { layout, file, recordBytes } = this.plan;
    const { soleRelation } = layout.types.findLast(({ start }) => start <= hub.first) as NodeType;
    const lengths = this.call.copyIn(new Int32Array(layout.relations.length));
    if (soleRelation === NONE)
      await this.#read(
        hub,
        (edges, count) => this.call.kernels(importerKernels).countByRelation(file, edges, count, lengths),
        false,
      );
    const runs = [...this.call.view(Int32Array, lengths, layout.relations.length).entries()].filter(
      ([, length]) => length > 0,
    );
    const heads = new Int32Array((runs.length * recordBytes) / 4);
    for (const [i, run] of runs.entries()) heads.set(run, (i * recordBytes) / 4);
    sink.take(bytesOf(BigUint64Array.of(BigInt(sink.numRecords) | (BigInt(runs.length) << 48n))), bytesOf(heads));

    const write = async (part: Part): Promise<void> => {
      if (part.count <= this.#capacity) await this.#build(hub, part.extents, false, sink);
      else if (part.last - part.first === 1)
        for (const extent of part.extents) await this.#build(hub, [extent], false, sink);
      else
        for (const piece of await this.#split(part, BY_RELATION, (deal) => this.#read(part, deal))) await write(piece);
    };
    await write({ ...hub, first: runs[0]?.[0] ?? 0, last: (runs.at(-1)?.[0] ?? 0) + 1 });
  }
}
