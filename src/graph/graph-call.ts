import type { ArrayType, FloatArray, TypedArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import { Call } from "../engine/call.js";
import type { Memory } from "../engine/memory.js";
import { ABSENT, type Address, NONE } from "../engine/records.js";
import type { LiveKernels } from "../kernels.js";
import type { Layout, Relation, Section } from "./layout.js";

/** A graph's block in a linear memory, with what one thread's kernels need beside it. */
export interface Placement {
  readonly memory: Memory;
  readonly layout: Layout;
  readonly block: Address<Uint8Array>;
  readonly graph: Address<"Graph">;
}

/**
 * A lazy index: something that only some calls need, which is built on first use and evicted when room is short. No
 * result depends on which exist, and none holds the address of another.
 */
export interface Index<Kind> {
  /** Tells it from the graph's other indexes. */
  readonly key: string;
  /** Of what this allocates, only the part within `keep` lasts. */
  build(call: GraphCall, keep: Keep): Address<Kind>;

  // How it keeps up with a live graph. With neither of these, any change evicts it.
  /**
   * Runs after each change, and is false if the index has to be built again. The index must hold no global ids.
   * It is handed the live kernels, so that a bundle without a live graph need not hold them.
   */
  follow?(
    live: LiveKernels,
    call: GraphCall,
    index: Address<Kind>,
    change: Address<"Change">,
    keep: Keep,
  ): boolean | 0 | 1;
  /** Runs before the index is next read, on the nodes that have changed. */
  refresh?(call: GraphCall, index: Address<Kind>, nodes: Address<Int32Array>, count: number): void;
}

type Keep = <Result>(allocate: () => Result) => Result;

/** Indexes in any nesting of records and arrays. Undefined stands for one that this call does without. */
export type Indexes = Index<unknown> | undefined | readonly Indexes[] | { readonly [name: string]: Indexes };

/** The same nesting, of addresses. */
export type Found<Wanted> = Wanted extends undefined
  ? Address<never>
  : Wanted extends Index<infer Kind>
    ? Address<Kind>
    : { [Name in keyof Wanted]: Found<Wanted[Name]> };

/** The bytes of a thread's node table and marks. */
export function tableBytes({ numIds, numPositions }: Pick<Layout, "numIds" | "numPositions">): number {
  return 4 * numIds + 4 * Math.ceil((Math.max(numIds, numPositions) + 1) / 32);
}

export function describeRelation({ source, target, mirror, count, idLimit }: Relation): records.Relation {
  const turned = mirror ?? NONE;
  return {
    sourceType: source.index,
    targetType: target.index,
    mirror: turned,
    transposed: turned,
    numEdges: count,
    idLimit,
  };
}

/** Absent for a section that the graph lacks. */
function addressIn<Instance extends TypedArray>(
  block: Address,
  section: Section<Instance> | undefined,
): Address<Instance> {
  return section ? ((block + section.offset) as Address<Instance>) : ABSENT;
}

/** Allocates what this thread's kernels need to work on a block: a node table, marks, and their view of the graph. */
export function place(call: Call, layout: Layout, block: Address<Uint8Array>): Placement {
  const nodeTable = call.allocate(Int32Array, tableBytes(layout) / 4);
  call.view(Uint8Array, nodeTable, tableBytes(layout)).fill(0);
  const begins = addressIn(block, layout.offsets);
  const graph = call.write(records.Graph, {
    numNodes: layout.numNodes,
    numEdges: layout.numEdges,
    numTypes: layout.types.length,
    numRelations: layout.relations.length,
    types: call.writeTable(records.NodeType, layout.types),
    relations: call.writeTable(records.Relation, layout.relations.map(describeRelation)),
    begins,
    ends: (begins + Int32Array.BYTES_PER_ELEMENT) as Address<Int32Array>,
    sources: addressIn(block, layout.sources),
    edgeIds: addressIn(block, layout.edgeIds),
    relationOf: addressIn(block, layout.relationOf),
    directories: ABSENT,
    runWords: ABSENT,
    nodeTable,
    marks: (nodeTable + 4 * layout.numNodes) as Address<"Bitset">,
    removed: addressIn(block, layout.removed) as Address as Address<"Bitset">,
  });
  return { memory: call.memory, layout, block, graph };
}

/** A call on a graph. */
export class GraphCall extends Call {
  readonly layout: Layout;
  readonly block: Address<Uint8Array>;
  readonly graph: Address<"Graph">;

  constructor({ memory, layout, block, graph }: Placement) {
    super(memory);
    this.layout = layout;
    this.block = block;
    this.graph = graph;
  }

  override run<Result>(body: (call: this) => Result): Result {
    try {
      return super.run(body);
    } catch (error) {
      // A kernel that stopped half way has not cleared what it touched.
      this.view(Uint8Array, this.read(records.Graph, this.graph).nodeTable, tableBytes(this.layout)).fill(0);
      throw error;
    }
  }

  /** Builds the index if it is missing. It stays until the call ends. */
  find<Kind>(index: Index<Kind> | undefined): Address<Kind> {
    return index ? this.index(`${this.block} ${index.key}`, (keep) => index.build(this, keep)) : ABSENT;
  }

  findAll<const Wanted extends Indexes>(wanted: Wanted): Found<Wanted> {
    const findIn = (part: Indexes): unknown => {
      if (part === undefined || isIndex(part)) return this.find(part);
      if (Array.isArray(part)) return part.map(findIn);
      const found: Record<string, unknown> = {};
      for (const name in part) found[name] = findIn((part as Record<string, Indexes>)[name]);
      return found;
    };
    return findIn(wanted) as Found<Wanted>;
  }

  addressOf<Instance extends TypedArray>(section: Section<Instance> | undefined): Address<Instance> {
    return addressIn(this.block, section);
  }

  /** Valid until the next allocation. */
  viewOf<Instance extends TypedArray>(section: Section<Instance>): Instance {
    return this.view(section.Type, this.addressOf(section), section.length);
  }

  /** An attribute, as kernels read it. */
  valuesOf(section: Section<FloatArray> | undefined): records.Values {
    return { address: this.addressOf(section), isFloat64: isFloat64(section?.Type) };
  }

  writeValues(section: Section<FloatArray> | undefined): Address<"Values"> {
    return this.write(records.Values, this.valuesOf(section));
  }
}

export function isFloat64(Type: Pick<ArrayType<FloatArray>, "BYTES_PER_ELEMENT"> | undefined): boolean {
  return Type?.BYTES_PER_ELEMENT === 8;
}

function isIndex(wanted: NonNullable<Indexes>): wanted is Index<unknown> {
  return typeof (wanted as Index<unknown>).build === "function";
}
