// Writes batches of subgraphs as JSON Lines or as NPZ.

import type { TypedArray } from "../check/arrays.js";
import type { Graph, Pairs, Subgraph } from "../index.js";
import { NpzWriter, npzLimit } from "../io/arrays/npz.js";
import { encodeNpy, encodeNpyStrings } from "../io/npy.js";
import { printable } from "../io/printable.js";
import type { Batch } from "../loader/node.js";
import type { PagedGraph } from "../paged/index.js";
import { asksForFormat, type OutputFlags, refuseTerminal } from "./output.js";
import { warn } from "./sources.js";

type SubgraphBatch = Batch<Subgraph> & { pairs?: Pairs };
type Batches = AsyncIterable<SubgraphBatch>;

export interface FormatFlags extends OutputFlags {
  outputFormat?: "jsonl" | "npz";
}

/** NumPy pads every string to the longest. Past all three of these, the labels are packed end to end. */
const MOST_PADDED = { width: 256, characters: 2 ** 14, growth: 16 };

async function labelsOf(
  graph: Graph | PagedGraph,
  nodes: Subgraph["nodes"],
): Promise<string[] | Record<string, string[]>> {
  if (nodes instanceof Int32Array) return graph.labelsOf(nodes);
  const byType = Object.entries(nodes).map(async ([type, ids]) => [type, await graph.labelsOf(ids, type)]);
  return Object.fromEntries(await Promise.all(byType));
}

/** What is written of a batch. */
const contentsOf = ({ sample, pairs, positions }: SubgraphBatch): object =>
  pairs ? { ...sample, pairs, positions } : sample;

async function* jsonLines(graph: Graph | PagedGraph, batches: Batches): AsyncGenerator<Uint8Array> {
  for await (const batch of batches) {
    const nodes = await labelsOf(graph, batch.sample.nodes);
    const line = JSON.stringify({ index: batch.index, ...contentsOf(batch), nodes }, (_, value) =>
      ArrayBuffer.isView(value) ? Array.from(value as Int32Array) : value,
    );
    yield Buffer.from(`${printable(line)}\n`);
  }
}

function encodeNumbers(values: number[] | TypedArray): Uint8Array {
  return encodeNpy(Array.isArray(values) ? Int32Array.from(values) : values, [values.length]);
}

function isMostlyPadding(labels: string[]): boolean {
  const width = labels.reduce((widest, label) => Math.max(widest, label.length), 0);
  const unpadded = labels.reduce((sum, label) => sum + label.length, 0);
  return (
    width > MOST_PADDED.width && width * labels.length > Math.max(MOST_PADDED.characters, MOST_PADDED.growth * unpadded)
  );
}

function pack(labels: string[]): { utf8: Uint8Array; offsets: Uint32Array } {
  const offsets = new Uint32Array(labels.length + 1);
  for (const [i, label] of labels.entries()) offsets[i + 1] = offsets[i] + Buffer.byteLength(label);
  return { utf8: Buffer.from(labels.join("")), offsets };
}

/** Each array in a nested record, with its path. */
function* arraysIn<Values>(path: string, value: unknown): Generator<[string, Values]> {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    yield [path, value as Values];
    return;
  }
  if (typeof value !== "object") return;
  for (const [key, part] of Object.entries(value as object)) {
    // Names come from users' files, and must not lead out of the folder when the archive is unpacked.
    const name = encodeURIComponent(key).replaceAll("%3A", ":").replace(/^\./, "%2E");
    yield* arraysIn(`${path}/${name}`, part);
  }
}

async function* npz(graph: Graph | PagedGraph, batches: Batches): AsyncGenerator<Uint8Array> {
  const writer = new NpzWriter();
  const count = npzLimit("split the output with --shard");
  let hasWarned = false;
  function* npyFiles(path: string, numbers: object, labels: object = {}): Generator<[string, Uint8Array]> {
    for (const [name, values] of arraysIn<number[] | TypedArray>(path, numbers)) yield [name, encodeNumbers(values)];
    for (const [name, texts] of arraysIn<string[]>(`${path}/labels`, labels)) {
      if (!isMostlyPadding(texts)) {
        yield [name, encodeNpyStrings(texts)];
        continue;
      }
      if (!hasWarned)
        warn(
          `one label is far longer than the rest, so ${name} and any like it are written as ${name}/utf8 and ${name}/offsets`,
        );
      hasWarned = true;
      yield* npyFiles(name, pack(texts));
    }
  }
  for await (const batch of batches) {
    const written: Uint8Array[] = [];
    for (const [name, bytes] of npyFiles(
      `${batch.index}`,
      contentsOf(batch),
      await labelsOf(graph, batch.sample.nodes),
    )) {
      count(name, bytes.length);
      written.push(...writer.add(name, bytes));
    }
    yield Buffer.concat(written);
  }
  yield* writer.end();
}

export function chooseFormat(
  flags: FormatFlags,
): (graph: Graph | PagedGraph, batches: Batches) => AsyncGenerator<Uint8Array> {
  const isNpz = asksForFormat(flags, "npz");
  if (isNpz) refuseTerminal(flags);
  return isNpz ? npz : jsonLines;
}
