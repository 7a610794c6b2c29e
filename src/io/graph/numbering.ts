// Turns the codes of ids that are labels into node ids, as first seen.

import * as records from "../../engine/boundary.js";
import type { Call } from "../../engine/call.js";
import { ABSENT, type Address } from "../../engine/records.js";
import { checkNumRelations } from "../../graph/block.js";
import { CHUNK } from "../../graph/id-chunks.js";
import { checkLabelBytes, EncodedLabels } from "../../graph/labels.js";
import { graphKernels, ioKernels } from "../../kernels.js";
import type { IdColumn } from "./column.js";
import type { Relations } from "./edge-list.js";
import type { NodeIds } from "./node-ids.js";

/** Integers below this may be numbered through an array, which is several times faster than a table of labels. */
const MOST_SMALL = 2 ** 25;

export type Numbering = Address<"Numbering">;
/** Awaited between chunks. */
type Pause = () => Promise<void>;
/** Without a numbering, the codes are ids already. */
type End = [codes: IdColumn, numbering: Numbering | undefined];

export function startNumbering(call: Call, { table, largest, numCells }: NodeIds): Numbering {
  const chunkSize = Math.min(CHUNK, numCells);
  const numSmall = Math.min(largest + 1, 4 * numCells, MOST_SMALL);
  return call
    .kernels(ioKernels)
    .createNumbering(table.address, numSmall, call.kernels(graphKernels).createLabelBatch(chunkSize), chunkSize);
}

/** In place, and edge by edge, so that nodes get the numbers that `Graph.fromEdges` gives to strings. */
export async function numberEnds(
  call: Call,
  pause: Pause,
  source: End,
  target: End = [source[0], undefined],
): Promise<void> {
  const { length } = source[0];
  const ends = [source, target].map(([codes, numbering]) => ({
    codes,
    numbering: numbering ?? ABSENT,
    chunk: call.allocate(Int32Array, numbering ? Math.min(CHUNK, length) : 0),
  }));
  const numbered = ends.filter(({ numbering }) => numbering !== ABSENT);
  for (let first = 0; first < length && numbered.length > 0; first += CHUNK) {
    const count = Math.min(CHUNK, length - first);
    for (const { codes, chunk } of numbered) call.copyTo(chunk, codes.subarray(first, first + count));
    call.kernels(ioKernels).numberEnds(ends[0].numbering, ends[0].chunk, ends[1].numbering, ends[1].chunk, count);
    for (const { codes, chunk } of numbered) codes.overwrite(first, call.view(Int32Array, chunk, count));
    await pause();
  }
}

function countNumbered(call: Call, numbering: Numbering): number {
  return call.read(records.List, call.read(records.Numbering, numbering).codes as Address<never>).length;
}

export function spellLabels(call: Call, numbering: Numbering): EncodedLabels {
  const numOffsets = countNumbered(call, numbering) + 1;
  const offsets = call.allocate(Int32Array, numOffsets);
  const numBytes = call.kernels(ioKernels).measureLabels(numbering, offsets);
  checkLabelBytes(numBytes);
  const text = call.allocate(Uint8Array, numBytes);
  call.kernels(ioKernels).spellLabels(numbering, offsets, text);
  return new EncodedLabels(call.copyOut(Int32Array, offsets, numOffsets), call.copyOut(Uint8Array, text, numBytes));
}

/** Numbers the codes, and gives the name of each number. Too many are refused before any string is made. */
export async function nameRelations(call: Call, pause: Pause, { codes, names }: Relations): Promise<string[]> {
  const numbering = startNumbering(call, names);
  await numberEnds(call, pause, [codes, numbering]);
  checkNumRelations(countNumbered(call, numbering));
  const { offsets, text, count } = spellLabels(call, numbering);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return Array.from({ length: count }, (_, id) => decoder.decode(text.subarray(offsets[id], offsets[id + 1])));
}
