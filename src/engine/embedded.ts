import { latin1fromString } from "@exodus/bytes/single-byte.js";

/** The bytes of an imported .wasm file, which tools/embed-wasm.ts made into ASCII. */
export const unpackWasm = (text: string): Uint8Array<ArrayBuffer> => latin1fromString(unescape(text));
