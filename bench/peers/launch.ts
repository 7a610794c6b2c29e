// Starts each measurement in a process of its own.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import type { Answer, Job } from "./job.js";
import { type Implementation, LIBRARIES, pythonFor } from "./libraries.js";

const LIMIT_SECONDS = 90;
const BUNDLE = "../../build/peers/run.js";

const pathTo = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

/** Compiled ahead, because tsx's compiler would count towards a runner's memory. */
export function bundleNodeRunner(): void {
  buildSync({
    entryPoints: [pathTo("node/run.ts")],
    outfile: pathTo(BUNDLE),
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
}

async function commandFor(implementation: Implementation): Promise<string[]> {
  if (implementation === "hopkit") return [process.execPath, pathTo(BUNDLE)];
  // No bytecode in the source tree, and no packages from outside the environment.
  return [await pythonFor(implementation), "-BEs", pathTo("native/run.py"), LIBRARIES[implementation].module];
}

/** Rejects if the runner fails, after passing on what it wrote to stderr. */
export async function launch(implementation: Implementation, job: Job): Promise<Answer> {
  const [program, ...args] = await commandFor(implementation);
  const limitSeconds = Math.ceil(LIMIT_SECONDS + 5 * job.seconds);
  const { error, status, signal, stdout, stderr } = spawnSync(program, [...args, JSON.stringify(job)], {
    encoding: "utf8",
    timeout: 1000 * limitSeconds,
    killSignal: "SIGKILL",
  });
  // Libraries may print notices of their own before the answer.
  if (status === 0) return JSON.parse(stdout.trimEnd().split("\n").at(-1) ?? "");
  if (stderr) console.error(stderr);
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code === "ETIMEDOUT") throw new Error(`it was stopped after ${limitSeconds} s`);
  throw new Error(`it ended with ${code ?? signal ?? `status ${status}`}`);
}
