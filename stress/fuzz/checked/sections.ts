// A block's sections touch each other, so kernels are given a copy of each with red zones of its own. Finished
// graphs and lazy indexes are read-only, and a call must leave the node table and marks clear.
import type { TypedArray } from "../../../src/check/arrays.js";
import * as records from "../../../src/engine/boundary.js";
import type { Call } from "../../../src/engine/call.js";
import { ABSENT, type Address } from "../../../src/engine/records.js";
import { GraphCall, type Placement, place as placeWhole, tableBytes } from "../../../src/graph/graph-call.js";
import type { Layout, Section } from "../../../src/graph/layout.js";
import { allocateGuarded } from "./allocations.js";
import { shadowOf } from "./module.js";
import { fault } from "./shadow.js";

export { GraphCall, tableBytes };

type AnySection = Section<TypedArray>;

/** By layout, and then by memory: a graph has one placement in each at a time. */
const copies = new WeakMap<Layout, WeakMap<object, Map<AnySection, Address>>>();

/** Kernels read these in whole words, which the padding of a block allows. */
const bitsets = new WeakSet<AnySection>();

const bytesOf = (section: AnySection): number =>
  bitsets.has(section) ? 4 * Math.ceil(section.length / 4) : section.length * section.Type.BYTES_PER_ELEMENT;

function sectionsOf({ offsets, sources, edgeIds, relationOf, removed, edgeAttributes, types }: Layout): AnySection[] {
  const ofNodes = types.flatMap(({ attributes, labels }) => [...attributes.values(), labels?.offsets, labels?.text]);
  const ofEdges = [...edgeAttributes.values()].map(({ values }) => values);
  return [offsets, sources, edgeIds, relationOf, removed, ...ofEdges, ...ofNodes].filter(
    (section) => section !== undefined,
  );
}

export function copiesOf({ layout, memory }: Pick<Placement, "layout" | "memory">): Map<AnySection, Address> {
  return copies.get(layout)?.get(memory) ?? fault("a graph that has not been placed");
}

export function copyReadOnly(call: Call, from: number, to: Address, section: AnySection): void {
  call.copyTo(to, call.view(Uint8Array, from as Address, bytesOf(section)));
  forbidWrites(call, to, section);
}

export function forbidWrites(call: Call, address: Address, section: AnySection): void {
  shadowOf(call).forbidWrites(address, address + bytesOf(section));
}

export function allowWrites(call: Call, address: Address, section: AnySection): void {
  shadowOf(call).allowArray(address, bytesOf(section), { hasSpare: false });
}

/** Stands in for the real `place`, where the store and the workers import it. */
export function place(call: Call, layout: Layout, block: Address<Uint8Array>): Placement {
  const addresses = new Map<AnySection, Address>();
  if (layout.removed) bitsets.add(layout.removed);
  for (const section of sectionsOf(layout)) {
    addresses.set(section, allocateGuarded(call, bytesOf(section), { hasSpare: false }));
    copyReadOnly(call, block + section.offset, addresses.get(section) as Address, section);
  }
  shadowOf(call).forbidWrites(block, block + layout.bytes.length);
  copies.set(layout, (copies.get(layout) ?? new WeakMap()).set(call.memory, addresses));

  const placement = placeWhole(call, layout, block);
  const copied = new GraphCall(placement);
  const begins = copied.addressOf(layout.offsets);
  const graph = call.write(records.Graph, {
    ...call.read(records.Graph, placement.graph),
    begins,
    ends: (begins + 4) as Address<Int32Array>,
    sources: copied.addressOf(layout.sources),
    edgeIds: copied.addressOf(layout.edgeIds),
    relationOf: copied.addressOf(layout.relationOf),
    removed: copied.addressOf(layout.removed) as Address as Address<"Bitset">,
  });
  return { ...placement, graph };
}

const { addressOf, index, run } = GraphCall.prototype;

GraphCall.prototype.addressOf = function <Instance extends TypedArray>(section?: Section<Instance>): Address<Instance> {
  if (!section) return ABSENT;
  // A live graph's arrays are allocations of their own, and it and its indexes are written to as it changes.
  if (this.layout.isLive) return addressOf.call(this, section) as Address<Instance>;
  if ((section as AnySection) === this.layout.bytes) return this.block as Address<never>;
  return (copiesOf(this).get(section) as Address<Instance>) ?? fault("a section that is not in the graph's layout");
};

GraphCall.prototype.index = function <Kind>(...[key, build]: Parameters<typeof index<Kind>>): Address<Kind> {
  const isNew = !this.layout.isLive && !this.memory.supply.findIndex(key);
  const address = index.call(this, key, build);
  for (const { start, end } of (isNew && this.memory.supply.findIndex(key)?.regions) || [])
    shadowOf(this).forbidWrites(start, end);
  return address as Address<Kind>;
};

GraphCall.prototype.run = function <Result>(body: (call: GraphCall) => Result): Result {
  const result = run.call(this, body);
  const { nodeTable } = this.read(records.Graph, this.graph);
  const dirty = this.view(Int32Array, nodeTable, tableBytes(this.layout) / 4).findIndex(Boolean);
  if (dirty >= 0) fault(`word ${dirty} of the node table and marks was left set`);
  return result as Result;
};
