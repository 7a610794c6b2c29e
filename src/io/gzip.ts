// Undoes gzip (RFC 1952) with the runtime's own decoder, which checks each member's checksum and length.

import { HopkitError } from "../errors.js";
import { bytesOf } from "./bytes.js";
import { CHUNK_BYTES, type Chunks, slices } from "./chunks.js";
import { badFile } from "./errors.js";

/** Past its first 128 MiB, a gzip file may expand this many times. */
const MOST_EXPANSION = 200;
const FREE_EXPANSION_BYTES = 2 ** 27;
/** Deflate expands about 1000 times at most, so a step gives no more than 34 MB. */
const STEP_BYTES = 2 ** 15;

/** The method and the reserved flags count too, since raw numbers may start with the two magic bytes. */
export const isGzip = (head: Uint8Array): boolean =>
  head[0] === 0x1f && head[1] === 0x8b && (head[2] ?? 8) === 8 && (head[3] ?? 0) < 32;

/** Reads any number of members, and the zeros that end a file written in blocks. */
async function* throughZlib(compressed: Chunks, zlib: typeof import("node:zlib")): Chunks {
  const output: Uint8Array[] = [];
  const stream = zlib.createGunzip({ chunkSize: CHUNK_BYTES });
  // Not as Buffers, whose `slice` makes no copy.
  stream.on("data", (chunk: Buffer) => output.push(bytesOf(chunk)));
  let taken = 0;
  try {
    for await (const chunk of compressed) {
      for (const step of slices(chunk, STEP_BYTES)) {
        if (stream.bytesWritten === taken) {
          await new Promise((resolve, reject) => stream.on("error", reject).write(step, resolve));
          stream.removeAllListeners("error");
        }
        // zlib stops at a zero after a member, and would drop whatever follows without a word.
        const unread = step.subarray(Math.max(0, stream.bytesWritten - taken));
        if (unread.some((byte) => byte !== 0)) throw new Error("other data follows it");
        taken += step.length;
        yield* output.splice(0);
      }
    }
    await process.getBuiltinModule("node:stream/promises").finished(stream.end());
    yield* output;
  } finally {
    stream.destroy();
  }
}

/** Reads one member: the standard has it refuse whatever follows. */
async function* throughDecompressionStream(compressed: Chunks): Chunks {
  const steps = new ReadableStream<BufferSource>({
    async pull(controller) {
      const { done, value } = await compressed.next();
      if (done) controller.close();
      else for (const step of slices(value, STEP_BYTES)) controller.enqueue(step.slice());
    },
  });
  const reader = steps.pipeThrough(new DecompressionStream("gzip")).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield* slices(next.value);
}

export async function* gunzip(compressed: Chunks, name: string, bytesRead: () => number): Chunks {
  const zlib = globalThis.process?.getBuiltinModule?.("node:zlib");
  let expanded = 0;
  try {
    for await (const chunk of zlib ? throughZlib(compressed, zlib) : throughDecompressionStream(compressed)) {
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
    if (error instanceof HopkitError) throw error;
    const otherCause = zlib ? "" : ", or has several members, which only Node reads";
    throw badFile({ name }, `its gzip data is damaged or cut short${otherCause} (${(error as Error).message})`);
  }
}
