// Turns anything that a file can come from into a stream of bytes, and undoes gzip.
import { newArray } from "../check/arrays.js";
import { badValue } from "../errors.js";
import { HopkitError } from "../index.js";
import { badFile, systemFailure } from "./errors.js";
import { fileSystem } from "./file-system.js";
import { Reading } from "./reading.js";

/** A string is a path, which needs Node. */
export type Source =
  string | URL | Blob | Uint8Array | ArrayBuffer | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** Its contents can be read once, by `chunks` or by `bytes`. */
export interface Input {
  /** For messages. */
  readonly name: string;
  /** In lower case, without its dot or any ".gz". Empty if there is none. */
  readonly extension: string;
  /** If it is known ahead. */
  readonly size: number | undefined;
  /** If it is a plain file, not gzipped. */
  readonly path?: string | URL | undefined;
  /** The first 64 KiB, or all there is. */
  readonly head: Uint8Array;
  chunks(): AsyncIterable<Uint8Array>;
  bytes(): Promise<Uint8Array>;
  readonly reading: Reading;
  /** As `Reading`'s, under the file's name. */
  note(text: string): void;
  warn(text: string): void;
}

type Chunks = AsyncGenerator<Uint8Array, void>;

const HEAD_BYTES = 2 ** 16;
const CHUNK_BYTES = 2 ** 18;
/** Past its first 128 MiB, a gzip file may expand this many times. Real data stays far below it. */
const MOST_EXPANSION = 200;
const FREE_EXPANSION_BYTES = 2 ** 27;

export function isSource(value: unknown): value is Source {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  const isStream = Symbol.asyncIterator in value || value instanceof ReadableStream;
  return isStream || ArrayBuffer.isView(value) || [URL, Blob, ArrayBuffer].some((Type) => value instanceof Type);
}

function* slices(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** Not every browser can iterate a stream. */
async function* readStream(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

function isPath(source: Source): source is string | (URL & { protocol: "file:" }) {
  return typeof source === "string" || (source instanceof URL && source.protocol === "file:");
}

function nameOf(source: Source): string {
  if (typeof source === "string") return source;
  if (source instanceof URL) return source.pathname;
  const { name, path } = source as { name?: unknown; path?: unknown };
  return [name, path].find((text) => typeof text === "string") ?? "the input";
}

async function open(
  source: Source,
): Promise<{ chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>; size?: number | undefined }> {
  if (isPath(source)) {
    const fs = fileSystem();
    const stats = await fs.promises.stat(source);
    return {
      chunks: fs.createReadStream(source, { highWaterMark: CHUNK_BYTES }),
      size: stats.isFile() ? stats.size : undefined,
    };
  }
  if (source instanceof URL) {
    const response = await fetch(source);
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`);
    return { chunks: response.body ? readStream(response.body) : [] };
  }
  if (source instanceof Blob) return { chunks: readStream(source.stream()), size: source.size };
  if (source instanceof ReadableStream) return { chunks: readStream(source) };
  if (Symbol.asyncIterator in source) return { chunks: source };
  const bytes = ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
  return { chunks: slices(bytes), size: bytes.length };
}

function join(parts: Uint8Array[], name: string): Uint8Array {
  const whole = newArray(
    Uint8Array,
    parts.reduce((sum, part) => sum + part.length, 0),
    name,
  );
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Reads the head, and gives it along with all the chunks, those read included. */
async function peek(chunks: Chunks, name: string): Promise<[Uint8Array, Chunks]> {
  const first: Uint8Array[] = [];
  for (let length = 0; length < HEAD_BYTES; ) {
    const { done, value } = await chunks.next();
    if (done) break;
    first.push(value);
    length += value.length;
  }
  async function* all(): Chunks {
    yield* first;
    yield* chunks;
  }
  return [join(first, name).subarray(0, HEAD_BYTES), all()];
}

async function* gunzip(compressed: Chunks, name: string, bytesRead: () => number): Chunks {
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await compressed.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  let expanded = 0;
  try {
    for await (const chunk of readStream(
      stream.pipeThrough(new DecompressionStream("gzip") as ReadableWritablePair<Uint8Array, Uint8Array>),
    )) {
      expanded += chunk.length;
      if (expanded > FREE_EXPANSION_BYTES + MOST_EXPANSION * bytesRead()) {
        throw new HopkitError(
          "TOO_LARGE",
          `${name} expands more than ${MOST_EXPANSION} times, which is the limit; unpack it first if it is sound`,
        );
      }
      yield chunk;
    }
  } catch (error) {
    throw error instanceof HopkitError
      ? error
      : badFile({ name }, `its gzip data is damaged or cut short (${(error as Error).message})`);
  }
}

async function readWhole(chunks: Chunks, name: string, size: number | undefined): Promise<Uint8Array> {
  // With the size known, the bytes are held once and not twice.
  const expected = newArray(Uint8Array, size ?? 0, name);
  const beyond: Uint8Array[] = [];
  let filled = 0;
  let total = 0;
  for await (const chunk of chunks) {
    total += chunk.length;
    if (total >= 2 ** 32)
      throw new HopkitError("TOO_LARGE", `${name} has more than 4 GiB, which is the limit for its format`);
    if (total > expected.length) {
      beyond.push(chunk);
    } else {
      expected.set(chunk, filled);
      filled = total;
    }
  }
  return beyond.length === 0 ? expected.subarray(0, filled) : join([expected.subarray(0, filled), ...beyond], name);
}

/** Opens a source for `read`, and closes it afterwards. */
export async function withInput<Result>(
  source: unknown,
  given: Reading | undefined,
  read: (input: Input) => Promise<Result>,
): Promise<Result> {
  if (!isSource(source)) throw badValue("source", source, "must be a path, a URL, a Blob, bytes or a stream");
  const reading = given ?? new Reading();
  const name = nameOf(source);
  let bytesRead = 0;
  let totalBytes: number | undefined;
  async function* raw(): Chunks {
    try {
      const { chunks, size } = await open(source as Source);
      totalBytes = size;
      for await (const piece of chunks) {
        const chunk: unknown = typeof piece === "string" ? new TextEncoder().encode(piece) : piece;
        if (!ArrayBuffer.isView(chunk)) throw badValue("a chunk of source", chunk, "must be bytes");
        bytesRead += chunk.byteLength;
        reading.onProgress?.({ bytesRead, totalBytes });
        yield* slices(new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength));
      }
    } catch (error) {
      throw systemFailure(name, "read", error);
    }
  }

  const opened = raw();
  try {
    let [head, chunks] = await peek(opened, name);
    const isGzip = head[0] === 0x1f && head[1] === 0x8b;
    if (isGzip)
      [head, chunks] = await peek(
        gunzip(chunks, name, () => bytesRead),
        name,
      );
    const extension = /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
    const size = isGzip ? undefined : totalBytes;
    const path = size !== undefined && isPath(source) ? source : undefined;
    return await read({
      path,
      name,
      extension,
      size,
      head,
      chunks: () => chunks,
      bytes: () => readWhole(chunks, name, size),
      reading,
      note: (text) => reading.note(`${name}: ${text}`),
      warn: (text) => reading.warn(`${name}: ${text}`),
    });
  } finally {
    // Not awaited, since a read that is under way on a quiet pipe would hold it up.
    opened.return().catch(() => {});
  }
}
