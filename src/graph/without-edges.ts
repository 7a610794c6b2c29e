import { newArray, type TypedArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import { ABSENT, type Address } from "../engine/records.js";
import { badValue } from "../errors.js";
import { graphKernels } from "../kernels.js";
import { blueprintOf, createBlock } from "./block.js";
import { checkEdgeIds, type IdsByRelation, listExcluded } from "./exclusion.js";
import { type GraphCall, tableBytes } from "./graph-call.js";
import { CHUNK } from "./id-chunks.js";
import type { Layout, Section } from "./layout.js";
import { findReverses, originalOf } from "./reverses.js";
import type { Store } from "./store.js";

/** With this many bits for each removed id, few edges that stay need a search. */
const BITS_PER_ID = 64;

/** A copy of the graph without the edges that have these ids, or their reverses. */
export function copyWithoutEdges(store: Store, ids: unknown): Store {
  const { layout } = store;
  if (ids === undefined) throw badValue("ids", ids, "must be given");
  const given = checkEdgeIds(layout, ids, "ids");
  const { relations, ends, marks } = store.use((call) => markRemoved(call, given));

  return createBlock({ ...blueprintOf(store), relations }, (call) => {
    call.viewOf(call.layout.offsets).set(ends, 1);
    const chunk = call.allocate(Uint8Array, Float64Array.BYTES_PER_ELEMENT * Math.min(CHUNK, layout.numEdges));
    const chunkMarks = call.allocateBytes(CHUNK / 8) as Address<"Bitset">;
    const targets = edgeSections(call.layout);
    for (const [index, section] of edgeSections(layout).entries()) {
      const itemBytes = section.Type.BYTES_PER_ELEMENT;
      let to = call.addressOf(targets[index]) as number;
      for (let first = 0; first < layout.numEdges; first += CHUNK) {
        const items = store.view(section).subarray(first, first + CHUNK);
        call.copyTo(chunk, items);
        call.copyTo(chunkMarks, marks.subarray(first / 8, (first + CHUNK) / 8));
        const keptBytes = itemBytes * call.kernels(graphKernels).dropMarked(chunk, itemBytes, items.length, chunkMarks);
        call.copyTo(to as Address, call.view(Uint8Array, chunk, keptBytes));
        to += keptBytes;
      }
    }
  });
}

/** The sections that have an item for each position. */
function edgeSections({ sources, edgeIds, relationOf, edgeAttributes }: Layout): Section<TypedArray>[] {
  const attributes = [...edgeAttributes.values()].map(({ values }) => values);
  return [sources, edgeIds, ...(relationOf ? [relationOf] : []), ...attributes];
}

function markRemoved(
  call: GraphCall,
  given: IdsByRelation,
): { relations: Layout["schema"]["relations"]; ends: Int32Array; marks: Uint8Array } {
  const { graph, layout } = call;
  const kernels = call.kernels(graphKernels);
  // A hand-built reverse has ids of its own, so its edges are found one by one. That takes indexes, which the rest do not.
  const hasReverses = (index: number): boolean =>
    findReverses(call, originalOf(layout, layout.relations[index])).length > 0;
  const paired = given.map((ids, index) => (ids?.length && hasReverses(index) ? ids : undefined));
  kernels.markExcluded(graph, listExcluded(call, paired));

  const removals: records.Removal[] = [];
  for (const { index, mirror, idLimit } of layout.relations) {
    if (mirror !== null && mirror < index) {
      removals.push(removals[mirror]);
      continue;
    }
    const [own, turned] = [given[index] ?? [], (mirror !== null && mirror > index && given[mirror]) || []];
    const ids = newArray(Int32Array, own.length + turned.length, "ids");
    ids.set(own);
    ids.set(turned, own.length);
    const mask = 2 ** Math.ceil(Math.log2(Math.max(1, Math.min(idLimit, BITS_PER_ID * ids.length)))) - 1;
    const isExact = mask >= idLimit - 1;
    const listed = call.copyIn(isExact ? ids : ids.sort());
    const bits = kernels.hashRemovedIds(listed, ids.length, mask);
    removals.push({ bits, mask, sorted: isExact ? ABSENT : listed, count: ids.length, numRemoved: 0 });
  }
  const table = call.writeTable(records.Removal, removals);
  kernels.markRemoved(graph, table);

  const { nodeTable, marks } = call.read(records.Graph, graph);
  const marked = {
    relations: layout.schema.relations.map((relation, index) => {
      const { numRemoved } = call.read(records.Removal, table, index);
      return { ...relation, count: relation.count - numRemoved };
    }),
    ends: call.copyOut(Int32Array, nodeTable, layout.numNodes),
    marks: call.copyOut(Uint8Array, marks, Math.ceil(layout.numEdges / 8)),
  };
  call.view(Uint8Array, nodeTable, tableBytes(layout)).fill(0);
  return marked;
}
