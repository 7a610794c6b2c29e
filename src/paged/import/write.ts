// Writes a paged file from a graph's nodes and a stream of its edges.

import type { FloatArray } from "../../check/arrays.js";
import { INT32_MAX } from "../../check/values.js";
import * as records from "../../engine/boundary.js";
import { Call } from "../../engine/call.js";
import { withOwnScratch } from "../../engine/common.js";
import { compileAhead } from "../../engine/module.js";
import { pacer } from "../../engine/pace.js";
import type { Address } from "../../engine/records.js";
import { HopkitError } from "../../errors.js";
import { type Blueprint, schemaOf } from "../../graph/block.js";
import type { Layout, Schema } from "../../graph/layout.js";
import { bytesOf } from "../../io/bytes.js";
import { graphKernels, importerKernels } from "../../kernels.js";
import { PAGE_BYTES, PagedLayout, type PagedSection } from "../format.js";
import { encodePagedHeader, encodeSchema } from "../header.js";
import { writePagedFile } from "../store.js";
import { hashLabels, SectionWriter, type WriteAt } from "./sections.js";
import { type ColumnSink, ColumnSorter, type Deal, type Feed, KEY_BYTES } from "./sorter.js";
import type { SpillFile } from "./spill.js";

/** Some edges, in order. Every array has a value for each. */
export interface EdgeChunk {
  relation: number | Int32Array | Uint16Array;
  src: Int32Array;
  dst: Int32Array;
  /**
   * With ids, the chunk is of a stored graph: its nodes are global ids, and its reverses come by themselves. Without,
   * nodes count within their types, each relation's edges are numbered in order, and their reverses are added.
   */
  ids?: Int32Array;
  /** Any that is left out is NaN. */
  attributes: ReadonlyMap<string, FloatArray>;
}

export interface PagedInput {
  /** Its relations' counts need only be about right. */
  blueprint: Blueprint;
  /** Their nodes must be in range. Each is used before the next is asked for. */
  chunks: Iterable<EdgeChunk>;
}

export interface WriteSettings {
  memoryBytes: number;
  spill: SpillFile;
  writeAt: WriteAt;
  signal: AbortSignal | undefined;
  /** Hears how much of the work is done, from 0 to 1. */
  onProgress?: ((share: number) => void) | undefined;
}

export interface Imported {
  numNodes: number;
  /** Stored edges, reverses too. */
  numEdges: number;
  /** The size of the file. */
  bytes: number;
}

/** Packed edges that fit the L2 cache. */
const PACKED_BYTES = 2 ** 18;

function packAll(
  outer: Call,
  { graph, columns }: PagedLayout,
  file: Address<"PagedFile">,
  tallies: Address<"EdgeTallies">,
  chunks: Iterable<EdgeChunk>,
  pause: (numDone: number) => Promise<void>,
): Feed {
  const edgeBytes = KEY_BYTES + columns.recordBytes;
  const most = Math.ceil(PACKED_BYTES / 2 / edgeBytes);
  const pack = (call: Call, { relation, src, dst, ids, attributes }: EdgeChunk, first: number, deal: Deal): number => {
    const count = Math.min(most, src.length - first);
    const copy = <Values extends Int32Array | FloatArray>(
      Type: { new (length: number): Values; BYTES_PER_ELEMENT: number },
      given: number | Int32Array | Uint16Array | FloatArray,
    ): Address<Int32Array> => {
      const address = call.allocateBytes(count * Type.BYTES_PER_ELEMENT) as Address<Int32Array>;
      const view = call.view(Type as never as typeof Float64Array, address, count);
      if (typeof given === "number") view.fill(given);
      else view.set(given.subarray(first, first + count));
      return address;
    };
    const values = [...graph.edgeAttributes.values()].map(({ name, values: { Type } }) => ({
      words: copy(Type, attributes.get(name) ?? Number.NaN),
      numWords: Type.BYTES_PER_ELEMENT / 4,
    }));
    const chunk = call.write(records.EdgeChunk, {
      count,
      relations: copy(Int32Array, relation),
      src: copy(Int32Array, src),
      dst: copy(Int32Array, dst),
      ids: ids && copy(Int32Array, ids),
      attributes: call.writeTable(records.ChunkValues, values),
      numAttributes: values.length,
    });
    const packed = call.allocateBytes(2 * count * edgeBytes) as Address<Int32Array>;
    const numPacked = call.kernels(importerKernels).packEdges(file, chunk, tallies, packed);
    deal(packed, numPacked);
    return numPacked;
  };
  return async (deal) => {
    for (const chunk of chunks) {
      for (let first = 0; first < chunk.src.length; first += most)
        await pause(new Call(outer.memory).run((call) => pack(call, chunk, first, deal)));
    }
  };
}

function writeNodes(writer: SectionWriter, layout: PagedLayout, { nodeTypes, removed }: Blueprint, salt: bigint): void {
  const write = (section: PagedSection, values: Uint8Array): void => writer.start(section).append(values).flush();
  const isRemoved = (node: number): number => (removed ? (removed[node >> 3] >> (node & 7)) & 1 : 0);
  for (const type of layout.graph.types) {
    const { attributes, labels } = nodeTypes[type.index];
    for (const [name, values] of type.attributes)
      write(layout.nodeValues.get(values) as PagedSection, bytesOf(attributes.get(name) as FloatArray));
    const sections = layout.labels.get(type);
    if (!sections || !labels) continue;
    write(sections.offsets, bytesOf(labels.offsets));
    write(sections.text, labels.text);
    write(sections.table, bytesOf(hashLabels(labels, sections.table, salt, (id) => isRemoved(type.start + id) === 1)));
  }
  if (layout.removed)
    write(
      layout.removed,
      new Uint8Array(layout.removed.length).map((_, node) => isRemoved(node)),
    );
}

function checkSize({ numNodes, relations }: Layout): void {
  const crowded = relations.find(({ idLimit }) => idLimit > INT32_MAX);
  if (numNodes <= INT32_MAX && !crowded) return;
  const what = crowded ? `${crowded.name} has ${crowded.idLimit} edges` : `the graph has ${numNodes} nodes`;
  throw new HopkitError("TOO_LARGE", `${what}, but the limit is ${INT32_MAX}`);
}

export function layoutOf(schema: Schema, numRecords: number): PagedLayout {
  const layout = new PagedLayout(schema, encodeSchema(schema).length, numRecords);
  checkSize(layout.graph);
  return layout;
}

/** Gives every node's column to the sink, in order. */
type Fill = (sink: ColumnSink) => Promise<void>;

/** Gives the number of records. */
export async function writeColumns(
  call: Call,
  sections: Pick<PagedLayout, "directory" | "columns">,
  salt: bigint,
  writeAt: WriteAt,
  fill: Fill,
): Promise<number> {
  const [directory, columns] = [sections.directory, sections.columns].map((section) =>
    new SectionWriter(call, salt, writeAt).start(section),
  );
  const sink = {
    numRecords: 0,
    take(entries: Uint8Array, columnRecords: Uint8Array): void {
      directory.append(entries);
      columns.append(columnRecords);
      sink.numRecords += columnRecords.length / sections.columns.recordBytes;
    },
  };
  await fill(sink);
  directory.append(bytesOf(BigUint64Array.of(BigInt(sink.numRecords)))).flush();
  columns.flush();
  return sink.numRecords;
}

/** The whole file, once the blueprint's counts are exact. */
export async function writeSections(
  call: Call,
  blueprint: Blueprint,
  pairSums: BigUint64Array,
  writeAt: WriteAt,
  fill: Fill,
): Promise<Imported> {
  const schema = schemaOf(blueprint);
  const draft = layoutOf(schema, 0);
  const [salt] = crypto.getRandomValues(new BigUint64Array(1));
  writeNodes(new SectionWriter(call, salt, writeAt), draft, blueprint, salt);
  const layout = layoutOf(schema, await writeColumns(call, draft, salt, writeAt, fill));
  writeAt(encodePagedHeader({ layout, salt, pairSums }), 0);
  return { numNodes: layout.graph.numNodes, numEdges: layout.graph.numEdges, bytes: layout.numPages * PAGE_BYTES };
}

export async function writePaged({ blueprint, chunks }: PagedInput, settings: WriteSettings): Promise<Imported> {
  const { memoryBytes, spill, writeAt, signal, onProgress } = settings;
  const draft = layoutOf(schemaOf(blueprint), 0);
  const { numEdges, relations } = draft.graph;
  await Promise.all([graphKernels, importerKernels].map(compileAhead));
  const pace = pacer();
  // Each edge is dealt, and then sorted.
  let numDone = 0;
  const pause = async (more: number): Promise<void> => {
    numDone += more;
    if (more > 0) onProgress?.(Math.min(numDone / (2 * numEdges + 1), 1));
    await pace();
    signal?.throwIfAborted();
  };

  return withOwnScratch(async (call) => {
    const file = writePagedFile(call, draft);
    const tallied = {
      numStored: call.copyIn(new Float64Array(relations.length)),
      nextIds: call.copyIn(new Int32Array(relations.length)),
      sums: call.copyIn(new BigUint64Array(2 * relations.length)) as Address as Address<"PairSums">,
    };
    const { recordBytes } = draft.columns;
    const sorter = new ColumnSorter(call, { layout: draft.graph, file, recordBytes, memoryBytes, spill, pause });
    const sort = await sorter.deal(
      packAll(call, draft, file, call.write(records.EdgeTallies, tallied), chunks, pause),
      { first: 0, last: draft.graph.numNodes, count: numEdges },
    );

    const numStored = call.view(Float64Array, tallied.numStored, relations.length);
    const counted = blueprint.relations.map((relation, index) => ({ ...relation, count: numStored[index] }));
    const pairSums = call.copyOut(BigUint64Array, tallied.sums, 2 * relations.length);
    const imported = await writeSections(call, { ...blueprint, relations: counted }, pairSums, writeAt, sort);
    onProgress?.(1);
    return imported;
  });
}
