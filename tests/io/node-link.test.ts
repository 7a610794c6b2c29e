import { fromNodeLink, readGraph } from "hopkit/io";
import { describe, expect, test, vi } from "vitest";
import { dateMarks } from "../support/dates";
import { expectRefusal, readNoting, rowsOf } from "./graph-support";

const withIds = (...ids) => ids.map((id) => ({ id }));
const link = (source, target, fields = {}) => ({ source, target, ...fields });

describe("fromNodeLink", () => {
  test("keeps the nodes' order and their numeric fields", () => {
    const graph = fromNodeLink({
      nodes: [{ id: "z", age: 3, city: "Oslo" }, { id: "lone" }, { id: "a", age: 5 }],
      links: [link("a", "z", { w: 2 }), link("z", "z", { w: null })],
    });
    expect(graph.labelsOf([0, 1, 2])).toEqual(["z", "lone", "a"]);
    expect([...graph.nodeAttribute("age")]).toEqual([3, Number.NaN, 5]);
    expect(() => graph.nodeAttribute("city")).toThrow(/city/);
    expect(rowsOf(graph, ["w"])).toEqual(["a>z 2", "z>z NaN"]);
  });

  const simulated = [
    { name: "a", index: 0 },
    { name: "b", index: 1 },
  ];
  test.each([
    ["positions", withIds("a", "b"), link(1, 0), "b>a"],
    ["positions among numbers", withIds(10, 20), link(1, 0), "20>10"],
    ["numbers that are ids", withIds(1, 0), link(1, 0), "1>0"],
    ["positions among names that are digits", [{ name: "1" }, { name: "0" }], link(1, 0), "0>1"],
    ["positions among repeated names", [{ name: "a" }, { name: "a" }], link(1, 0), "1>0"],
    ["nodes", simulated, link(simulated[1], simulated[0]), "b>a"],
    ["copies of nodes", simulated, link({ ...simulated[1] }, { ...simulated[0] }), "b>a"],
    ["tuples", withIds([0, 1], [0, "1"]), link([0, "1"], [0, 1]), '[0,"1"]>[0,1]'],
    ["plain keys", ["a", "b"], link("b", "a"), "b>a"],
  ])("takes links between %s", (_, nodes, only, row) => {
    expect(rowsOf(fromNodeLink({ nodes, links: [only] }))).toEqual([row]);
  });

  test("believes networkx, unless told otherwise", () => {
    const edges = [link(0, 1, { key: 0 }), link(0, 1, { key: 1 })];
    const data = { directed: false, multigraph: true, graph: {}, nodes: withIds(0, 1), edges };
    expect(rowsOf(fromNodeLink(data)).sort()).toEqual(["0>1", "0>1", "1>0", "1>0"]);
    expect(() => fromNodeLink(data).edgeAttribute("key")).toThrow(/key/);
    expect(fromNodeLink(data, { undirected: false }).numEdges()).toBe(2);
    expect(fromNodeLink({ ...data, directed: true }, { undirected: true }).numEdges()).toBe(4);
  });

  test("takes a graphology graph or its export, of any type", () => {
    const nodes = [{ key: "a", attributes: { size: 4 } }, { key: "b" }, { key: "c" }];
    const edges = [
      link("a", "b", { key: "e0", attributes: { w: 1 } }),
      link("b", "c", { attributes: { w: 2 }, undirected: true }),
      link("c", "c", { undirected: true }),
    ];
    const mixed = fromNodeLink({ export: () => ({ options: { type: "mixed" }, nodes, edges }) });
    expect(rowsOf(mixed, ["w"])).toEqual(["a>b 1", "b>c 2", "c>c NaN", "c>b 2"]);
    expect(mixed.nodeAttribute("size")[0]).toBe(4);
    expect(fromNodeLink({ options: { type: "undirected" }, nodes, edges: edges.slice(0, 1) }).numEdges()).toBe(2);
  });

  test.each([
    [{ nodes: withIds("a"), links: [link("a", "b")] }, /links\[0\].target is "b", but no node has that id/],
    [{ nodes: withIds(1, 2), links: [link(1, 0)] }, /links\[0\].target is 0, but no node has that id/],
    [{ nodes: withIds("a"), links: [link(0, 1)] }, /position among 1/],
    [{ nodes: withIds(1, "1"), links: [] }, /nodes\[0\] and nodes\[1\] have the same id/],
    [{ nodes: withIds(2 ** 60), links: [] }, /beyond 2\^53/],
    [{ nodes: [], links: [], edges: [] }, /both links and edges/],
    [{ nodes: [] }, /links is missing/],
  ])("refuses bad object %#", (data, message) => expect(() => fromNodeLink(data)).toThrow(message));
});

describe("JSON files", () => {
  const read = (text, options = {}, onNote?) => readGraph(new Blob([text]), { ...options, onNote });
  const weighted = (...weights) =>
    JSON.stringify({ nodes: withIds("a"), links: weights.map((w) => link("a", "a", { w, t: 1 })) });

  test("keep long ids apart, and take Python's NaN", async () => {
    const text = `{"nodes": [{"id": 9007199254740993}, {"id": 9007199254740992}, {"id": "NaN"}], "links": [
      {"source": 9007199254740993, "target": 9007199254740992, "w": NaN},
      {"source": "NaN", "target": "NaN", "w": -Infinity}]}`;
    expect(rowsOf(await read(text), ["w"])).toEqual(["9007199254740993>9007199254740992 NaN", "NaN>NaN -Infinity"]);
  });

  test("keep the attributes asked for, and warn of a field that is partly numbers", async () => {
    const graph = await read(weighted(1), { attributes: ["w"] });
    expect(rowsOf(graph, ["w"])).toEqual(["a>a 1"]);
    expect(() => graph.edgeAttribute("t")).toThrow(/"t"/);
    await expectRefusal(read(weighted(1), { attributes: ["x"] }), /"x"/, "INVALID_ARGUMENT");
    const onNote = vi.fn();
    await read(weighted(1, "high"), {}, onNote);
    expect(onNote).toHaveBeenCalledWith({
      text: expect.stringMatching(/left out "w"/),
      isWarning: true,
      option: "attributes",
      settledBy: [{ option: "attributes" }],
    });
  });

  test("have booleans, and dates that are marked", async () => {
    const links = [link("a", "a", { open: true, at: "2024-03-25" }), link("a", "a", { open: false, at: null })];
    const graph = await read(JSON.stringify({ nodes: withIds("a"), links }));
    expect(rowsOf(graph, ["open", "at"])).toEqual(["a>a 1 1711324800", "a>a 0 NaN"]);
    expect(Object.keys(dateMarks(graph))).toEqual([expect.stringMatching(/at$/)]);
  });

  const chain = [link(0, 1), link(1, 2)];
  const keyed = (field, ...keys) => keys.map((key) => ({ [field]: key }));
  const wrap = (items) => items.map((data) => ({ data }));
  const [cyNodes, cyEdges] = [wrap(withIds("2", "0", "1")), wrap(chain)];
  test.each([
    ["positions among ids from 1", { nodes: withIds(1, 2, 3), links: chain }, "1>2 2>3", /position/],
    ["networkx's other key", { multigraph: false, nodes: keyed("n", 2, 0, 1), links: chain }, "0>1 1>2"],
    ["a key that is named as one", { nodes: keyed("node", 2, 0, 1), links: chain }, "0>1 1>2"],
    ["a field that could be a key", { nodes: keyed("rank", 2, 0, 1), links: chain }, "0>1 1>2", /"rank"/],
    ["a key beside a row id", { nodes: [{ id: 0, iata: "OSL" }], links: [link("OSL", "OSL")] }, "OSL>OSL"],
    ["Cytoscape's two lists", { elements: { nodes: cyNodes, edges: cyEdges } }, "0>1 1>2"],
    ["Cytoscape's one list", { elements: [...cyEdges, ...cyNodes] }, "0>1 1>2"],
    ["Cytoscape's bare list", [...cyNodes, ...cyEdges], "0>1 1>2"],
  ])("may have %s", async (_, data, rows, warning?) => {
    const { graph, warnings } = await readNoting(JSON.stringify(data));
    expect(rowsOf(graph).join(" ")).toBe(rows);
    expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
  });

  test.each([
    ["[[1,2],[2,3]]", /not node-link JSON/],
    [weighted(1).slice(0, -3), /cut short/],
    ['{"nodes":[],"links":[{"source":"a","target":"a"}]}', /links\[0\].source is "a"/],
  ])("%j is refused", (text, message) => expectRefusal(read(text), message));

  test.each([
    [true, `\ufeff ${weighted(1)}\n`],
    [true, weighted(...Array(9000).fill(1))],
    [true, '{"a":1,"b":2}\n{"a":2,"b":3}'],
    [true, "[\n  [1, 2],\n  [2, 3]\n]"],
    [false, "[1] [2]\n[2] [3]\n"],
    [false, "[deleted],ann\n"],
    [false, '{"a":1}\t{"a":2}\n'],
    [false, "{1,2} {3}\n"],
    [false, "{ a\n} b\n"],
    [false, "[ x\nx ]\n"],
  ])("case %#: whether it is JSON is %s", async (expected, text) => {
    const said = [];
    await read(text, {}, (note) => said.push(note.text)).catch(({ message }) => said.push(message));
    expect(said.join().includes("JSON")).toBe(expected);
  });
});
