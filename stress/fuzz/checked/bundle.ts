// Bundles src/ with the instrumented wasm and the checked engine, into build/checked/.
import { readFileSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "esbuild";
import { embedWasm } from "../../../tools/embed-wasm.js";
import { bundleLazPerf } from "../../../tools/laz-perf.js";
import { instrument } from "./instrument.js";

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

/** Who imports what, and the file here that they get in its place. */
const STAND_INS = [
  [/memory\.ts$/, /\/module\.js$/, "module.ts"],
  [/(graph.store|live-store|serve)\.ts$/, /\/graph-call\.js$/, "sections.ts"],
  [/(crew|pool)\.ts$/, /\/share\.js$/, "share.ts"],
] as const;

const checkedWasm = embedWasm((path) =>
  basename(dirname(path)) === "kernels" ? instrument(readFileSync(path)) : readFileSync(path),
);

const checkedEngine: Plugin = {
  name: "checked engine",
  setup(hooks) {
    for (const [importer, filter, standIn] of STAND_INS)
      hooks.onResolve({ filter }, (args) => (importer.test(args.importer) ? { path: pathOf(standIn) } : undefined));
  },
};

export async function importChecked(): Promise<typeof import("./entry.js")> {
  const folder = "../../../build/checked/";
  rmSync(pathOf(folder), { recursive: true, force: true });
  await build({
    entryPoints: { entry: pathOf("entry.ts"), "worker.node": pathOf("worker.ts") },
    outdir: pathOf(folder),
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "es2022",
    packages: "external",
    // The package says that its modules have no side effects, but the checked engine's are nothing else.
    ignoreAnnotations: true,
    plugins: [bundleLazPerf, checkedWasm, checkedEngine],
  });
  return import(new URL(`${folder}entry.js`, import.meta.url).href);
}
