// Merges the pieces' columns for a stretch of nodes.
import * as records from "../../engine/boundary.js";
import { Call } from "../../engine/call.js";
import { pacer } from "../../engine/pace.js";
import { type Address, NONE } from "../../engine/records.js";
import { CHUNK } from "../../graph/id-chunks.js";
import type { NodeType } from "../../graph/layout.js";
import { importerKernels } from "../../kernels.js";
import { checkFault } from "../faults.js";
import type { PagedLayout } from "../format.js";
import type { PageReader } from "../pages.js";
import { writePagedFile } from "../store.js";
import { type Piece, readRecords, withPages } from "./pieces.js";
import { type ColumnSink, ColumnSorter, type Deal, KEY_BYTES, type SortPlan } from "./sorter.js";

export const BATCH_BYTES = 2 ** 20;

/** Global ids of the whole graph. */
export type Stretch = readonly [first: number, last: number];

export const positionOf = (entry: bigint): number => Number(BigInt.asUintN(48, entry));

/** `nextIds` are by the whole's relations, and move on past the piece's. */
function renumber(call: Call, { layout }: Piece, whole: PagedLayout, nextIds: number[]): Address<"Renumbering"> {
  const { types, relations, edgeAttributes } = layout.graph;
  const indexes = relations.map(({ name }) => whole.graph.relationsByName.get(name)?.[0].index as number);
  const firstIds = Int32Array.from(indexes, (index) => nextIds[index]);
  for (const { index, idLimit } of relations) nextIds[indexes[index]] += idLimit;

  const [places, blank] = [0, 1].map(() => new Int32Array(whole.columns.recordBytes / 4).fill(NONE));
  for (const [{ name, values }, offset] of whole.offsetOf) {
    const own = edgeAttributes.get(name);
    const missing = new Int32Array(new values.Type(1).fill(Number.NaN).buffer);
    blank.set(missing, offset / 4);
    if (own)
      places.set(
        missing.map((_, word) => (layout.offsetOf.get(own) as number) / 4 + word),
        offset / 4,
      );
  }
  const shifts = Int32Array.from(
    types,
    ({ name, start }) => (whole.graph.typesByName.get(name) as NodeType).start - start,
  );
  return call.write(records.Renumbering, {
    piece: writePagedFile(call, layout),
    whole: writePagedFile(call, whole),
    relations: call.copyIn(Int32Array.from(indexes)),
    firstIds: call.copyIn(firstIds),
    nodeShifts: call.copyIn(shifts),
    places: call.copyIn(places),
    blank: call.copyIn(blank),
  });
}

async function withCall(outer: Call, use: (call: Call) => Promise<void>): Promise<void> {
  const call = new Call(outer.memory);
  await use(call).finally(() => call.end());
}

/** Deals the in-edges of the piece's nodes from `first` on, which are of one type. */
async function dealColumns(
  call: Call,
  pages: PageReader,
  { directory, columns }: PagedLayout,
  { numbers, edgeBytes, deal }: { numbers: Address<"Renumbering">; edgeBytes: number; deal: Deal },
  first: number,
  count: number,
): Promise<void> {
  const kernels = call.kernels(importerKernels);
  const entries = await readRecords(pages, BigUint64Array, directory, [first, count + 1]);
  const reader = kernels.createPieceReader(numbers, call.copyIn(entries) as Address as never, first);
  const [start, end] = [entries[0], entries[count]].map(positionOf);
  const most = Math.ceil(BATCH_BYTES / edgeBytes);
  for (let at = start; at !== end; at += Math.min(most, end - at)) {
    const length = Math.min(most, end - at);
    const batch = await readRecords(pages, Int32Array, columns, [at, length]);
    new Call(call.memory).run((inner) => {
      const packed = inner.allocateBytes(length * edgeBytes + 16) as Address<Int32Array>;
      const numEdges = inner.kernels(importerKernels).readPiece(reader, inner.copyIn(batch), length, packed);
      checkFault(pages.source, Math.max(-numEdges, 0));
      deal(packed, numEdges);
    });
  }
}

/** The sort is stable, so a column has each relation's edges in the order of the pieces. */
export async function mergeColumns(
  outer: Call,
  pieces: Piece[],
  whole: PagedLayout,
  [first, last]: Stretch,
  settings: Pick<SortPlan, "memoryBytes" | "spill">,
  sink: ColumnSink,
): Promise<void> {
  const {
    graph,
    columns: { recordBytes },
  } = whole;
  const pause = pacer();
  const nextIds = graph.relations.map(() => 0);
  const dealPiece = async (call: Call, piece: Piece, pages: PageReader, deal: Deal): Promise<void> => {
    const to = { numbers: renumber(call, piece, whole, nextIds), edgeBytes: KEY_BYTES + recordBytes, deal };
    for (const { name, start, count } of piece.layout.graph.types) {
      const shift = (graph.typesByName.get(name) as NodeType).start - start;
      const end = Math.min(start + count, last - shift);
      for (let node = Math.max(start, first - shift); node < end; node += CHUNK) {
        await withCall(call, (inner) => dealColumns(inner, pages, piece.layout, to, node, Math.min(CHUNK, end - node)));
        await pause();
      }
    }
  };
  const sorter = new ColumnSorter(outer, {
    ...settings,
    layout: graph,
    file: writePagedFile(outer, whole),
    recordBytes,
    pause,
  });
  const sort = await sorter.deal(
    async (deal) => {
      for (const piece of pieces)
        await withPages(piece, (pages) => withCall(outer, (call) => dealPiece(call, piece, pages, deal)));
    },
    { first, last, count: (graph.numEdges * (last - first)) / (graph.numNodes || 1) },
  );
  await sort(sink);
}
