// Runs the steps of the build, and skips those that would change nothing.
import { execFile } from "node:child_process";
import { createHash, type Hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { promisify } from "node:util";

function addContents(hash: Hash, path: string): Hash {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) for (const name of readdirSync(path).sort()) addContents(hash, `${path}/${name}`);
  else if (stats) hash.update(path).update(readFileSync(path));
  return hash;
}

const digestOf = (paths: string[]): string => paths.reduce(addContents, createHash("sha256")).digest("hex");

/** Contents are compared, not times, so that a checkout or a rebase that leaves a file as it was costs nothing. */
export async function step(run: () => Promise<void>, inputs: string[], outputs: string[]): Promise<void> {
  const stamp = `build/${run.name}.stamp`;
  const ofInputs = digestOf([...inputs, "package-lock.json"]);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === ofInputs + digestOf(outputs)) return;
  mkdirSync("build", { recursive: true });
  rmSync(stamp, { force: true });
  await run();
  writeFileSync(stamp, ofInputs + digestOf(outputs));
}

/** Runs a package's script in Node. If that fails, the build ends with its output. */
export async function runScript(script: string, args: string[]): Promise<void> {
  try {
    await promisify(execFile)(process.execPath, [createRequire(import.meta.url).resolve(script), ...args]);
  } catch (error) {
    if (!(error instanceof Error && "stderr" in error && "stdout" in error)) throw error;
    console.error(`${error.stdout}${error.stderr}`);
    process.exit(1);
  }
}
