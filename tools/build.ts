// The whole build: assembly/ to build/*.wasm, then src/ to dist/ with the wasm embedded.
import { execFile } from "node:child_process";
import { chmodSync, copyFileSync, cpSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { type BuildOptions, build } from "esbuild";
import { embedWasm } from "./embed-wasm.js";
import { bundleLazPerf } from "./laz-perf.js";

const TRANSFORMS = ["tools/boundary.ts", "tools/optimize.ts"];

const resolve = createRequire(import.meta.url).resolve;

function modifiedAt(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => modifiedAt(join(path, name))));
}

/** Runs Node unless its `outputs` are newer than its `inputs`, which keeps `npm start` and `npm test` quick. */
async function compile(outputs: string[], inputs: string[], ...args: string[]): Promise<void> {
  if (Math.min(...outputs.map(modifiedAt)) > Math.max(...[...inputs, "package-lock.json"].map(modifiedAt))) return;
  try {
    await promisify(execFile)(process.execPath, args);
  } catch (error) {
    const { stdout, stderr } = error as { stdout: string; stderr: string };
    console.error(stdout + stderr);
    process.exit(1);
  }
}

const compileWasm = (target: string): Promise<void> =>
  compile(
    [`build/${target}.wasm`, "src/engine/boundary.ts"],
    ["assembly", "asconfig.json", ...TRANSFORMS],
    ...[resolve("assemblyscript/bin/asc.js"), "--target", target],
    ...["--transform", "./build/boundary.js", "--transform", "./build/optimize.js"],
  );

await build({ entryPoints: TRANSFORMS, outdir: "build" });
await Promise.all([compileWasm("plain"), compileWasm("shared")]);
await compile(["dist/types/index.d.ts"], ["src"], resolve("typescript/bin/tsc"), "-p", "src", "--noCheck");

for (const name of readdirSync("dist")) if (name !== "types") rmSync(join("dist", name), { recursive: true });

const common: BuildOptions = {
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "neutral",
  target: "es2022",
  plugins: [bundleLazPerf, embedWasm()],
  // By path, so that it is bundled: the core then has no imports, and a page needs no import map for it.
  alias: { "@exodus/bytes/single-byte.js": "./node_modules/@exodus/bytes/single-byte.js" },
};
await Promise.all([
  // The entry points share chunks, so that they all see one engine.
  build({
    ...common,
    entryPoints: {
      index: "src/index.ts",
      io: "src/io/index.ts",
      cli: "src/cli/main.ts",
      "loader.node": "src/loader/node.ts",
      "loader.web": "src/loader/web.ts",
      "worker.node": "src/loader/node-worker.ts",
    },
    splitting: true,
    packages: "external",
  }),
  // Import maps do not reach into workers, so this one has no imports.
  build({ ...common, entryPoints: { "worker.web": "src/loader/web-worker.ts" } }),
  // For pages with no bundler: the core as one file.
  build({ ...common, entryPoints: { "hopkit.min": "src/index.ts" }, minify: true }),
  build({
    ...common,
    entryPoints: { "hopkit.global": "src/index.ts" },
    minify: true,
    format: "iife",
    globalName: "hopkit",
  }),
]);

// `require` gets the same ES modules, so that a program that mixes the two has one engine. Only its types differ.
for (const name of ["index", "io", "loader.node"])
  writeFileSync(`dist/${name}.cjs`, `module.exports = require("./${name}.js");\n`);
cpSync("dist/types", "dist/types-cjs", { recursive: true });
writeFileSync("dist/types-cjs/package.json", '{ "type": "commonjs" }\n');

copyFileSync("node_modules/@exodus/bytes/LICENSE", "dist/LICENSE-exodus-bytes");
copyFileSync("tools/LICENSE-laz-perf", "dist/LICENSE-laz-perf");
copyFileSync("build/plain.wasm", "dist/hopkit.wasm");
chmodSync("dist/cli.js", 0o755);
