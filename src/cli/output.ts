import { once } from "node:events";
import { rmSync } from "node:fs";
import { Option } from "commander";
import { unfinishedFiles, writeFileWhole } from "../io/write-file.js";
import { usageError } from "./flags.js";

export interface OutputFlags {
  output?: string;
}

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export const outputOption = (): Option =>
  new Option("-o, --output <file>", "write to a file, in place of standard output");

const isStandard = ({ output }: OutputFlags): boolean => output === undefined || output === "-";

export const isTerminal = (flags: OutputFlags): boolean => isStandard(flags) && process.stdout.isTTY === true;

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

export function* lines(count: number, lineAt: (row: number) => string): Generator<Uint8Array> {
  for (let first = 0; first < count; first += ROWS_PER_CHUNK) {
    let text = "";
    for (let row = first; row < Math.min(count, first + ROWS_PER_CHUNK); row++) text += `${lineAt(row)}\n`;
    yield Buffer.from(text);
  }
}
