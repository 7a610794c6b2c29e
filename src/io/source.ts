// Turns anything that a file can come from into the one kind of input that readers take.
import { compileAhead } from "../engine/module.js";
import { badValue } from "../errors.js";
import { ioKernels } from "../kernels.js";
import { abortable, type Chunks, peek, readWhole, slices } from "./chunks.js";
import { systemFailure } from "./errors.js";
import { gunzip, isGzip } from "./gzip.js";
import { HeldBytes, type HeldSource, type Opened, openSource, type Source } from "./open-source.js";
import { Reading } from "./reading.js";

export type { Source };

/**
 * Its contents can be read once, by `chunks`, `chunksSync` or `bytes`. A chunk has at most 256 KiB and is valid only
 * until the next is asked for, since its memory is then reused. `head` and the result of `bytes` stay valid.
 */
export interface Input {
  /** For messages. */
  readonly name: string;
  /** In lower case, without its dot or any ".gz". Empty if there is none. */
  readonly extension: string;
  /** If it is known ahead. */
  readonly size: number | undefined;
  /** If it is a plain file, not gzipped. Opening it anew may give another file, if this one has been replaced. */
  readonly path?: string | URL | undefined;
  /** The first 64 KiB, or all there is. */
  readonly head: Uint8Array;
  chunks(): AsyncIterable<Uint8Array>;
  /** If it is a plain file, not gzipped. */
  chunksSync?(): Iterable<Uint8Array>;
  bytes(): Promise<Uint8Array>;
  readonly reading: Reading;
  /** As `Reading`'s, under the file's name. */
  note: Reading["note"];
  warn: Reading["warn"];
}

/** A server may gzip a file that is gzipped already. */
const MOST_GZIP_LAYERS = 2;

export function isSource(value: unknown): value is Source {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  const isStream = Symbol.asyncIterator in value || value instanceof ReadableStream;
  return isStream || ArrayBuffer.isView(value) || [URL, Blob, ArrayBuffer].some((Type) => value instanceof Type);
}

function nameOf(source: Source | HeldSource | ArrayBufferView): string {
  if (typeof source === "string") return source;
  // Without the user, the password and the query, which may be secrets.
  if (source instanceof URL) return (source.host && `${source.protocol}//${source.host}`) + source.pathname;
  const { name, path } = source as { name?: unknown; path?: unknown };
  return [name, path].find((text) => typeof text === "string") ?? "the input";
}

/** The source as it is now. Of all kinds, only bytes and a URL can be changed while they are read. */
function hold(source: unknown): unknown {
  if (source instanceof URL) return new URL(source);
  return ArrayBuffer.isView(source) || source instanceof ArrayBuffer ? new HeldBytes(source, nameOf(source)) : source;
}

/** For a reader that awaits anything before `withInput`. Bytes that it is given twice are copied once. */
export function sourceHolder(): (source: unknown) => unknown {
  const held = new Map<unknown, unknown>();
  return (source) => held.get(source) ?? held.set(source, hold(source)).get(source);
}

/** Opens a source, as it is at the call, for `read`, and closes it afterwards. */
export async function withInput<Result>(
  from: unknown,
  given: Reading | undefined,
  read: (input: Input) => Promise<Result>,
): Promise<Result> {
  if (!(from instanceof HeldBytes || isSource(from)))
    throw badValue("source", from, "must be a path, a URL, a Blob, bytes or a stream");
  const source = hold(from) as HeldSource;
  const reading = given ?? new Reading();
  const { signal } = reading;
  const name = nameOf(source);
  const closing = new AbortController();
  let opened: Opened | undefined;
  let bytesRead = 0;
  async function* stored(): Chunks {
    try {
      opened = await openSource(source, closing.signal);
      for await (const piece of opened.chunks) {
        for (const chunk of slices(piece)) {
          bytesRead += chunk.length;
          reading.onProgress?.({ bytesRead, totalBytes: opened.size });
          yield chunk;
        }
      }
    } catch (error) {
      throw systemFailure(name, "read", error);
    }
  }

  try {
    let [head, chunks] = await peek(abortable(stored(), signal), name);
    let layers = 0;
    for (; layers < MOST_GZIP_LAYERS && isGzip(head); layers++) {
      const unpacked = gunzip(chunks, name, () => bytesRead);
      [head, chunks] = await peek(abortable(unpacked, signal), name);
    }
    const plain = layers === 0 ? opened : undefined;
    const bytes = async (): Promise<Uint8Array> => {
      if (!plain || !(source instanceof HeldBytes)) return readWhole(chunks, name, plain?.size);
      // They need no second copy, but progress is reported as the chunks go by.
      while (!(await chunks.next()).done);
      return source.bytes;
    };
    // `init` knows only the core's kernels.
    await compileAhead(ioKernels);
    const result = await read({
      ...plain?.file,
      name,
      extension: /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "",
      size: plain?.size,
      head,
      chunks: () => chunks,
      bytes,
      reading,
      note: (text, details) => reading.note(`${name}: ${text}`, details),
      warn: (text, ...settledBy) => reading.warn(`${name}: ${text}`, ...settledBy),
    });
    signal?.throwIfAborted();
    return result;
  } catch (error) {
    // A reader may have taken the signal's reason for a fault of the file.
    throw signal?.aborted ? signal.reason : error;
  } finally {
    closing.abort();
  }
}
