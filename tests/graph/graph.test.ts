import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { Graph } from "hopkit";
import { describe, expect, test } from "vitest";
import { range } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraph, checkProperty, edgeKeys, endsOf, randomEdges } from "../support/graphs";

const one = { src: [0], dst: [1] };

test("holds the edges, degrees and attributes it was given, through toCSC and toBytes too", () => {
  checkProperty([anyGraph], ({ graph: built, model, relations, numNodes }) => {
    for (const graph of [built, Graph.fromCSC(built.toCSC()), Graph.fromBytes(built.toBytes())]) {
      expect(graph.relations).toEqual(Object.keys(model));
      for (const [relation, edges] of Object.entries(model)) {
        const [source, target] = endsOf(relation);
        const byTarget = edges.toSorted((a, b) => a.dst - b.dst);
        expect(edgeKeys(graph.edges(relation))).toEqual(byTarget.map(({ src, dst, id }) => `${src}>${dst}#${id}`));
        expect([...graph.inDegrees(relation)]).toEqual(
          range(numNodes[target]).map((node) => edges.filter(({ dst }) => dst === node).length),
        );
        expect([...graph.outDegrees(relation)]).toEqual(
          range(numNodes[source]).map((node) => edges.filter(({ src }) => src === node).length),
        );
        const original = relations[relation] ?? relations[relation.replace("rev_", "").split(":").reverse().join(":")];
        expect([...graph.edgeAttribute("w", relation)]).toEqual(original.attributes.w);
      }
    }
  });
});

test.each([700, 70_000, 3_000_000])("builds stable columns across buckets and chunks, with %i nodes", (numNodes) => {
  const given = randomEdges(numNodes, 100_000);
  const graph = Graph.fromRelations({ "n:a:n": given }, { numNodes: { n: numNodes }, addReverse: true });
  for (const [relation, from, to] of [
    ["a", given.src, given.dst],
    ["rev_a", given.dst, given.src],
  ]) {
    const ids = Int32Array.from(range(100_000).sort((a, b) => to[a] - to[b]));
    const edges = graph.edges(relation);
    expect([edges.ids.length, edges.src.length, edges.dst.length]).toEqual([100_000, 100_000, 100_000]);
    expect(ids.findIndex((id, i) => edges.ids[i] !== id || edges.src[i] !== from[id] || edges.dst[i] !== to[id])).toBe(
      -1,
    );
  }
});

test("takes any integer array, and neither changes nor keeps it", () => {
  const src = Int32Array.of(2, 0);
  const graph = Graph.fromEdges({ src, dst: BigInt64Array.of(1n, 0n) });
  expect([...src]).toEqual([2, 0]);
  src.fill(1);
  expect(edgeKeys(graph.edges())).toEqual(["0>0#1", "2>1#0"]);
  expect([graph.isHeterogeneous, graph.numNodes(), graph.numEdges()]).toEqual([false, 3, 2]);
});

test("a relation may be compressed, empty, or have colons in its name", () => {
  const graph = Graph.fromRelations(
    { "a:rdf:type:b": { indptr: [0, 2, 2, 3], indices: [1, 0, 1] }, "b:none:c": { src: [], dst: [] } },
    { numNodes: { alone: 2 } },
  );
  expect(graph.nodeTypes.map((type) => [type, graph.numNodes(type)])).toEqual([
    ["a", 2],
    ["b", 3],
    ["c", 0],
    ["alone", 2],
  ]);
  expect(edgeKeys(graph.edges("rdf:type"))).toEqual(["1>0#0", "0>0#1", "1>2#2"]);
  expect(Graph.fromBytes(Graph.fromRelations({}).toBytes()).numNodes()).toBe(0);
});

describe("labels", () => {
  test("are numbered as first seen, once per type, and saved", () => {
    const labels = ["z", "\ufeffé🙂", "", "__proto__"];
    const built = Graph.fromRelations({
      "n:a:n": { src: [labels[0], labels[2]], dst: [labels[1], labels[0]] },
      "n:b:m": { src: [labels[3]], dst: ["z"] },
    });
    const graph = Graph.fromBytes(built.toBytes());
    expect(graph.labelsOf([0, 1, 2, 3], "n")).toEqual(labels);
    expect([...graph.idsOf(labels.toReversed(), "n")]).toEqual([3, 2, 1, 0]);
    expectError(() => graph.idsOf(["y"], "m"), 'labels[0] is "y", but m has no node');
  });

  test("are found among many", () => {
    const labels = range(5000).map((id) => `n${id}`);
    const graph = Graph.fromEdges({ src: labels, dst: labels });
    expect([graph.numNodes(), ...graph.idsOf(labels)]).toEqual([5000, ...range(5000)]);
  });

  test("of any length and script are numbered as a Map would", () => {
    const label = fc.oneof(
      fc.string({ unit: "binary", maxLength: 3 }),
      fc.string({ unit: fc.constantFrom("a", "\n", "\0"), maxLength: 40 }),
    );
    checkProperty([fc.array(fc.tuple(label, label), { minLength: 1, maxLength: 150, size: "max" })], (pairs) => {
      const distinct = [...new Set(pairs.flat())];
      const graph = Graph.fromEdges({ src: pairs.map(([src]) => src), dst: pairs.map(([, dst]) => dst) });
      expect(graph.labelsOf(range(graph.numNodes()))).toEqual(distinct);
      expect([...graph.idsOf(distinct)]).toEqual(range(distinct.length));
    });
  });

  test("that are long, or differ only in a lone surrogate, are told apart", () => {
    const labels = [...range(40).map((i) => `${"é".repeat(100_000)}${i}`), "\ufffd"];
    const graph = Graph.fromEdges({ src: [], dst: [] }, { labels });
    expect([...graph.idsOf(labels)]).toEqual(range(41));
    expectError(() => graph.idsOf(["\ud800"]), "no node with that label");
  });

  test("are found without room on the JavaScript heap", () => {
    const bytes = Graph.fromEdges({ src: [], dst: [] }, { labels: range(700_000).map((id) => `node-${id}`) }).toBytes();
    const script = `import { Graph } from "hopkit"; import { buffer } from "node:stream/consumers";
      console.log(Graph.fromBytes(await buffer(process.stdin)).idsOf(["node-654321"])[0]);`;
    const flags = ["--max-old-space-size=16", "--input-type=module", "-e", script];
    expect(spawnSync(process.execPath, flags, { input: bytes, encoding: "utf8" }).stdout).toBe("654321\n");
  });

  test("fix the order when given, and are ids when absent", () => {
    expect(edgeKeys(Graph.fromEdges({ src: ["c"], dst: ["a"] }, { labels: ["a", "b", "c"] }).edges())).toEqual([
      "2>0#0",
    ]);
    expect(Graph.fromEdges(one).labelsOf([1])).toEqual(["1"]);
    expect([...Graph.fromEdges(one).idsOf(["1"])]).toEqual([1]);
    expectError(() => Graph.fromEdges(one).idsOf(["2"]), "no node with that label");
  });
});

describe("attributes", () => {
  test("are stored exactly", () => {
    const attributes = { ms: BigInt64Array.of(2n ** 53n), count: Int32Array.of(2 ** 31 - 1), tenth: [0.1] };
    const graph = Graph.fromEdges({ ...one, attributes }, { nodeAttributes: { x: Float32Array.of(0.1, 2) } });
    expect(Object.keys(attributes).map((name) => graph.edgeAttribute(name)[0])).toEqual([2 ** 53, 2 ** 31 - 1, 0.1]);
    expect(graph.nodeAttribute("x")).toEqual(Float32Array.of(0.1, 2));
  });

  test("keep their ids through several windows, in common and rare relations", () => {
    const sizes = { a: 300_000, b: 50, c: 200_000, d: 9000 };
    const values = (name) => new Float64Array(sizes[name]).map((_, id) => sizes[name] + id / 4);
    const relations = Object.keys(sizes).map((name) => [
      `n:${name}:n`,
      { ...randomEdges(20_000, sizes[name]), attributes: { w: values(name) } },
    ]);
    const graph = Graph.fromRelations(Object.fromEntries(relations), { addReverse: true });
    for (const copy of [graph, Graph.fromCSC(graph.toCSC())]) {
      for (const name of Object.keys(sizes)) {
        for (const relation of [name, `rev_${name}`])
          expect(Buffer.from(copy.edgeAttribute("w", relation).buffer).equals(Buffer.from(values(name).buffer))).toBe(
            true,
          );
      }
    }
  });

  test("withAttributes makes a new graph, whose reverse edges follow their originals", () => {
    const graph = Graph.fromRelations(
      {
        "a:x:b": { src: ["p", "q"], dst: ["s", "r"], attributes: { w: Float32Array.of(1, 2) } },
        "a:y:a": { src: ["p"], dst: ["q"], attributes: { w: Float32Array.of(9) } },
      },
      { addReverse: true },
    );
    const changed = graph.withAttributes({
      edges: { x: { w: [0.1, 0.2], extra: [5, 6] } },
      nodes: { b: { age: [3, 4] } },
    });
    expect([...graph.edgeAttribute("w", "x")]).toEqual([1, 2]);
    expect([...changed.edgeAttribute("w", "rev_x")]).toEqual([0.1, 0.2]);
    expect([...changed.edgeAttribute("w", "y")]).toEqual([9]);
    expect([...changed.nodeAttribute("age", "b")]).toEqual([3, 4]);
    expect(changed.labelsOf([1], "b")).toEqual(["r"]);
    expect(changed.toCSC().attributes.extra.filter(Number.isNaN)).toHaveLength(2);
    expectError(() => changed.edgeAttribute("extra", "y"), "a:y:a has no such attribute");
    expectError(() => Graph.fromCSC(changed.toCSC()).edgeAttribute("extra", "y"), "a:y:a has no such attribute");
    expectError(() => graph.withAttributes({ edges: { x: { w: [1] } } }), "edges.x.w has length 1");
  });
});

const fused = {
  indptr: [0, 3, 4, 5],
  indices: [2, 1, 2, 0, 0],
  nodeTypes: ["a", "b"],
  nodeTypeOffset: [0, 2],
  edgeTypes: ["x", "y"],
  typePerEdge: [1, 0, 0, 0, 1],
};

describe("fromCSC", () => {
  test("reads end types off the edges, in any order within a column", () => {
    const graph = Graph.fromCSC({ ...fused, attributes: { w: [10, 11, 12, 13, 14] } });
    expect(Object.fromEntries(graph.relations.map((relation) => [relation, edgeKeys(graph.edges(relation))]))).toEqual({
      "a:x:a": ["1>0#1", "0>1#3"],
      "b:x:a": ["0>0#2"],
      "b:y:a": ["0>0#0"],
      "a:y:b": ["0>0#4"],
    });
    expect([...graph.edgeAttribute("w", "a:x:a")]).toEqual([Number.NaN, 11, Number.NaN, 13, Number.NaN]);
    expectError(() => graph.edges("x"), "ambiguous");
  });

  test("keeps the edge ids given", () => {
    expect(edgeKeys(Graph.fromCSC({ ...fused, edgeIds: [9, 7, 8, 7, 6] }).edges("a:x:a"))).toEqual(["1>0#7", "0>1#7"]);
  });

  test.each([
    [{ indptr: [0, 4, 3, 5] }, "indptr[2] is 3, but must not fall"],
    [{ indptr: [1, 3, 4, 5] }, "indptr[0] is 1"],
    [{ indptr: [0, 3, 4, 4] }, "indptr[3] is 4, but must be 5"],
    [{ indices: [3, 1, 2, 0, 0] }, "indices[0] is 3"],
    [{ numNodes: 4 }, "numNodes is 4"],
    [{ nodeTypeOffset: [0, 2, 4] }, "nodeTypeOffset[2] is 4"],
    [{ nodeTypeOffset: [0] }, "nodeTypeOffset has length 1"],
    [{ typePerEdge: [2, 0, 0, 0, 1] }, "typePerEdge[0] is 2, but edgeTypes has 2 entries"],
    [{ typePerEdge: undefined }, "typePerEdge is missing"],
    [{ edgeTypes: ["a:x:a", "y"] }, "indices[2] goes from b to a"],
    [{ edgeTypes: ["a:x:c", "y"] }, 'node type "c"'],
    [{ edgeIds: [0] }, "edgeIds has length 1"],
  ])("refuses %j", (change, message) => expectError(() => Graph.fromCSC({ ...fused, ...change }), message));
});

test.each([
  [() => Graph.fromEdges({ src: [0, 1], dst: [0] }), "dst has length 1, but src has length 2"],
  [() => Graph.fromEdges({ src: Int32Array.of(0, -1), dst: [0, 0] }, { numNodes: 2 }), "src[1] is -1"],
  [
    () => Graph.fromEdges({ src: [0], dst: Int32Array.of(2) }, { numNodes: 2 }),
    "dst[0] is 2, but the graph has 2 nodes",
  ],
  [() => Graph.fromEdges({ src: [2 ** 32], dst: [0] }), "src[0] is 4294967296"],
  [() => Graph.fromEdges({ src: [1.5], dst: [0] }), "src[0] is 1.5"],
  [() => Graph.fromEdges({ src: ["a"], dst: [0] }), "dst holds ids"],
  [() => Graph.fromEdges({ src: ["a"], dst: ["b"] }, { labels: ["a"] }), 'dst[0] is "b", but labels lacks it'],
  [() => Graph.fromEdges(one, { labels: ["a", "a"] }), "labels must differ"],
  [() => Graph.fromEdges(one, { labels: ["a", "\ud800"] }), "well-formed"],
  [() => Graph.fromEdges(one, { undirect: true }), 'did you mean "undirected"'],
  [() => Graph.fromEdges({ ...one, attributes: { t: BigInt64Array.of(2n ** 53n + 1n) } }), "beyond 2^53"],
  [() => Graph.fromEdges(one, { nodeAttributes: { x: [1] } }), "nodeAttributes.x has length 1"],
  [() => Graph.fromEdges(), "must be an object"],
  [() => Graph.fromRelations({ writes: one }), "source:name:target"],
  [() => Graph.fromRelations({ "a:x:b": { ...one, undirected: true } }), "joins two node types"],
  [() => Graph.fromRelations({ "a:x:b": one, "b:rev_x:a": one }, { addReverse: true }), "already given"],
  [() => Graph.fromRelations({ "author:x:paper": one }, { numNodes: { papr: 5 } }), 'did you mean "paper"'],
  [() => Graph.fromRelations({ "a:writes:b": one }).numEdges("write"), 'did you mean "writes"'],
])("bad input is named: %#", (call, message) => expectError(call, message));

test("edges that share an id have a value by id only if they agree, in whichever order NaN comes", () => {
  const byId = (...w) =>
    Graph.fromCSC({ indptr: [0, 1, 2], indices: [1, 0], edgeIds: [0, 0], attributes: { w } }).edgeAttribute("w");
  expect([...byId(Number.NaN, Number.NaN), ...byId(3, 3)]).toEqual([Number.NaN, 3]);
  expectError(() => byId(3, Number.NaN), "share the id 0");
  expectError(() => byId(Number.NaN, 3), "share the id 0");
});
