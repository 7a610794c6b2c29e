// A text file as UTF-8, which is what the scanner reads.

import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { join } from "../chunks.js";
import { decodedChunks, encodingOf } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import type { Opening } from "./dialect.js";
import { LONGEST_ROW, type Scanner } from "./scanner.js";

const SAMPLE_BYTES = 2 ** 15;
const FEWEST_SAMPLED_LINES = 50;

export interface Text extends Opening {
  /** Feeds the whole text to a scanner, once. */
  scanWith(scanner: Scanner, onBatch: () => void, feed?: Feed): Promise<void>;
}

/** Hands `scan` the chunks, or else deals with them itself. */
export type Feed = (chunks: AsyncIterable<Uint8Array>, scan: (bytes: Uint8Array) => void) => Promise<void>;

const feedAll: Feed = async (chunks, scan) => {
  for await (const chunk of chunks) scan(chunk);
};

async function* transcode(input: Input): AsyncGenerator<Uint8Array, void> {
  for await (const text of decodedChunks(input)) yield new TextEncoder().encode(text);
}

/** Reads until there are enough rows to judge by, however long they or the comments above them are. */
export async function openText(input: Input): Promise<Text> {
  const chunks = (encodingOf(input) === "utf-8" ? input.chunks() : transcode(input))[Symbol.asyncIterator]();
  const opening: Uint8Array[] = [];
  let length = 0;
  let isWhole = false;
  let text: string;
  for (let wanted = SAMPLE_BYTES; ; wanted *= 2) {
    while (length <= wanted && !isWhole) {
      const { done, value } = await chunks.next();
      isWhole = done === true;
      if (done) break;
      opening.push(value.slice());
      length += value.length;
    }
    text = new TextDecoder().decode(join(opening, input.name).subarray(0, wanted));
    if (isWhole || wanted > LONGEST_ROW || (text.match(/^[^#%/\r\n]/gm)?.length ?? 0) > FEWEST_SAMPLED_LINES) break;
  }
  if (text.includes("\0")) throw badFile(input, "it is not UTF-8 or UTF-16 text, nor in another format that is known");

  const bytes = join(opening, input.name);
  const markBytes = getBOMEncoding(bytes) === "utf-8" ? 3 : 0;
  async function* all(): AsyncGenerator<Uint8Array, void> {
    yield bytes.subarray(markBytes);
    for (let next = await chunks.next(); !next.done; next = await chunks.next()) yield next.value;
  }
  return {
    name: input.name,
    text,
    isWhole,
    async scanWith(scanner, onBatch, feed = feedAll) {
      await feed(all(), (chunk) => scanner.scan(chunk, "more", onBatch));
      scanner.scan(new Uint8Array(0), "whole", onBatch);
    },
  };
}
