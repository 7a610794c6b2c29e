// Bytes that can be read at any place: a file, a `Blob` or a URL.
import { checkOptions, checkSignal } from "../check/values.js";
import { badValue, HopkitError, invalid } from "../errors.js";
import { systemFailure } from "../io/errors.js";
import { openFile } from "./file-source.js";
import { checkHeaders } from "./http-request.js";
import { openUrl } from "./http-source.js";
import { checkMemory } from "./pages.js";
import type { ReadCosts } from "./stretches.js";

export interface RangeSource {
  /** For messages. It has no secret of a URL. */
  readonly name: string;
  readonly byteLength: number;
  readonly costs: ReadCosts;
  /** Every read or request that was made, those that failed too. */
  readonly stats: { reads: number; bytesRead: number };
  /** Fills `into` from `start` on, or rejects. No byte comes from another version of the source than the first did. */
  read(start: number, into: Uint8Array): Promise<void>;
  /** Does the same without waiting, or gives false if that could hold the thread up. */
  readNow?(start: number, into: Uint8Array): boolean;
  close(): Promise<void>;
}

export interface SourceOptions {
  /** Sent with each request to a URL's own origin, and to no other. */
  headers?: Record<string, string> | undefined;
  /** Aborts the opening, and every later call. */
  signal?: AbortSignal | undefined;
}

export interface OpenOptions extends SourceOptions {
  /** The most bytes of the file that are kept in memory: 256 MiB by default. */
  memory?: number | undefined;
}

export function checkOpenOptions(options: unknown): SourceOptions & { memory: number } {
  const { memory, headers, signal } = checkOptions(options, "options", ["memory", "headers", "signal"]);
  return {
    memory: checkMemory(memory),
    headers: checkHeaders(headers),
    signal: checkSignal(signal),
  };
}

function openBlob(blob: Blob): RangeSource {
  const name = (blob as Partial<File>).name || "the Blob";
  const stats = { reads: 0, bytesRead: 0 };
  return {
    name,
    byteLength: blob.size,
    costs: { gapBytes: 2 ** 16, spareBytes: 0, mostBytes: 2 ** 20 },
    stats,
    async read(start, into) {
      stats.reads++;
      let bytes: ArrayBuffer;
      try {
        // The runtime refuses this if the file behind the blob has changed.
        bytes = await blob.slice(start, start + into.length).arrayBuffer();
      } catch (error) {
        throw systemFailure(name, "read", error);
      }
      stats.bytesRead += bytes.byteLength;
      if (bytes.byteLength !== into.length) throw new HopkitError("INVALID_FILE", `${name} is cut short`);
      into.set(new Uint8Array(bytes));
    },
    close: async () => {},
  };
}

/** Gives a path, a `Blob`, or a URL of its own. No message quotes a URL, whose query may be a secret. */
export function checkSource(source: unknown): string | URL | Blob {
  if (source instanceof Blob) return source;
  if (typeof source === "string" && !/^\s*[a-z][a-z\d+.-]+:\/\//i.test(source)) return source;
  if (typeof source !== "string" && !(source instanceof URL))
    throw badValue("source", source, "must be a path, a URL or a Blob");
  try {
    return new URL(source);
  } catch {
    throw invalid("source", "is not a valid URL");
  }
}

/** Takes what `checkSource` and `checkOpenOptions` give. */
export async function openSource(source: string | URL | Blob, options: SourceOptions): Promise<RangeSource> {
  options.signal?.throwIfAborted();
  if (source instanceof Blob) return openBlob(source);
  return typeof source === "string" || source.protocol === "file:" ? openFile(source) : openUrl(source, options);
}
