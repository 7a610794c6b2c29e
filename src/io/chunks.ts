// Streams of bytes in which a chunk is valid only until the next is asked for.
import { newArray } from "../check/arrays.js";
import { pacer } from "../engine/pace.js";
import { HopkitError } from "../errors.js";

export type Chunks = AsyncGenerator<Uint8Array, void>;

export const CHUNK_BYTES = 2 ** 18;
const HEAD_BYTES = 2 ** 16;

export function* slices(bytes: Uint8Array, length = CHUNK_BYTES): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += length) yield bytes.subarray(at, at + length);
}

export function join(parts: Uint8Array[], name: string): Uint8Array {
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
export async function peek(chunks: Chunks, name: string): Promise<[Uint8Array, Chunks]> {
  const first: Uint8Array[] = [];
  for (let length = 0; length < HEAD_BYTES; ) {
    const { done, value } = await chunks.next();
    if (done) break;
    first.push(value.slice());
    length += value.length;
  }
  async function* all(): Chunks {
    yield* first;
    yield* chunks;
  }
  return [join(first, name).subarray(0, HEAD_BYTES), all()];
}

export async function readWhole(chunks: Chunks, name: string, size: number | undefined): Promise<Uint8Array> {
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
      beyond.push(chunk.slice());
    } else {
      expected.set(chunk, filled);
      filled = total;
    }
  }
  return beyond.length === 0 ? expected.subarray(0, filled) : join([expected.subarray(0, filled), ...beyond], name);
}

/** Throws as soon as the signal is aborted, even if the chunks have stalled. */
export async function* abortable(chunks: Chunks, signal: AbortSignal | undefined): Chunks {
  if (!signal) return yield* chunks;
  // Chunks that are already in memory would otherwise never let a timer abort the signal.
  const pause = pacer();
  for (;;) {
    await pause();
    signal.throwIfAborted();
    const { done, value } = await new Promise<IteratorResult<Uint8Array, void>>((resolve, reject) => {
      const onAbort = (): void => reject(signal.reason);
      signal.addEventListener("abort", onAbort);
      chunks
        .next()
        .finally(() => signal.removeEventListener("abort", onAbort))
        .then(resolve, reject);
    });
    if (done) return;
    yield value;
  }
}
