// What a bundler makes of the published files.
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";

const SUBJECTS = readdirSync("build/kernels").map((file) => file.replace(".wasm", ""));

async function bundle(names, entry = "hopkit") {
  const { outputFiles } = await build({
    stdin: { contents: `export ${names} from "${entry}";`, resolveDir: "." },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    // The worker's text is imported only where its file is missed.
    external: ["./worker.web-*"],
  });
  return outputFiles[0].text;
}

const subjectsIn = (code) =>
  SUBJECTS.filter((name) => code.includes(readFileSync(`build/kernels/${name}.wasm`, "hex")));

test.each([
  ["{ permutation }", 25, ["shuffle"]],
  ["{ farthestPointSample }", 40, ["point"]],
  ["{ Graph, sampleHgt, sampleNeighbors }", 60, ["graph", "subgraph"]],
  ["*", 128, SUBJECTS.filter((name) => !["io", "paged", "importer"].includes(name))],
])("%s is at most %i KB gzipped, and brings only its own modules", async (names, mostKilobytes, subjects) => {
  const code = await bundle(names);
  expect(subjectsIn(code)).toEqual(subjects);
  // At lower levels, builds of zlib differ by 1.5%.
  expect(gzipSync(code, { level: 9 }).length).toBeLessThanOrEqual(1000 * mostKilobytes);
});

test("a loader does not bring the paged samplers", async () => {
  expect(subjectsIn(await bundle("*", "hopkit/loader"))).not.toContain("paged");
});

test("init compiles every module that the core has", async () => {
  expect(subjectsIn(await bundle("{ init }"))).toEqual(subjectsIn(await bundle("*")));
});

// A facade that uses `records` as a value, and not only as `records.Name`, makes a bundler keep them all.
test("a bundle holds only the record layouts that it uses", async () => {
  expect(await bundle("*")).toContain("restartChance:[");
  expect(await bundle("{ Graph }")).not.toContain("restartChance:[");
});
