import { checkOptions } from "../check/values.js";
import { badValue } from "../errors.js";
import { Graph, HopkitError, type Shape } from "../index.js";
import { systemFailure } from "./errors.js";
import { fileSystem } from "./file-system.js";
import { READ_KEYS, Reading, type ReadOptions } from "./reading.js";
import { type Input, type Source, withInput } from "./source.js";
import { writeFileWhole } from "./write-file.js";

const CHUNK_BYTES = 2 ** 18;

export const isSavedGraph = ({ head }: Input): boolean => String.fromCharCode(...head.subarray(0, 7)) === "\x89HOPKIT";

/** Through one small buffer, since fresh memory for a whole file takes longer to get than the file does to read. */
function* fileChunks(path: string | URL): Generator<Uint8Array> {
  const fs = fileSystem();
  const buffer = new Uint8Array(CHUNK_BYTES);
  const file = fs.openSync(path, "r");
  try {
    for (let length = fs.readSync(file, buffer); length > 0; length = fs.readSync(file, buffer))
      yield buffer.subarray(0, length);
  } finally {
    fs.closeSync(file);
  }
}

export async function readSavedGraph<S extends Shape>(input: Input): Promise<Graph<S>> {
  input.note("a saved graph");
  const { name, path, size } = input;
  const bytes = path && size ? { byteLength: size, chunks: fileChunks(path) } : await input.bytes();
  try {
    return Graph.fromBytes<S>(bytes);
  } catch (error) {
    throw error instanceof HopkitError
      ? new HopkitError(error.code, `${name}: ${error.message}`)
      : systemFailure(name, "read", error);
  }
}

/** Opens what `saveGraph` wrote. Name the shape, as in `loadGraph<Homogeneous>(path)`, if you know it. */
export async function loadGraph<S extends Shape = Shape>(source: Source, options?: ReadOptions): Promise<Graph<S>> {
  return withInput(source, new Reading(checkOptions(options, "options", READ_KEYS)), readSavedGraph<S>);
}

/** Writes the whole graph. An old file at `path` stays whole until the new one is. */
export async function saveGraph<S extends Shape>(graph: Graph<S>, path: string | URL): Promise<void> {
  if (!(graph instanceof Graph)) throw badValue("graph", graph, "must be a Graph");
  await writeFileWhole(path, [graph.toBytes()]);
}
