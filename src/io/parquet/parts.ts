// A Parquet table, which Spark, Dask or Arrow may have written as a folder of files.

import { show } from "../../errors.js";
import { startsWith } from "../bytes.js";
import { badFile, systemFailure } from "../errors.js";
import { fileSystem } from "../file-system.js";
import type { Reading } from "../reading.js";
import { type Input, withInput } from "../source.js";
import type { ParquetFile } from "./file.js";

/** A file, or the first part of a folder. */
export type FirstPart = Input & { laterParts?: string[] };

/** Tables whose log says which of their files are current. */
const LOGGED = new Map([
  ["_delta_log", "Delta Lake"],
  [".hoodie", "Hudi"],
]);

/** Hive and Athena give their parts no extension. */
function isPart(path: string): boolean {
  const fs = fileSystem();
  if (/\.(parquet|parq|pq)(\.gz)?$/i.test(path)) return true;
  if (!fs.statSync(path).isFile()) return false;
  const magic = new Uint8Array(4);
  const file = fs.openSync(path, "r");
  try {
    fs.readSync(file, magic);
  } finally {
    fs.closeSync(file);
  }
  return startsWith(magic, "PAR1");
}

function listParts(folder: string, reading: Reading): string[] {
  const fs = fileSystem();
  const pathOf = (name: string): string => process.getBuiltinModule("node:path").join(folder, name);
  const refusal = (reason: string) => badFile({ name: folder }, `it is a folder ${reason}`);
  const names = fs.readdirSync(folder).sort(new Intl.Collator("en", { numeric: true }).compare);
  const logged = names.map((name) => LOGGED.get(name)).find(Boolean);
  if (logged) throw refusal(`of a ${logged} table, whose files may hold deleted rows; export it as plain Parquet`);
  const visible = names.filter((name) => !/^[._]/.test(name));
  const inner = visible.find((name) => fs.statSync(pathOf(name)).isDirectory());
  if (inner?.includes("=")) {
    const column = show(inner.split("=")[0]);
    throw refusal(
      `partitioned by ${column}, a column that its parts lack; read one partition, or write it unpartitioned`,
    );
  }
  const parts = new Set(visible.filter((name) => name !== inner && isPart(pathOf(name))));
  if (parts.size === 0) throw refusal("with no Parquet files in it");
  if (inner) throw refusal(`that holds the folder ${show(inner)}, but Parquet parts must lie side by side`);
  for (const name of visible)
    if (!parts.has(name)) reading.note(`${folder}: left out ${show(name)}, which is not Parquet`);
  return [...parts].map(pathOf);
}

/** The parts in order of name, with 10 after 9, if `source` is a folder. Names that start with "_" or "." are bookkeeping. */
async function partsOf(source: unknown, reading: Reading): Promise<string[] | undefined> {
  if (typeof source !== "string" && !(source instanceof URL && source.protocol === "file:")) return undefined;
  const { promises } = fileSystem();
  // Whatever is wrong with a path is reported when it is opened as a file.
  if (!(await promises.stat(source).catch(() => undefined))?.isDirectory()) return undefined;
  const folder = typeof source === "string" ? source : process.getBuiltinModule("node:url").fileURLToPath(source);
  try {
    return listParts(folder, reading);
  } catch (error) {
    throw systemFailure(folder, "read", error);
  }
}

/** As `withInput`, but the source may also be a folder of parts. */
export async function withFirstPart<Result>(
  source: unknown,
  reading: Reading,
  read: (input: FirstPart) => Promise<Result>,
): Promise<Result> {
  const parts = await partsOf(source, reading);
  return withInput(parts?.[0] ?? source, reading, (input) => read({ ...input, laterParts: parts?.slice(1) }));
}

/** All parts must have the same columns. The library and its decompressors are loaded on first use. */
export async function forEachPart(first: FirstPart, read: (file: ParquetFile, input: Input) => void): Promise<void> {
  const { parquetFileOf } = await import("./file.js");
  let expected: string[] | undefined;
  async function readPart(input: Input): Promise<void> {
    const file = parquetFileOf(input, await input.bytes());
    expected ??= file.names;
    const odd = [...expected, ...file.names].find((name) => !expected?.includes(name) || !file.names.includes(name));
    if (odd !== undefined) throw badFile(input, `only one of it and ${first.name} has the column ${show(odd)}`);
    read(file, input);
  }
  await readPart(first);
  for (const part of first.laterParts ?? []) await withInput(part, first.reading, readPart);
}
