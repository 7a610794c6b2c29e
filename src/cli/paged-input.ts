// For the commands that can leave a paged graph in its file.
import { stat } from "node:fs/promises";
import { Option } from "commander";
import { Graph } from "../index.js";
import { type ReadGraphOptions, readGraph } from "../io/graph/read-graph.js";
import { PAGED_NOTE } from "../io/saved-graph.js";
import type { Source } from "../io/source.js";
import type { PagedGraph } from "../paged/index.js";
import { parseBytes, usageError } from "./flags.js";
import { type GraphFlags, readWith } from "./graph-input.js";
import { toSource } from "./sources.js";

export interface PagedFlags extends GraphFlags {
  memory?: number;
}

export const cacheOption = (): Option =>
  new Option("--memory <size>", "the most of a paged graph to keep in memory (default: 256M)").argParser(parseBytes);

/** Undefined for what can be read only from start to end, such as a pipe or a gzipped file. */
async function seekable([file, ...others]: string[]): Promise<string | URL | undefined> {
  const source = others.length === 0 && toSource(file);
  if (source instanceof URL) return /\.gz$/i.test(source.pathname) ? undefined : source;
  if (typeof source !== "string" || /\.gz$/i.test(source)) return undefined;
  return (await stat(source).catch(() => undefined))?.isFile() ? source : undefined;
}

export function refuseMemory({ memory }: PagedFlags): void {
  if (memory !== undefined)
    throw usageError("--memory is only for a paged graph in a plain file or at a URL; hopkit import --paged makes one");
}

/** Gives `use` the graph, which is loaded unless it is paged, and the notes on how it was read. */
export async function withGraph<Result>(
  files: string[],
  flags: PagedFlags,
  use: (graph: Graph | PagedGraph, notes: string[]) => Promise<Result>,
  held?: Source,
): Promise<Result> {
  const source = await seekable(files);
  if (!source) refuseMemory(flags);
  // Reading starts as for any graph, so that other files are fetched only once and stray flags are refused alike.
  const isPaged = new AbortController();
  const read = (from: Source, options: ReadGraphOptions): Promise<Graph> =>
    readGraph(from, {
      ...options,
      signal: isPaged.signal,
      onNote(note) {
        if (source && note.text.endsWith(`: ${PAGED_NOTE}`)) isPaged.abort();
        options.onNote?.(note);
      },
    });
  const [graph, notes] = await readWith(read, files, flags, held).catch(
    async (error): Promise<[PagedGraph, string[]]> => {
      if (!source || !isPaged.signal.aborted) throw error;
      const paged = await import("../paged/index.js");
      return [await paged.openGraph(source, { memory: flags.memory }), [`${PAGED_NOTE}, which stays in its file`]];
    },
  );
  if (graph instanceof Graph) {
    refuseMemory(flags);
    return use(graph, notes);
  }
  try {
    return await use(graph, notes);
  } finally {
    await graph.close();
  }
}
