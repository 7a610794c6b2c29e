// Each case has a process of its own, since a module that has been compiled stays so.
import { execFileSync } from "node:child_process";
import * as hopkit from "hopkit";
import * as loader from "hopkit/loader";
import { expect, test } from "vitest";
import { everySampler, loaderBatches } from "../browser/every-sampler.js";

function run(body) {
  const script = `
    import { readFileSync } from "node:fs";
    import * as hopkit from "hopkit";
    import * as loader from "hopkit/loader";
    import { everySampler, loaderBatches } from "./tests/browser/every-sampler.js";
    const refuse = () => { throw new WebAssembly.CompileError("forbidden"); };
    const trapCompiles = (construct) => { WebAssembly.Module = new Proxy(WebAssembly.Module, { construct }); };
    console.log(JSON.stringify(await (async () => { ${body} })()));`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" }));
}

test.each([
  ["init(), with no synchronous compile", "trapCompiles(refuse); await hopkit.init();"],
  [
    "init({ module }), with no compile at all",
    `const module = new WebAssembly.Module(readFileSync("dist/hopkit.wasm"));
     trapCompiles(refuse);
     WebAssembly.compile = refuse;
     await hopkit.init({ module });`,
  ],
])("every sampler, a loader and a reader that is imported later work after %s", async (_, setUp) => {
  const results = run(`${setUp}
    const { readGraph } = await import("hopkit/io");
    const graph = await readGraph(new TextEncoder().encode("a,b\\nb,c\\n"), { header: false });
    return [await everySampler(hopkit), await loaderBatches(hopkit, loader, 2), graph.numEdges()];`);
  expect(results).toEqual([await everySampler(hopkit), await loaderBatches(hopkit, loader, 0), 2]);
});

test("a call compiles only its own subject, and only once", () => {
  const compiled = run(`
    const compiled = [];
    trapCompiles((Module, [bytes]) => compiled[compiled.push(new Module(bytes)) - 1]);
    hopkit.permutation(5);
    hopkit.permutation(6);
    return compiled.map((module) => WebAssembly.Module.exports(module).map(({ name }) => name).sort());`);
  expect(compiled).toEqual([["deriveSeed", "permutation"]]);
});
