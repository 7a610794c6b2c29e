import { checkOptions, checkSignal } from "../../check/values.js";
import { anyStoreOf } from "../../graph/reader.js";
import type { Shape } from "../../graph/shape.js";
import { writeFileAnywhere } from "../../io/write-file.js";
import type { AnyGraph } from "../../live/live-graph.js";
import { checkMemory } from "../pages.js";
import { inputOfGraph } from "./from-graph.js";
import { SpillFile } from "./spill.js";
import { type Imported, writePaged } from "./write.js";

export interface ImportOptions {
  /** The most bytes that edges take in memory: 256 MiB by default. */
  memory?: number | undefined;
  /** For the edges that do not fit. By default it is the folder of `path`. */
  tempFolder?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** Writes a paged file, whole or not at all. */
export async function importGraph(
  source: AnyGraph<Shape>,
  path: string | URL,
  options?: ImportOptions,
): Promise<Imported> {
  const given = checkOptions(options, "options", ["memory", "tempFolder", "signal"]);
  const [memoryBytes, signal] = [checkMemory(given.memory), checkSignal(given.signal)];
  signal?.throwIfAborted();
  const input = inputOfGraph(anyStoreOf(source).packed());
  return writeFileAnywhere(path, async (writeAt, folder) => {
    const spill = new SpillFile((given.tempFolder as string | undefined) ?? folder);
    try {
      return await writePaged(input, { memoryBytes, spill, writeAt, signal });
    } finally {
      spill.close();
    }
  });
}
