// Copies a packed graph into a memory of its own, as a live one. The edges keep their positions, so each run starts with
// no room to spare.
import * as records from "../engine/boundary.js";
import { Call } from "../engine/call.js";
import { Memory } from "../engine/memory.js";
import { ABSENT, type Address, NONE } from "../engine/records.js";
import { describeRelation, type GraphCall } from "../graph/graph-call.js";
import { HASH_SEED } from "../graph/labels.js";
import { Layout, type NodeType, type Relation, type Section } from "../graph/layout.js";
import { isRemovedIn } from "../graph/removed.js";
import type { Store } from "../graph/store.js";
import { enterLabels } from "../graph/stored-labels.js";
import { graphKernels, liveKernels } from "../kernels.js";
import { emptySection, type Mutable, type Plain } from "./arrays.js";
import { LiveStore } from "./live-store.js";
import { Room } from "./room.js";

/** Enough for a directory of every relation, and for many ordinary ones. */
const DIRECTORY_WORDS_AT_A_TIME = 2 ** 12;

/** The relations that need a hidden one for their out-edges: those with no mirror, or whose mirror has other values. */
function lackingOutEdges(packed: Store): Relation[] {
  const { relations, edgeAttributes } = packed.layout;
  const hasPairs = relations.some(({ index, mirror }) => mirror !== null && mirror !== index);
  const fingerprints = packed.use((call) =>
    [...(hasPairs ? edgeAttributes.values() : [])].map(({ values }) => {
      const sums = call.kernels(liveKernels).fingerprintValues(call.graph, call.writeValues(values));
      return call.copyOut(BigUint64Array, sums, relations.length);
    }),
  );
  return relations.filter(
    ({ index, mirror }) => mirror === null || fingerprints.some((sums) => sums[index] !== sums[mirror]),
  );
}

export function adopt(packed: Store): LiveStore {
  const layout: Mutable<Layout> = new Layout(packed.layout.schema, 0);
  Object.assign(layout, { isLive: true, numIds: 0, numPositions: 0, removed: emptySection(Uint8Array) });
  layout.grown = packed.layout.grown;
  const lacking = lackingOutEdges(packed);
  const relations = layout.relations.map(describeRelation);
  for (const { index } of lacking) {
    const own = relations[index];
    own.transposed = relations.length;
    relations.push({ ...own, sourceType: own.targetType, targetType: own.sourceType, mirror: NONE, transposed: index });
  }

  const memory = Memory.create(0);
  const store = new Call(memory).run((call) => {
    const room = call.keep(() => new Room(call, layout, call.writeTable(records.Relation, relations)));
    room.reservePositions(
      call,
      lacking.reduce((sum, { count }) => sum + count, 0),
    );
    room.reserveNodes(call, []);
    room.reserveDirectories(call, 6 * layout.numNodes);
    return new LiveStore(layout, memory, room);
  });
  store.use((call) => {
    copyArrays(call, packed);
    for (const type of layout.types) adoptLabels(store, call, packed, type);
  });
  store.use((call) => adoptColumns(store.room, call, packed));
  for (const { index } of lacking) {
    store.use((call) => {
      const degrees = call.kernels(graphKernels).outDegrees(call.graph, index);
      store.room.reserveDirectories(call, call.kernels(liveKernels).wordsForOutEdges(call.graph, index, degrees));
      call.kernels(liveKernels).storeOutEdges(store.room.columns, index, degrees);
    });
  }
  return store;
}

function copyArrays(call: GraphCall, packed: Store): void {
  const [from, to] = [packed.layout, call.layout];
  const copy = (source: Section<Plain> | undefined, target: Section<Plain>): void =>
    call.viewOf(target).set(packed.view(source as Section<Plain>));
  copy(from.sources, to.sources);
  copy(from.edgeIds, to.edgeIds);
  for (const { name, values } of to.edgeAttributes.values()) copy(from.edgeAttributes.get(name)?.values, values);
  const removed = call.viewOf(to.removed as Section<Uint8Array>);
  for (const { index, start, count, attributes } of to.types) {
    for (const [name, section] of attributes) copy(from.types[index].attributes.get(name), section);
    const isRemoved = from.removed && isRemovedIn(packed, from.types[index]);
    for (let id = 0; isRemoved && id < count; id++) if (isRemoved(id)) removed[(start + id) >> 3] |= 1 << (id & 7);
  }
}

function adoptLabels(store: LiveStore, call: GraphCall, packed: Store, type: Mutable<NodeType>): void {
  const { labels } = packed.layout.types[type.index];
  type.labels = undefined;
  if (!labels) return;
  const [table, text] = store.growLabels(call, () => {
    const created = call.kernels(graphKernels).createLabelTable(HASH_SEED);
    call.kernels(liveKernels).reserveLabels(created, type.count + (type.count >> 3), 0);
    return [created, call.copyIn(packed.view(labels.text))] as const;
  });
  enterLabels(call, type, table, call.copyIn(packed.view(labels.offsets)), text);
  store.growLabels(call, () => call.kernels(liveKernels).adoptLabelText(table, text, labels.text.length));
  type.labelTable = table;
}

function adoptColumns(room: Room, call: GraphCall, packed: Store): void {
  const { offsets, relationOf, types, relations } = packed.layout;
  const begins = call.copyIn(packed.view(offsets));
  const bounds = call.write(records.Graph, {
    ...call.read(records.Graph, call.graph),
    directories: ABSENT,
    begins,
    ends: (begins + Int32Array.BYTES_PER_ELEMENT) as Address<Int32Array>,
    relationOf: relationOf && call.copyIn(packed.view(relationOf)),
  });
  const shifts = call.copyIn(Int32Array.from(types, ({ index, start }) => call.layout.types[index].start - start));
  for (const { index, start, count } of types) {
    for (let node = start; node < start + count; ) {
      room.reserveDirectories(call, DIRECTORY_WORDS_AT_A_TIME + 40 * relations.length);
      node = call
        .kernels(liveKernels)
        .adoptColumns(room.columns, bounds, index, node, Math.min(node + 2 ** 12, start + count), shifts);
    }
  }
}
