import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Graph, inducedSubgraph, init, relabelOneHop, sampleHgt } from "hopkit";
import { expect, test } from "vitest";
import { range } from "../support/distribution";
import { expectError } from "../support/errors";
import { randomEdges } from "../support/graphs";

const draw = (graph) => sampleHgt(graph, [0, 1], { numSamples: [20, 20], seed: 1 });

test("30,000 small graphs are alive at once", () => {
  const graphs = range(30_000).map((i) => Graph.fromEdges({ src: [1 + (i % 50)], dst: [0] }));
  expect(graphs.every((graph, i) => relabelOneHop(graph, [0]).nodes[1] === 1 + (i % 50))).toBe(true);
});

test("small graphs give the same results after being pushed out of the common memory", () => {
  const graphs = range(80).map((seed) => Graph.fromEdges(randomEdges(1000, 100_000, seed), { numNodes: 1000 }));
  expect(graphs.map(draw)).toEqual(graphs.map(draw));
});

/** Runs `body` in a fresh process, and gives the number of linear memories that outlive a collection, and `result`. */
function memoriesAfter(body, result) {
  const script = `
    import { Graph, randomWalk } from "hopkit";
    const memories = [];
    WebAssembly.Memory = class extends WebAssembly.Memory {
      constructor(descriptor) { super(descriptor); memories.push(new WeakRef(this)); }
    };
    const threeMebibytes = (target) => Graph.fromEdges({ src: [0], dst: [target] }, { numNodes: 800_000 });
    const step = (graph) => randomWalk(graph, [0], { length: 1 }).traces[1];
    ${body}
    await new Promise((resolve) => setTimeout(resolve));
    gc();
    console.log(JSON.stringify([memories.filter((memory) => memory.deref()).length, ${result}]));`;
  return JSON.parse(String(spawnSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script]).stdout));
}

test("one small graph takes one memory, since each costs address space", () => {
  expect(memoriesAfter("const graph = threeMebibytes(5); step(graph);", "step(graph)")).toEqual([1, 5]);
});

test("a few survivors among many small graphs do not pin the copies of the rest", () => {
  const body = `
    const survivors = [];
    for (let i = 0; i < 120; i++) {
      const graph = threeMebibytes(i);
      step(graph);
      if (i % 10 === 0) survivors.push(graph);
    }`;
  const [numMemories, ends] = memoriesAfter(body, "survivors.map(step)");
  expect(numMemories).toBe(1);
  expect(ends).toEqual(range(12).map((i) => 10 * i));
});

test("a large graph survives its memory growing, and a copy of it agrees", () => {
  const graph = Graph.fromEdges(randomEdges(100_000, 1_000_000), { numNodes: 100_000 });
  const before = draw(graph);
  expect(inducedSubgraph(graph, range(100_000)).edges.ids).toHaveLength(1_000_000);
  expect(draw(graph)).toEqual(before);
  expect(draw(Graph.fromBytes(graph.toBytes()))).toEqual(before);
});

test("a graph that cannot fit is refused", () => {
  expectError(() => Graph.fromEdges({ src: [], dst: [] }, { numNodes: 2e9 }), "2000000000 nodes", "TOO_LARGE");
  expectError(() => Graph.fromEdges({ src: [2 ** 31 - 2], dst: [0] }), "4 GiB", "TOO_LARGE");
});

test.each([100_000, 1_000_000])("a result that cannot fit is refused, and a graph of %i edges still works", (size) => {
  const graph = Graph.fromEdges({ src: new Int32Array(size).map((_, i) => i % 3), dst: new Int32Array(size) });
  const before = draw(graph);
  const hubs = new Int32Array(50_000);
  expectError(() => relabelOneHop(graph, hubs), "4 GiB", "TOO_LARGE");
  expectError(() => inducedSubgraph(graph, hubs), "4 GiB", "TOO_LARGE");
  expect(draw(graph).nodes).toEqual(before.nodes);
  expect(draw(graph).edges.ids).toHaveLength(size);
});

test("init takes hopkit's module and no other", async () => {
  await init();
  await init({ module: new WebAssembly.Module(readFileSync("dist/hopkit.wasm")) });
  const empty = new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
  await expect(init({ module: empty })).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });

  const bytes = readFileSync("dist/hopkit.wasm");
  bytes.write("g", bytes.indexOf("build_") + "build_".length);
  await expect(init({ module: new WebAssembly.Module(bytes) })).rejects.toThrow("this very build");
});

test.runIf(process.platform === "linux")("a limit on address space is named, with the flag that gets round it", () => {
  const script =
    'import { Graph } from "hopkit"; console.log(Graph.fromEdges({ src: [0, 1], dst: [1, 0] }).numEdges())';
  const run = (...flags) =>
    spawnSync(
      "sh",
      ["-c", 'ulimit -v 8000000 && exec "$@"', "sh", process.execPath, ...flags, "--input-type=module", "-e", script],
      { encoding: "utf8" },
    );
  const { stdout, stderr } = run();
  // Later versions of Node do without the reservation by themselves.
  if (stdout !== "2\n") expect(stderr).toMatch(/HopkitError: .*address space.*--disable-wasm-trap-handler/);
  expect(run("--disable-wasm-trap-handler").stdout).toBe("2\n");
});
