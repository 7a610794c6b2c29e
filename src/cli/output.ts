import { once } from "node:events";
import { fstatSync, rmSync, statSync } from "node:fs";
import { Option } from "commander";
import { systemFailure } from "../io/errors.js";
import { unfinishedFiles, writeAll, writeFileWhole } from "../io/write-file.js";
import { usageError } from "./flags.js";

export interface OutputFlags {
  output?: string;
}

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export const outputOption = (): Option =>
  new Option("-o, --output <file>", "write to a file, in place of standard output");

/** Also under another name, such as /dev/stdout. */
function isStandard({ output }: OutputFlags): boolean {
  if (output === undefined || output === "-") return true;
  try {
    const [named, standard] = [statSync(output, { bigint: true }), fstatSync(1, { bigint: true })];
    return named.dev === standard.dev && named.ino === standard.ino;
  } catch {
    // Writing to it will say what is wrong, if anything is.
    return false;
  }
}

export const isTerminal = (flags: OutputFlags): boolean => process.stdout.isTTY === true && isStandard(flags);

export function refuseTerminal(flags: OutputFlags): void {
  if (isTerminal(flags)) throw usageError("this output is binary; name a file with -o, or pipe it");
}

function cleanUpAndDie(signal: NodeJS.Signals): void {
  for (const path of unfinishedFiles) rmSync(path, { force: true });
  process.kill(process.pid, signal);
}

/** Takes chunks only as fast as they can be written. */
export async function writeOutput(flags: OutputFlags, chunks: Chunks): Promise<void> {
  if (isStandard(flags)) {
    // On a file, process.stdout drops the rest of a write that the system cuts short.
    if (fstatSync(1).isFile()) {
      return writeAll(1, chunks).catch((error) => {
        throw systemFailure("standard output", "written", error);
      });
    }
    for await (const chunk of chunks) if (!process.stdout.write(chunk)) await once(process.stdout, "drain");
    return;
  }
  for (const signal of SIGNALS) process.once(signal, cleanUpAndDie);
  try {
    await writeFileWhole(flags.output, chunks);
  } finally {
    for (const signal of SIGNALS) process.off(signal, cleanUpAndDie);
  }
}

const ROWS_PER_CHUNK = 2 ** 14;

export function* lines(
  count: number,
  lineAt: (row: number) => string,
  rowsPerChunk = ROWS_PER_CHUNK,
): Generator<Uint8Array> {
  for (let first = 0; first < count; first += rowsPerChunk) {
    let text = "";
    for (let row = first; row < Math.min(count, first + rowsPerChunk); row++) text += `${lineAt(row)}\n`;
    yield Buffer.from(text);
  }
}
