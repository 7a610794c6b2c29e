// Reads a whole paged file, from first page to last, into a graph in memory.
import type { TypedArray } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import { compileAhead } from "../engine/module.js";
import type { Address } from "../engine/records.js";
import { HopkitError } from "../errors.js";
import { encodeHeader, validateBlock } from "../graph/file.js";
import type { GraphCall } from "../graph/graph-call.js";
import { HEADER_BYTES, Layout, type Section } from "../graph/layout.js";
import { checkFits, Store } from "../graph/store.js";
import type { Input } from "../io/source.js";
import { graphKernels, importerKernels } from "../kernels.js";
import { checkFault, damaged } from "./faults.js";
import { PAGE_BYTES, type PagedSection } from "./format.js";
import { checkFileLength, type PagedHeader, readPagedHeader } from "./header.js";
import { writePagedFile } from "./store.js";

type Fill = (into: Uint8Array) => void;

/** Each call of the result takes the next bytes, from `start` on. */
function fillFrom(input: Input, chunks: Iterable<Uint8Array>, start: number): Fill {
  const iterator = chunks[Symbol.iterator]();
  let rest: Uint8Array = new Uint8Array(0);
  const fill: Fill = (into) => {
    for (let filled = 0; filled < into.length; ) {
      if (rest.length === 0) rest = iterator.next().value;
      if (!rest) throw damaged(input, "it is cut short");
      const part = rest.subarray(0, into.length - filled);
      into.set(part, filled);
      filled += part.length;
      rest = rest.subarray(part.length);
    }
  };
  fill(new Uint8Array(start));
  return fill;
}

function unpack(call: GraphCall, input: Input, { layout: sections, salt }: PagedHeader, fill: Fill): void {
  const { layout } = call;
  const kernels = call.kernels(importerKernels);
  const [page, lanes] = [call.allocate(Uint8Array, PAGE_BYTES), call.allocate(BigUint64Array, 4)];
  /** `take` finds `count` records, from number `first` on, in `page`. */
  const read = (section: PagedSection, take: (count: number, first: number) => void): void => {
    const { firstPage, recordsPerPage, length } = section;
    for (let first = 0, number = firstPage; first < length; first += recordsPerPage, number++) {
      fill(call.view(Uint8Array, page, PAGE_BYTES));
      if (!kernels.isPageIntact(page, number, salt, lanes))
        throw damaged(input, `the checksum of page ${number} is wrong`);
      take(Math.min(recordsPerPage, length - first), first);
    }
  };
  const copy = (from: PagedSection, to: Section<TypedArray>): void =>
    read(from, (count, first) =>
      call.copyTo(
        (call.addressOf(to) + first * from.recordBytes) as Address,
        call.view(Uint8Array, page, count * from.recordBytes),
      ),
    );

  const values = [...layout.edgeAttributes.values()].map(({ values }) => ({
    words: call.addressOf(values) as Address as Address<Int32Array>,
    numWords: values.Type.BYTES_PER_ELEMENT / 4,
  }));
  const graph = call.write(records.UnpackedGraph, {
    numNodes: layout.numNodes,
    numEdges: layout.numEdges,
    offsets: call.addressOf(layout.offsets),
    sources: call.addressOf(layout.sources),
    edgeIds: call.addressOf(layout.edgeIds),
    relationOf: call.addressOf(layout.relationOf),
    attributes: call.writeTable(records.UnpackedValues, values),
    numAttributes: values.length,
  });
  const unpacker = kernels.createUnpacker(writePagedFile(call, sections), graph);

  read(sections.directory, (count) => checkFault(input, kernels.unpackEntries(unpacker, page, count)));
  for (const stored of sections.graph.types) {
    const { attributes, labels } = layout.types[stored.index];
    for (const [name, section] of stored.attributes)
      copy(sections.nodeValues.get(section) as PagedSection, attributes.get(name) as Section<TypedArray>);
    const storedLabels = sections.labels.get(stored);
    if (!storedLabels || !labels) continue;
    copy(storedLabels.offsets, labels.offsets);
    copy(storedLabels.text, labels.text);
    // A graph in memory builds a table of its own, so this one is only checked.
    read(storedLabels.table, () => {});
  }
  if (sections.removed)
    read(sections.removed, (count, first) => kernels.unpackFlags(page, count, first, call.addressOf(layout.removed)));
  read(sections.columns, (count) => checkFault(input, kernels.unpackRecords(unpacker, page, count)));
}

export async function loadPaged(input: Input): Promise<Store> {
  await Promise.all([graphKernels, importerKernels].map(compileAhead));
  const stream = input.chunks()[Symbol.asyncIterator]();
  const held: Uint8Array[] = [];
  let numHeld = 0;
  const holdTo = async (end: number): Promise<void> => {
    while (numHeld < end) {
      const { done, value } = await stream.next();
      if (done) return;
      held.push(new Uint8Array(value));
      numHeld += value.length;
    }
  };
  const header = await readPagedHeader({
    name: input.name,
    byteLength: input.size,
    async read(start, into) {
      await holdTo(start + into.length);
      fillFrom(input, held, start)(into);
    },
  });

  const { graph, directory, numPages } = header.layout;
  const blockHeader = encodeHeader(graph.schema);
  const layout = new Layout(graph.schema, blockHeader.length - HEADER_BYTES);
  try {
    checkFits(layout);
  } catch (error) {
    throw new HopkitError("TOO_LARGE", `${input.name}: ${(error as Error).message}; openGraph samples it in its file`);
  }
  // A block is filled without awaiting, so all but a plain file is held first.
  if (!input.chunksSync) {
    await holdTo(numPages * PAGE_BYTES + 1);
    checkFileLength({ name: input.name, byteLength: numHeld }, header.layout);
  }
  return Store.create(
    layout.bytes.length,
    () => layout,
    (call) => {
      call.viewOf(layout.bytes).set(blockHeader);
      unpack(call, input, header, fillFrom(input, input.chunksSync?.() ?? held, directory.firstPage * PAGE_BYTES));
      validateBlock(call, (reason) => damaged(input, reason));
    },
  );
}
