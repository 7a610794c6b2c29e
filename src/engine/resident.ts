import type { TypedArray } from "../check/arrays.js";
import { type Layout, NO_MIRROR, type Section } from "../graph/layout.js";
import type { Address, Kernels } from "./kernels.js";
import type { Workspace } from "./workspace.js";

/** The bytes of a graph's node table and marks. */
export function tableBytes(numNodes: number, numEdges: number): number {
  return 4 * numNodes + 4 * Math.ceil((Math.max(numNodes, numEdges) + 1) / 32);
}

/** A graph's block in a workspace, as one thread's kernels see it. */
export class Resident {
  /** The kernels' `Graph` record. */
  readonly graph: Address;
  readonly #tables: Address;

  constructor(
    readonly workspace: Workspace,
    readonly layout: Layout,
    readonly block: Address,
    readonly indexes = new Map<string, Address>(),
  ) {
    const { numNodes, numEdges, types, relations } = layout;
    this.#tables = workspace.allocate(tableBytes(numNodes, numEdges));
    this.graph = workspace.record([
      numNodes,
      numEdges,
      types.length,
      relations.length,
      workspace.record(types.flatMap(({ start, count, soleRelation }) => [start, count, soleRelation])),
      workspace.record(
        relations.flatMap(({ source, target, mirror }) => [source.index, target.index, mirror ?? NO_MIRROR]),
      ),
      this.addressOf(layout.offsets),
      this.addressOf(layout.sources),
      this.addressOf(layout.edgeIds),
      this.addressOf(layout.relationOf),
      this.#tables,
      this.#tables + 4 * numNodes,
    ]);
    this.clearTables();
  }

  get kernels(): Kernels {
    return this.workspace.kernels;
  }

  /** 0 for a section that the graph lacks. */
  addressOf(section: Section<TypedArray> | undefined): Address {
    return section ? this.block + section.offset : 0;
  }

  /** Valid until the next allocation. */
  view<Instance extends TypedArray>(section: Section<Instance>): Instance {
    return this.workspace.view(section.Type, this.addressOf(section), section.length);
  }

  /** The two words of a kernel's `Values`. */
  values(section: Section<TypedArray> | undefined): [Address, number] {
    return [this.addressOf(section), Number(section?.Type.BYTES_PER_ELEMENT === 8)];
  }

  /** A lazy index, built on first use. This rewinds the arena, so ask for indexes before copying anything in. */
  index(key: string, allocate: () => Address, fill?: (index: Address) => void): Address {
    let address = this.indexes.get(key);
    if (address === undefined) {
      address = this.workspace.keep(allocate, fill);
      this.indexes.set(key, address);
    }
    return address;
  }

  clearTables(): void {
    this.workspace.view(Uint8Array, this.#tables, tableBytes(this.layout.numNodes, this.layout.numEdges)).fill(0);
  }
}
