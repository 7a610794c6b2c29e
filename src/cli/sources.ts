import { decoderFor } from "../io/decoding.js";
import { printable } from "../io/printable.js";
import { type OnProgress, Reading, type ReadOptions } from "../io/reading.js";
import { type Source, withInput } from "../io/source.js";
import { progressBar } from "./progress.js";

/** "-" is standard input. */
export function toSource(file: string): Source {
  if (file === "-") return process.stdin;
  return /^https?:\/\//.test(file) && URL.canParse(file) ? new URL(file) : file;
}

export function warn(text: string): void {
  console.error(`warning: ${printable(text)}`);
}

/** Gives what was read, and the notes that are not warnings. Warnings are printed once the bar is out of the way. */
export async function withNotes<Result>(
  read: (onNote: ReadOptions["onNote"], onProgress: OnProgress) => Promise<Result>,
): Promise<[Result, string[]]> {
  const notes: string[] = [];
  const warnings = new Set<string>();
  const bar = progressBar("reading");
  const result = await read(
    ({ text, isWarning }) => (isWarning ? warnings.add(text) : notes.push(text)),
    ({ bytesRead, totalBytes }) => totalBytes && bar.update(bytesRead, totalBytes),
  ).finally(bar.stop);
  for (const text of warnings) warn(text);
  return [result, notes];
}

export async function readLines(file: string, encoding: string | undefined): Promise<string[]> {
  const [text] = await withNotes((onNote) =>
    withInput(toSource(file), new Reading({ encoding, onNote }), async (input) =>
      decoderFor(input).decode(await input.bytes()),
    ),
  );
  return text.split(/\r\n?|\n/);
}
