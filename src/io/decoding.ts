// The text of a file: its start, the whole, or batches of lines.

import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { give, HopkitError } from "../errors.js";
import { badFile } from "./errors.js";
import type { Input } from "./source.js";

/** The longest string that V8 allows, near enough. */
const MOST_CHARACTERS = 500 * 2 ** 20;
const LONGEST_LINE = 2 ** 24;
const LINES_PER_BATCH = 1000;

/** A byte-order mark overrides the option, as it does on the web. */
export function encodingOf({ head, reading }: Input): string {
  return getBOMEncoding(head) ?? reading.encoding;
}

/** Not Node's own decoder, which in some releases reads windows-1252 as Latin-1. */
export function decoderFor(input: Input, options?: { fatal: boolean }): InstanceType<typeof TextDecoder> {
  return new TextDecoder(encodingOf(input), options);
}

/** The start of a file, for telling its format. */
export function headText(input: Input): string {
  return decoderFor(input).decode(input.head);
}

export async function* decodedChunks(input: Input): AsyncGenerator<string, void> {
  const decoder = decoderFor(input, { fatal: true });
  const decode = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw badFile(input, `it is cut short or is not ${encodingOf(input)} text; give encoding`, give("encoding"));
    }
  };
  for await (const chunk of input.chunks()) yield decode(chunk);
  yield decode();
}

export async function wholeText(input: Input): Promise<string> {
  let text = "";
  for await (const piece of decodedChunks(input)) {
    text += piece;
    if (Math.max(text.length, input.size ?? 0) > MOST_CHARACTERS)
      throw new HopkitError("TOO_LARGE", `${input.name} has more than 500 MiB; write the edges as CSV or JSON Lines`);
  }
  return text;
}

/** The batches are the same however the source is cut into chunks. `first` is the number of a batch's first line. */
export async function* lineBatches(input: Input): AsyncGenerator<{ lines: string[]; first: number }, void> {
  let [lines, first, size] = [[""], 1, 0];
  for await (const text of decodedChunks(input)) {
    for (const [i, piece] of text.split("\n").entries()) {
      if (i > 0 && (lines.length === LINES_PER_BATCH || size > LONGEST_LINE)) {
        yield { lines, first };
        [lines, first, size] = [[], first + lines.length, 0];
      }
      lines.push(i > 0 ? piece : lines.pop() + piece);
      size += piece.length;
      if (lines[lines.length - 1].length <= LONGEST_LINE) continue;
      const problem = `line ${first + lines.length - 1} has more than ${LONGEST_LINE} characters`;
      throw new HopkitError("TOO_LARGE", `${input.name}: ${problem}`);
    }
  }
  yield { lines, first };
}
