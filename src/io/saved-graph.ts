import { checkOptions } from "../check/values.js";
import { isPagedFile, saveBlock } from "../graph/file.js";
import { graphOf } from "../graph/graph.js";
import { storeOf } from "../graph/reader.js";
import { Graph, HopkitError, type Shape } from "../index.js";
import { startsWith } from "./bytes.js";
import { systemFailure } from "./errors.js";
import { READ_KEYS, Reading, type ReadOptions } from "./reading.js";
import { type Input, type Source, withInput } from "./source.js";
import { writeFileWhole } from "./write-file.js";

export const isSavedGraph = ({ head }: Input): boolean => startsWith(head, "\x89HOPKIT");

export const isPagedGraph = ({ head }: Input): boolean => isPagedFile(head);
export const PAGED_NOTE = "a paged graph";

async function readPagedGraph<S extends Shape>(input: Input): Promise<Graph<S>> {
  input.note(PAGED_NOTE);
  input.reading.signal?.throwIfAborted();
  const { loadPaged } = await import("../paged/load.js");
  try {
    return graphOf(await loadPaged(input));
  } catch (error) {
    throw systemFailure(input.name, "read", error);
  }
}

export async function readSavedGraph<S extends Shape>(input: Input): Promise<Graph<S>> {
  if (isPagedGraph(input)) return readPagedGraph(input);
  input.note("a saved graph");
  const { name, size, chunksSync } = input;
  // In chunks, since fresh memory for a whole file takes longer to get than the file does to read.
  const bytes = chunksSync && size ? { byteLength: size, chunks: chunksSync() } : await input.bytes();
  try {
    return Graph.fromBytes<S>(bytes);
  } catch (error) {
    throw error instanceof HopkitError
      ? new HopkitError(error.code, `${name}: ${error.message}`)
      : systemFailure(name, "read", error);
  }
}

/** Opens what `saveGraph` or `importGraph` wrote. Name the shape, as in `loadGraph<Homogeneous>(path)`, if you know it. */
export async function loadGraph<S extends Shape = Shape>(source: Source, options?: ReadOptions): Promise<Graph<S>> {
  return withInput(source, new Reading(checkOptions(options, "options", READ_KEYS)), readSavedGraph<S>);
}

/** Writes the whole graph. An old file at `path` stays whole until the new one is. */
export async function saveGraph<S extends Shape>(graph: Graph<S>, path: string | URL): Promise<void> {
  await writeFileWhole(path, [saveBlock(storeOf(graph))]);
}
