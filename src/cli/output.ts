import { fstatSync, rmSync, statSync } from "node:fs";
import { Option } from "commander";
import { systemFailure } from "../io/errors.js";
import { unfinishedFiles, whileWriting } from "../io/replacement.js";
import { type Chunks, type Write, writeAll, writeFilesWhole } from "../io/write-file.js";
import { usageError } from "./flags.js";

export interface OutputFlags {
  output?: string;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export const outputOption = (): Option =>
  new Option("-o, --output <file>", "write to a file, in place of standard output");

/** For a command that writes the `usual` format, unless its output is named after the `other`. */
export const formatOption = (usual: string, other: string): Option =>
  new Option("--output-format <format>", `(default: ${other} if -o ends in .${other}, else ${usual})`).choices([
    usual,
    other,
  ]);

export function asksForFormat(
  { outputFormat, output = "" }: OutputFlags & { outputFormat?: string },
  format: string,
): boolean {
  return outputFormat ? outputFormat === format : output.toLowerCase().endsWith(`.${format}`);
}

/** Also under another name, such as /dev/stdout. */
export function isStandard({ output }: OutputFlags): boolean {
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

/** Only while files are written, since a handler keeps a signal waiting until the running kernel returns. */
function cleanUpOnSignals(): void {
  for (const signal of SIGNALS)
    if (!process.listeners(signal).includes(cleanUpAndDie)) process.once(signal, cleanUpAndDie);
}

/** For an output that the library writes, and not in order. */
export async function writeNamedOutput<Result>(
  flags: OutputFlags,
  write: (path: string) => Promise<Result>,
): Promise<Result> {
  if (!flags.output || flags.output === "-")
    throw usageError("a paged graph is not written in order; name a file with -o");
  cleanUpOnSignals();
  try {
    return await write(flags.output);
  } finally {
    for (const signal of SIGNALS) process.off(signal, cleanUpAndDie);
  }
}

/** Takes chunks only as fast as they can be written. */
async function writeStandard(chunks: Chunks): Promise<void> {
  // On a file, process.stdout drops the rest of a write that the system cuts short.
  if (fstatSync(1).isFile()) return whileWriting("standard output", writeAll(1, chunks));
  for await (const chunk of chunks) {
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
      process.stdout.write(chunk, done),
    );
    if (error?.code === "EPIPE") return;
    if (error) throw systemFailure("standard output", "written", error);
  }
}

/** The files that `fill` opens are replaced together, once it has ended. Without a name, it opens standard output. */
export async function writeOutputs(
  fill: (open: (name: string | undefined) => Promise<Write>) => Promise<void>,
): Promise<void> {
  try {
    await writeFilesWhole((openFile) =>
      fill(async (output) => {
        if (output === undefined || isStandard({ output })) return writeStandard;
        if (output === "") throw usageError("an output file's name is empty");
        cleanUpOnSignals();
        return openFile(output);
      }),
    );
  } finally {
    for (const signal of SIGNALS) process.off(signal, cleanUpAndDie);
  }
}

export function writeOutput({ output }: OutputFlags, chunks: Chunks): Promise<void> {
  return writeOutputs(async (open) => (await open(output))(chunks));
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

export function linesUnder(header: string, count: number, lineAt: (row: number) => string): Generator<Uint8Array> {
  return lines(count + 1, (row) => (row === 0 ? header : lineAt(row - 1)));
}
