// Where a live graph lies, and how its lazy indexes keep up with its changes.
import * as records from "../engine/boundary.js";
import type { Call } from "../engine/call.js";
import type { Memory } from "../engine/memory.js";
import type { Region } from "../engine/pages.js";
import { ABSENT, type Address } from "../engine/records.js";
import { HopkitError } from "../errors.js";
import { GraphCall, type Index, type Placement } from "../graph/graph-call.js";
import type { Growth, Layout } from "../graph/layout.js";
import { Store } from "../graph/store.js";
import { liveKernels } from "../kernels.js";
import type { Mutable } from "./arrays.js";
import type { Room } from "./room.js";
import { snapshot } from "./snapshot.js";

interface Built {
  readonly index: Index<unknown>;
  /** For an index that is refreshed. */
  readonly stale: Address<"StaleNodes"> | undefined;
}

class LiveCall extends GraphCall {
  constructor(
    placement: Placement,
    private readonly built: Map<string, Built>,
  ) {
    super(placement);
  }

  override find<Kind>(index: Index<Kind> | undefined): Address<Kind> {
    if (!index) return ABSENT;
    const address = this.index(index.key, (keep) => {
      const fresh = index.build(this, keep);
      const stale = index.refresh && keep(() => this.kernels(liveKernels).createStaleNodes(this.graph));
      this.built.set(index.key, { index: index as Index<unknown>, stale });
      return fresh;
    });
    const { stale } = this.built.get(index.key) as Built;
    if (!stale) return address;
    const { nodes, count } = this.read(records.StaleNodes, stale);
    if (count > 0) index.refresh?.(this, address, nodes, count);
    this.kernels(liveKernels).clearStale(stale);
    return address;
  }
}

export class LiveStore extends Store {
  declare readonly layout: Mutable<Layout>;
  declare readonly own: Placement;
  readonly #built = new Map<string, Built>();
  readonly #labelRegions: Region[] = [];

  constructor(
    layout: Layout,
    memory: Memory,
    readonly room: Room,
  ) {
    super(layout, { memory, layout, block: ABSENT, graph: room.graph });
    room.onMove = (hasNewPositions) => this.#evict(({ index }) => hasNewPositions || !index.follow);
  }

  override use<Result>(run: (call: GraphCall) => Result): Result {
    return new LiveCall(this.own, this.#built).run(run);
  }

  override packed(): Store {
    const packed = snapshot(this);
    packed.layout.grown = this.layout.grown;
    return packed;
  }

  noteGrowth(side: keyof Growth, index: number): void {
    const { grown } = this.layout;
    if (!grown[side].has(index)) this.layout.grown = { ...grown, [side]: new Set(grown[side]).add(index) };
  }

  /** Runs a kernel that makes or grows a table of labels. What it allocated stays even if it fails, as the table may use it. */
  growLabels<Result>(call: Call, grow: () => Result): Result {
    let failure: unknown;
    const result = call.keep(() => {
      try {
        return grow();
      } catch (error) {
        failure = error;
      }
    }, this.#labelRegions);
    if (failure) throw failure;
    return result as Result;
  }

  /**
   * Ends a change, which has by now been made, so this cannot fail. `relations` are those whose edges may have changed, and
   * `nodes` the global ids that were added or removed.
   */
  finish(
    call: GraphCall,
    change: Address<"Change">,
    relations: Iterable<number>,
    nodes: { address: Address<Int32Array>; count: number } = { address: ABSENT, count: 0 },
  ): void {
    const { layout } = this;
    for (const index of relations) {
      const relation = layout.relations[index];
      if (!relation) continue;
      const { numEdges, idLimit } = call.read(records.Relation, this.room.relations, index);
      layout.numEdges += numEdges - relation.count;
      if (idLimit > relation.idLimit) this.noteGrowth("relations", index);
      Object.assign(relation, { count: numEdges, idLimit });
    }
    this.#evict(({ index, stale }, { address, regions }) => {
      if (stale) call.kernels(liveKernels).markStale(stale, change, nodes.address, nodes.count);
      if (stale) return false;
      try {
        return !index.follow?.(call.kernels(liveKernels), call, address as Address, change, (allocate) =>
          call.keep(allocate, regions as Region[]),
        );
      } catch (error) {
        if (error instanceof HopkitError) return true;
        throw error;
      }
    });
    call.kernels(liveKernels).finishChange(this.room.columns, change);
  }

  #evict(isOutdated: (built: Built, kept: { address: number; regions: readonly Region[] }) => boolean): void {
    const { owner } = this.own.memory;
    for (const [key, built] of this.#built) {
      const kept = owner.indexes.get(key);
      // While it follows a change, an index must not be evicted to make room for itself.
      if (kept) kept.users++;
      const isGone = !kept || isOutdated(built, kept);
      if (kept) kept.users--;
      if (!isGone) continue;
      this.#built.delete(key);
      owner.evict(key);
    }
  }
}
