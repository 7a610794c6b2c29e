// Bytes that can be read at any place: a file, a `Blob` or a URL.
import { fileSystem } from "../io/file-system.js";

export interface RangeSource {
  /** For messages. It has no secret of a URL. */
  readonly name: string;
  readonly byteLength: number;
  /** Reading this many unwanted bytes costs about as much as one more read. */
  readonly gapBytes: number;
  /** Fills `into` from `start` on, or rejects. No byte comes from another version of the source than the first did. */
  read(start: number, into: Uint8Array): Promise<void>;
  close(): Promise<void>;
}

export interface SourceOptions {
  headers?: Record<string, string> | undefined;
  signal?: AbortSignal | undefined;
}

export async function openSource(source: unknown, _options: SourceOptions): Promise<RangeSource> {
  const file = await fileSystem().promises.open(source as string);
  return {
    name: source as string,
    byteLength: (await file.stat()).size,
    gapBytes: 2 ** 14,
    read: async (start, into) => void (await file.read(into, 0, into.length, start)),
    close: () => file.close(),
  };
}
