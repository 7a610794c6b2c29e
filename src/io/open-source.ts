// Gets the bytes of each kind of source, as they are stored.

import type { IncomingMessage } from "node:http";
import { invalid, show } from "../errors.js";
import { bytesOf } from "./bytes.js";
import { CHUNK_BYTES, type Chunks } from "./chunks.js";
import { systemFailure } from "./errors.js";
import { fileSystem } from "./file-system.js";

/** A string is a path, which needs Node. */
export type Source =
  string | URL | Blob | Uint8Array | ArrayBuffer | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** A copy of the bytes that a caller gave, which only readers can reach. */
export class HeldBytes {
  readonly bytes: Uint8Array;

  constructor(
    given: ArrayBufferView | ArrayBuffer,
    readonly name: string,
  ) {
    try {
      this.bytes = (ArrayBuffer.isView(given) ? bytesOf(given) : new Uint8Array(given)).slice();
    } catch (error) {
      throw systemFailure(name, "read", error);
    }
  }
}

/** A source that its caller can no longer change. */
export type HeldSource = Exclude<Source, Uint8Array | ArrayBuffer> | HeldBytes;

export interface Opened {
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  size?: number | undefined;
  /** Only for a plain file. */
  file?: { path: string | URL; chunksSync(): Iterable<Uint8Array> };
}

/** Each read waits for another thread to wake, so a large file is read in larger steps. */
const LARGE_READ_BYTES = 2 ** 21;

function whenClosed(closed: AbortSignal, release: () => unknown): void {
  // The read has its outcome by then, which a failure to let go should not change.
  const quietly = (): void => void (async () => release())().catch(() => {});
  if (closed.aborted) quietly();
  else closed.addEventListener("abort", quietly);
}

/** All is read through one handle, so a file that is replaced meanwhile is still read whole. */
async function openFile(path: string | URL, closed: AbortSignal): Promise<Opened> {
  const fs = fileSystem();
  const handle = await fs.promises.open(path);
  whenClosed(closed, () => handle.close());
  const before = await handle.stat();
  const checkUnchanged = (): void => {
    const { size, mtimeMs } = fs.fstatSync(handle.fd);
    if (before.isFile() && (size !== before.size || mtimeMs !== before.mtimeMs))
      throw new Error(`it changed while it was being read (it had ${before.size} bytes, and has ${size})`);
  };
  const readInto = (buffer: Uint8Array) => {
    const read = handle.read(buffer, 0, buffer.length, null);
    // Nobody awaits the last one if the reader stops early.
    read.catch(() => {});
    return read;
  };
  // Two buffers take turns, so that one is filled while the other is parsed.
  async function* chunks(): Chunks {
    const length = before.size > 8 * LARGE_READ_BYTES ? LARGE_READ_BYTES : CHUNK_BYTES;
    let spare: Uint8Array = new Uint8Array(length);
    for (let next = readInto(new Uint8Array(length)); ; ) {
      const { buffer, bytesRead } = await next;
      if (bytesRead < length) checkUnchanged();
      if (bytesRead === 0) return;
      next = readInto(spare);
      spare = buffer;
      yield buffer.subarray(0, bytesRead);
    }
  }
  function* chunksSync(): Generator<Uint8Array> {
    const buffer = new Uint8Array(CHUNK_BYTES);
    for (let at = 0, length = -1; length !== 0; at += length) {
      length = fs.readSync(handle.fd, buffer, 0, CHUNK_BYTES, at);
      if (length < CHUNK_BYTES) checkUnchanged();
      yield buffer.subarray(0, length);
    }
  }
  return { chunks: chunks(), ...(before.isFile() && { size: before.size, file: { path, chunksSync } }) };
}

/** Each chunk is copied as it arrives, since a stream may refill its buffer before that chunk is parsed. */
async function* copies(next: () => Promise<{ done?: boolean; value?: unknown }>): Chunks {
  for (let { done, value } = await next(); !done; { done, value } = await next()) {
    if (typeof value === "string") yield new TextEncoder().encode(value);
    else if (ArrayBuffer.isView(value)) yield bytesOf(value).slice();
    else throw invalid("source", `has a chunk that is ${show(value)}, but each must be bytes`);
  }
}

function openStream(stream: ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>, closed: AbortSignal): Opened {
  if (stream instanceof ReadableStream) {
    // Not every browser can iterate a stream.
    const reader = stream.getReader();
    whenClosed(closed, () => reader.cancel());
    return { chunks: copies(() => reader.read()) };
  }
  const iterator = stream[Symbol.asyncIterator]();
  let isWaiting = false;
  whenClosed(closed, () => {
    // `return` would wait its turn behind a stalled read, which only `destroy` ends on a Node stream.
    if (isWaiting) (stream as { destroy?(): void }).destroy?.();
    return iterator.return?.();
  });
  const next = async () => {
    isWaiting = true;
    const result = await iterator.next();
    isWaiting = false;
    return result;
  };
  return { chunks: copies(next) };
}

/** Compression on the way would look the same as a file that is stored gzipped, and cost a second request. */
const AS_STORED = { "accept-encoding": "identity" };

async function download(url: URL, closed: AbortSignal): Promise<Opened> {
  // The refusal from fetch would quote them.
  if (url.username || url.password) throw new Error("a URL may not hold a user name or a password");
  const response = await fetch(url, { signal: closed, headers: AS_STORED });
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`);
  // fetch always undoes this encoding, and takes gzip that is cut short for whole. Node can get the bytes as they are.
  const http =
    /gzip$/i.test(response.headers.get("content-encoding") ?? "") &&
    globalThis.process?.getBuiltinModule?.(response.url.startsWith("https:") ? "node:https" : "node:http");
  if (!http) return response.body ? openStream(response.body, closed) : { chunks: [] };
  await response.body?.cancel();
  const raw = await new Promise<IncomingMessage>((resolve, reject) =>
    http.get(response.url, { signal: closed, headers: AS_STORED }, resolve).on("error", reject),
  );
  if (raw.statusCode !== 200) throw new Error(`the server answered ${raw.statusCode} ${raw.statusMessage}`);
  return openStream(raw, closed);
}

/** Aborting `closed` lets go of the source, even while a read of it is under way. */
export async function openSource(source: HeldSource, closed: AbortSignal): Promise<Opened> {
  if (typeof source === "string") return openFile(source, closed);
  if (source instanceof URL) return (source.protocol === "file:" ? openFile : download)(source, closed);
  if (source instanceof Blob) return { ...openStream(source.stream(), closed), size: source.size };
  if (source instanceof HeldBytes) return { chunks: [source.bytes], size: source.bytes.length };
  return openStream(source, closed);
}
