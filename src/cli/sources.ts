import { decoderFor } from "../io/decoding.js";
import { printable } from "../io/printable.js";
import { type OnProgress, Reading, type ReadOptions } from "../io/reading.js";
import { type Source, withInput } from "../io/source.js";
import { progressBar } from "./progress.js";
import { commandFlag, type FlagFor, onlyFlags, withAdvice, worded } from "./wording.js";

/** Of the flags for reading, lists of nodes and ids take only this one. */
export const listFlags: FlagFor = onlyFlags({ encoding: "--encoding" });

/** "-" is standard input. */
export function toSource(file: string): Source {
  if (file === "-") return process.stdin;
  return /^https?:\/\//.test(file) && URL.canParse(file) ? new URL(file) : file;
}

export function warn(text: string): void {
  console.error(`warning: ${printable(text)}`);
}

/**
 * Gives what was read, and the notes that are not warnings. Warnings are printed once the bar is out of the way.
 * `flagFor` has the flags that apply to this file.
 */
export async function withNotes<Result>(
  read: (
    onNote: ReadOptions["onNote"],
    onProgress: (progress: Parameters<OnProgress>[0] & { shareWritten?: number }) => void,
  ) => Promise<Result>,
  flagFor: FlagFor = commandFlag,
): Promise<[Result, string[]]> {
  const notes: string[] = [];
  const warnings = new Set<string>();
  const bar = progressBar("reading");
  const result = await read(
    ({ text, isWarning, settledBy }) => {
      const said = withAdvice(text, settledBy, flagFor);
      if (isWarning) warnings.add(said);
      else notes.push(said);
    },
    ({ bytesRead, totalBytes, shareWritten }) =>
      shareWritten ? bar.update(shareWritten, 1, "sorting") : totalBytes && bar.update(bytesRead, totalBytes),
  )
    .catch((error) => Promise.reject(worded(error, flagFor)))
    .finally(bar.stop);
  for (const text of warnings) warn(text);
  return [result, notes];
}

export async function readLines(file: string, encoding: string | undefined): Promise<string[]> {
  const [text] = await withNotes(
    (onNote) =>
      withInput(toSource(file), new Reading({ encoding, onNote }), async (input) =>
        decoderFor(input).decode(await input.bytes()),
      ),
    listFlags,
  );
  return text.split(/\r\n?|\n/);
}
