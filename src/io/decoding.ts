import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-browser.js";
import type { Input } from "./source.js";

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
