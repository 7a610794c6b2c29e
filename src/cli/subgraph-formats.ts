// Writes batches of subgraphs as JSON Lines or as NPZ.
import { Zip, ZipPassThrough } from "fflate";
import type { TypedArray } from "../check/arrays.js";
import { type Graph, HopkitError, type Subgraph } from "../index.js";
import { encodeNpy, encodeNpyStrings } from "../io/npy.js";
import { printable } from "../io/printable.js";
import type { Batch } from "../loader/node.js";

type Batches = AsyncIterable<Batch<Subgraph>>;

/** A ZIP file without the ZIP64 extension holds no more. */
const MOST_ARRAYS = 65_535;
const MOST_NPZ_BYTES = 2 ** 32 - 2 ** 24;

function labelsOf(graph: Graph, nodes: Subgraph["nodes"]): string[] | Record<string, string[]> {
  if (nodes instanceof Int32Array) return graph.labelsOf(nodes);
  return Object.fromEntries(Object.entries(nodes).map(([type, ids]) => [type, graph.labelsOf(ids, type)]));
}

export async function* jsonLines(graph: Graph, batches: Batches): AsyncGenerator<Uint8Array> {
  for await (const { index, sample } of batches) {
    const line = JSON.stringify({ index, ...sample, nodes: labelsOf(graph, sample.nodes) }, (_, value) =>
      ArrayBuffer.isView(value) ? Array.from(value as Int32Array) : value,
    );
    yield Buffer.from(`${printable(line)}\n`);
  }
}

function encodeNumbers(values: number[] | TypedArray): Uint8Array {
  return encodeNpy(Array.isArray(values) ? Int32Array.from(values) : values, [values.length]);
}

/** Each array in a nested record, as an NPY file named by its path. */
function* npyFiles<Values>(
  path: string,
  value: unknown,
  encode: (values: Values) => Uint8Array,
): Generator<[string, Uint8Array]> {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    yield [`${path}.npy`, encode(value as Values)];
    return;
  }
  for (const [key, part] of Object.entries(value as object)) {
    // Names come from users' files, and must not lead out of the folder when the archive is unpacked.
    const name = encodeURIComponent(key).replaceAll("%3A", ":").replace(/^\./, "%2E");
    yield* npyFiles(`${path}/${name}`, part, encode);
  }
}

export async function* npz(graph: Graph, batches: Batches): AsyncGenerator<Uint8Array> {
  const written: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    written.push(chunk);
  });
  let [numArrays, numBytes] = [0, 0];
  for await (const { index, sample } of batches) {
    for (const [name, bytes] of [
      ...npyFiles(`${index}`, sample, encodeNumbers),
      ...npyFiles(`${index}/labels`, labelsOf(graph, sample.nodes), encodeNpyStrings),
    ]) {
      numBytes += bytes.length + 2 * name.length + 128;
      if (++numArrays > MOST_ARRAYS || numBytes > MOST_NPZ_BYTES) {
        throw new HopkitError(
          "TOO_LARGE",
          `an NPZ file holds at most ${MOST_ARRAYS} arrays and 4 GiB; split the output with --shard`,
        );
      }
      const file = new ZipPassThrough(name);
      // A fixed date, so that one seed gives one file.
      file.mtime = new Date(2000, 0, 1);
      zip.add(file);
      file.push(bytes, true);
    }
    yield Buffer.concat(written.splice(0));
  }
  zip.end();
  yield* written;
}
