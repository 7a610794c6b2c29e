import type { OnProgress } from "../io/reading.js";
import type { Source } from "../io/source.js";
import { progressBar } from "./progress.js";

/** "-" is standard input. */
export function toSource(file: string): Source {
  if (file === "-") return process.stdin;
  return /^https?:\/\//.test(file) && URL.canParse(file) ? new URL(file) : file;
}

export async function withReadingBar<Result>(read: (onProgress: OnProgress) => Promise<Result>): Promise<Result> {
  const bar = progressBar("reading");
  try {
    return await read(({ bytesRead, totalBytes }) => totalBytes && bar.update(bytesRead, totalBytes));
  } finally {
    bar.stop();
  }
}
