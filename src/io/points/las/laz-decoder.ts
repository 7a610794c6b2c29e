// laz-perf, which decompresses chunks. This file is imported only when a file needs it, and holds its wasm.

import { fromHex } from "@exodus/bytes/hex.js";
import createLazPerf, { type ChunkDecoder, type LazPerf } from "laz-perf/lib/web/laz-perf.js";
import wasm from "laz-perf/lib/web/laz-perf.wasm";
import { HopkitError, outOfMemory } from "../../../errors.js";
import { badFile } from "../../errors.js";
import type { Input } from "../../source.js";
import { BLOCK_POINTS } from "./fields.js";

/** Yields blocks of the `count` points of the chunk that `bytes` start with, and returns that chunk's length. */
export type Decode = (bytes: Uint8Array, count: number) => Generator<Uint8Array, number>;

let compiled: WebAssembly.Module | undefined;

/** Each file gets an instance of its own, since a damaged file may leave one in any state. */
async function instantiate(): Promise<LazPerf> {
  compiled ??= await WebAssembly.compile(fromHex(wasm));
  const module = compiled;
  return new Promise((resolve, reject) => {
    createLazPerf({
      instantiateWasm: (imports, receive) => WebAssembly.instantiate(module, imports).then(receive).catch(reject),
      printErr() {},
    }).then(resolve, reject);
  });
}

/**
 * The next byte that a decoder will read. laz-perf has no call for it, and reads on past a chunk's end without a word.
 * The object leads through two pointers to a shared_ptr and then this address, in the one release that is bundled.
 */
function cursorOf({ HEAPU32: words }: LazPerf, decoder: ChunkDecoder): number {
  return words[words[words[decoder.$$.ptr / 4] / 4] / 4 + 2];
}

export async function createLazDecoder(input: Input, format: number, pointBytes: number): Promise<Decode> {
  const library = await instantiate().catch((cause) => {
    throw new HopkitError("UNSUPPORTED", `${input.name} is LAZ, but this runtime refused its decoder: ${cause}`, {
      cause,
    });
  });
  const allocate = (bytes: number): number => {
    const address = library._malloc(bytes);
    if (address === 0) throw outOfMemory(bytes, undefined);
    return address;
  };
  const block = allocate(BLOCK_POINTS * pointBytes);
  let numDecoded = 0;
  const damaged = (): HopkitError =>
    badFile(input, `it is damaged, or holds fewer points than it claims: decoding fails after ${numDecoded}`);

  function* decode(bytes: Uint8Array, count: number): Generator<Uint8Array, number> {
    const chunk = allocate(bytes.length);
    library.HEAPU8.set(bytes, chunk);
    const decoder = new library.ChunkDecoder();
    decoder.open(format, pointBytes, chunk);
    for (let left = count; left > 0; left -= BLOCK_POINTS) {
      const end = block + Math.min(left, BLOCK_POINTS) * pointBytes;
      for (let point = block; point < end; point += pointBytes, numDecoded++) {
        decoder.getPoint(point);
        if (cursorOf(library, decoder) > chunk + bytes.length) throw damaged();
      }
      yield library.HEAPU8.subarray(block, end);
    }
    const length = cursorOf(library, decoder) - chunk;
    decoder.delete();
    library._free(chunk);
    return length;
  }

  return function* (bytes, count) {
    try {
      return yield* decode(bytes, count);
    } catch (error) {
      // The library fails with a trap, or by throwing the address of a C++ exception.
      throw error instanceof HopkitError ? error : damaged();
    }
  };
}
