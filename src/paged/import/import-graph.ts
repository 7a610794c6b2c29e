import { checkFunction, checkSignal, checkString } from "../../check/values.js";
import { invalid } from "../../errors.js";
import { pagedGraphs } from "../../graph/paged-access.js";
import { anyStoreOf, GraphReader } from "../../graph/reader.js";
import type { Shape } from "../../graph/shape.js";
import { checkGiven, type ReadGraphOptions, type ReadRelationsOptions } from "../../io/graph/options.js";
import { assemble } from "../../io/graph/read-graph.js";
import { type OnProgress, READ_KEYS } from "../../io/reading.js";
import type { Source } from "../../io/source.js";
import { writeFileAnywhere } from "../../io/write-file.js";
import type { AnyGraph } from "../../live/live-graph.js";
import { checkMemory } from "../pages.js";
import { PagedAssembly } from "./from-files.js";
import { inputOfGraph } from "./from-graph.js";
import { SpillFile } from "./spill.js";
import { type Imported, type PagedInput, writePaged } from "./write.js";

/** As `readGraph`'s, with how much of the sorting and writing is done, from 0 to 1. That follows the reading. */
export type ImportProgress = Parameters<OnProgress>[0] & { shareWritten: number };

export interface ImportOptions {
  /** The most bytes that edges take in memory: 256 MiB by default. */
  memory?: number | undefined;
  /** For the edges that do not fit. By default it is the folder of `path`. */
  tempFolder?: string | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: ImportProgress) => void) | undefined;
}

const inputOf = (graph: unknown): PagedInput => inputOfGraph(anyStoreOf(graph).packed());

function refuseReadOptions(given: object): void {
  const allowed: string[] = [...READ_KEYS, "onProgress", "pool"];
  for (const [option, value] of Object.entries(given))
    if (value !== undefined && value !== false && !allowed.includes(option))
      throw invalid(option, "is given, but source is a graph, which is already built");
}

/** Writes a graph as a paged file, whole or not at all. */
export function importGraph(graph: AnyGraph<Shape>, path: string | URL, options?: ImportOptions): Promise<Imported>;
/** Writes what `readGraph` would give as a paged file, whole or not at all, without holding all of its edges. */
export function importGraph(
  source: Source,
  path: string | URL,
  options?: ImportOptions & Omit<ReadGraphOptions, "onProgress">,
): Promise<Imported>;
/** Likewise, from edge lists keyed by "source:name:target". */
export function importGraph(
  relations: Readonly<Record<string, Source>>,
  path: string | URL,
  options?: ImportOptions & Omit<ReadRelationsOptions, "onProgress">,
): Promise<Imported>;
export async function importGraph(source: unknown, path: string | URL, options?: unknown): Promise<Imported> {
  const { memory, tempFolder, ...given } = checkGiven(options, ["memory", "tempFolder"]);
  const [memoryBytes, signal] = [checkMemory(memory), checkSignal(given.signal)];
  const spillFolder = tempFolder === undefined ? undefined : checkString(tempFolder, "tempFolder");
  const onProgress = checkFunction<NonNullable<ImportOptions["onProgress"]>>(given.onProgress, "onProgress");
  let progress: ImportProgress = { bytesRead: 0, totalBytes: undefined, shareWritten: 0 };
  const report = (change: Partial<ImportProgress>): void => {
    progress = { ...progress, ...change };
    onProgress?.(progress);
  };
  signal?.throwIfAborted();
  // A live graph is taken as it is now.
  const isGraph = source instanceof GraphReader || pagedGraphs.has(source as object);
  if (isGraph) refuseReadOptions(given);
  const held = isGraph ? inputOf(source) : undefined;

  return writeFileAnywhere(path, async (writeAt, folder) => {
    const spill = new SpillFile(spillFolder ?? folder);
    try {
      const read =
        held ??
        (await assemble(source, { ...given, onProgress: report }, (...parts) => new PagedAssembly(spill, ...parts)));
      const input = read instanceof GraphReader ? inputOf(read) : (read as PagedInput);
      const onWritten = (shareWritten: number): void => report({ shareWritten });
      return await writePaged(input, { memoryBytes, spill, writeAt, signal, onProgress: onWritten });
    } finally {
      spill.close();
    }
  });
}
