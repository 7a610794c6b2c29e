// The checks that are too heavy for `npm test`: npm run stress [-- part ...]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "./support/temporary.js";

/** Each script gets a process of its own, and fails by exiting with anything but 0. */
const PARTS: Readonly<Record<string, readonly string[]>> = {
  // Graphs of 250M edges or more give right results from addresses above 2 GiB.
  huge: ["huge/directed.ts", "huge/undirected.ts", "huge/padded.ts"],
  // The stated limits are reached, but that on a result array is checked only for its refusal.
  limits: ["limits/edges.ts", "limits/nodes.ts", "limits/hub.ts", "limits/others.ts"],
  // A stream of 600M stored edges, or as many as PAGED_EDGES says, is imported and sampled rightly within 1 GiB.
  paged: ["paged/main.ts"],
  // On ten times the input, time and memory grow about as the job does.
  scaling: ["scaling/main.ts"],
  // An awkward input, such as a hub, takes at most a few times as long as a plain one.
  costs: ["costs/links.ts", "costs/live.ts", "costs/sizes.ts", "costs/streaming.ts"],
  // Memory does not climb over a million calls, or 200 graphs and loaders.
  soak: ["soak/calls.ts", "soak/graphs.ts", "soak/live.ts", "soak/loaders.ts"],
  // Spoilt arguments and files give a HopkitError or a possible result, with every memory access checked.
  // Shared memory, Parquet and URLs are not fuzzed.
  fuzz: ["fuzz/main.ts"],
};

async function passes(script: string, folder: string): Promise<boolean> {
  console.log(`\n== ${script}`);
  const path = fileURLToPath(new URL(script, import.meta.url));
  const child = spawn(process.execPath, ["--expose-gc", "--import", "tsx", path], {
    stdio: "inherit",
    // So that even a script that is killed leaves no files.
    env: { ...process.env, TMPDIR: folder },
  });
  const stop = (): boolean => child.kill();
  process.once("exit", stop);
  const [code, signal] = await once(child, "exit");
  process.off("exit", stop);
  if (signal) console.log(`FAIL ended by ${signal}`);
  return code === 0;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`there is no part "${unknown}"; the parts are ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
const folder = temporaryFolder();
const summary: string[] = [];
for (const name of names) {
  const start = performance.now();
  const failed: string[] = [];
  for (const script of PARTS[name]) if (!(await passes(script, folder))) failed.push(script);
  const outcome = failed.length === 0 ? "passed" : `FAILED (${failed.join(", ")})`;
  summary.push(`${name}: ${outcome} in ${((performance.now() - start) / 1000).toFixed(0)} s`);
  if (failed.length > 0) process.exitCode = 1;
}
console.log(`\n${summary.join("\n")}`);
