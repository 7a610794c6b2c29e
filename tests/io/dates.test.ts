import { readFileSync } from "node:fs";
import fc from "fast-check";
import { Graph, LiveGraph, sampleHgt, sampleNeighbors } from "hopkit";
import { loadGraph, readGraph, readTables, saveGraph } from "hopkit/io";
import { describe, expect, test } from "vitest";
import { workIn } from "../support/cli";
import { dateMarks } from "../support/dates";
import { range, sorted } from "../support/distribution";
import { mapValues } from "../support/graphs";
import { read } from "./graph-support";

const DAY = 86_400;
const { path, run } = workIn({});
const onNote = () => {};
const parquet = (name) => readFileSync(`tests/fixtures/parquet/${name}.parquet`);
const tables = (given, options?) =>
  readTables(
    mapValues(given, ({ text, ...table }) => ({ source: Buffer.from(text ?? ""), ...table })),
    { onNote, ...options },
  );
const daysOf = (graph, name, type) => Array.from(graph.nodeAttribute(name, type), (seconds: number) => seconds / DAY);

const readActions = () =>
  readGraph(
    {
      "user:buys:item": Buffer.from("user,item,at,price\n0,0,1970-01-02,3\n1,1,1970-01-03,4\n"),
      "user:rates:item": Buffer.from("user,item,at\n0,1,7\n1,0,8\n"),
    },
    { addReverse: true, onNote },
  );
const ACTION_MARKS = { "buys.at": "own", "rev_buys.at": "own" };
const SHOP = {
  product: { text: "id,price\ntea,3\n", key: "id" },
  order: { text: "id,ordered_at,total\n1,1970-01-02,5\n2,1970-01-10,6\n3,,7\n", key: "id" },
  line: {
    text: "id,order,product\na,2,tea\nb,1,tea\nc,,tea\nd,3,tea\n",
    key: "id",
    references: { order: "order", product: "product" },
  },
};
const SHOP_MARKS = { "order.ordered_at": "own", "line.ordered_at": "inherited" };

describe("a date is marked", () => {
  test("in text, and a number is not", async () => {
    const graph = await read("src,dst,year,at,day\n0,1,2024,2024-03-25T10:00:00Z,25.03.2024\n1,0,2025,,26.03.2024\n");
    expect(dateMarks(graph)).toEqual({ "edge.at": "own", "edge.day": "own" });
    expect(dateMarks(await read("src,dst,at\n0,1,1711360800\n1,0,NA\n"))).toEqual({});
  });

  test("though the first comes late in the file", async () => {
    const text = `src,dst,at\n${"0,1,\n".repeat(50_000)}1,0,2024-03-25\n`;
    expect(dateMarks(await read(text, { onNote }))).toEqual({ "edge.at": "own" });
  });

  test("in Parquet", async () => {
    expect(dateMarks(await read(parquet("times")))).toEqual({ "edge.us": "own", "edge.ns": "own", "edge.day": "own" });
    expect(dateMarks(await read(parquet("int96")))).toEqual({ "edge.ns": "own" });
    expect(dateMarks(await tables({ staff: { source: parquet("staff") } }))).toEqual({ "staff.hired": "own" });
  });

  test("by relation, generated reverses included", async () => {
    expect(dateMarks(await readActions())).toEqual(ACTION_MARKS);
    const triples = await read("src,kind,dst,at\n0,a,1,2024-03-25\n1,b,0,2024-03-26\n", { relationColumn: "kind" });
    expect(dateMarks(triples)).toEqual({ "a.at": "own", "b.at": "own" });
  });

  test("by node type, and the command lists it", async () => {
    const graph = await tables({ ...SHOP, old: { text: "ordered_at\n1999\n" } });
    expect(dateMarks(graph)).toEqual(SHOP_MARKS);
    await saveGraph(graph, path("shop.hopkit"));
    expect(run("info shop.hopkit")).toContain("dates: ordered_at of order, ordered_at of line (inherited)");
  });
});

describe("the mark", () => {
  test("is saved", async () => {
    await saveGraph(await readActions(), path("actions.hopkit"));
    expect(dateMarks(await loadGraph(path("actions.hopkit")))).toEqual(ACTION_MARKS);
    expect(dateMarks(Graph.fromBytes((await tables(SHOP)).toBytes()).withAttributes({}))).toEqual(SHOP_MARKS);
  });

  test("stays in derived graphs", async () => {
    const [actions, shop] = [await readActions(), await tables(SHOP)];
    expect(dateMarks(actions.withoutEdges({ buys: [0, 1] }))).toEqual(ACTION_MARKS);
    expect(dateMarks(shop.withoutEdges({ order: [0] }))).toEqual(SHOP_MARKS);
    expect(dateMarks(actions.toHomogeneous())).toEqual({ "edge.at": "own" });
    expect(dateMarks(shop.toHomogeneous())).toEqual({ "node.ordered_at": "inherited" });
    expect(dateMarks((await tables({ order: SHOP.order })).toHomogeneous())).toEqual({ "node.ordered_at": "own" });
  });

  test("goes only from an attribute that is replaced", async () => {
    const [actions, shop] = [await readActions(), await tables(SHOP)];
    const withEdges = (edges) => dateMarks(actions.withAttributes({ edges }));
    expect(withEdges({ buys: { price: [1, 2] }, rates: { at: [1, 2] } })).toEqual(ACTION_MARKS);
    expect(withEdges({ rev_buys: { at: [1, 2] } })).toEqual({ "buys.at": "own" });
    expect(withEdges({ buys: { at: [1, 2] } })).toEqual({});
    const withNodes = (nodes) => dateMarks(shop.withAttributes({ nodes }));
    expect(withNodes({ order: { total: [1, 2, 3] } })).toEqual(SHOP_MARKS);
    expect(withNodes({ line: { ordered_at: [1, 2, 3, 4] } })).toEqual({ "order.ordered_at": "own" });
  });

  test("stays in a live graph as it grows and shrinks", async () => {
    const actions = new LiveGraph(await readActions());
    const zeros = new Int32Array(20_000);
    for (const _ of range(3)) {
      actions.addNodes(5000, { type: "user" });
      const ids = actions.addEdges({ src: zeros, dst: zeros, attributes: { at: zeros, price: zeros } }, "buys");
      actions.removeEdges(ids, "buys");
    }
    const shop = new LiveGraph(await tables(SHOP));
    shop.addNodes(
      range(5000).map((i) => `new ${i}`),
      { type: "line" },
    );
    shop.removeNodes(Int32Array.of(0), "order");
    for (const [live, marks] of [
      [actions, ACTION_MARKS],
      [shop, SHOP_MARKS],
    ])
      for (const graph of [live, live.snapshot(), new LiveGraph(live.snapshot())])
        expect(dateMarks(graph)).toEqual(marks);
  });
});

describe("a row with no date", () => {
  test("is as late as the row that it refers to, so the lines of a future order are not sampled", async () => {
    const notes = [];
    const shop = await tables(SHOP, { addReverse: true, onNote: ({ text }) => notes.push(text) });
    expect(daysOf(shop, "ordered_at", "line")).toEqual([9, 1, Number.NaN, Number.NaN]);
    expect(notes).toContain('the table line has no date, so it takes "ordered_at" from the rows that it refers to');
    for (const [day, expected] of [
      [5, ["b", "c", "d"]],
      [9, ["a", "b", "c", "d"]],
    ]) {
      const time = { attribute: "ordered_at", until: day * DAY };
      const samples = [
        sampleNeighbors(shop, { product: [0] }, { fanouts: [10], time, seed: 1 }),
        sampleHgt(shop, { product: [0] }, { numSamples: [10], time, seed: 1 }),
      ];
      for (const { nodes } of samples) expect(shop.labelsOf(sorted(nodes.line), "line")).toEqual(expected);
    }
  });

  test("takes each date that it reaches, and stops at a table that has one", async () => {
    const graph = await tables({
      remark: { text: "line\n1\n", references: { line: "line" } },
      line: { text: "id,order,item\n1,1,1\n", key: "id", references: { order: "order", item: "item" } },
      order: { text: "id,user,at,paid\n1,1,1970-01-03,1970-01-04\n", key: "id", references: { user: "user" } },
      item: { text: "id,at\n1,1970-01-06\n", key: "id" },
      user: { text: "id,born\n1,1970-01-02\n", key: "id" },
    });
    const inherited = Object.entries(dateMarks(graph)).filter(([, mark]) => mark === "inherited");
    expect(inherited.map(([name]) => name)).toEqual(["remark.at", "remark.paid", "line.at", "line.paid"]);
    expect([daysOf(graph, "at", "remark"), daysOf(graph, "paid", "remark")]).toEqual([[5], [3]]);
    expect(daysOf(graph, "at", "order")).toEqual([2]);
  });

  test("keeps a column of its own that has the date's name", async () => {
    const line = { text: "order,ordered_at\n1,42\n", references: { order: "order" } };
    const graph = await tables({ order: SHOP.order, line });
    expect([...graph.nodeAttribute("ordered_at", "line")]).toEqual([42]);
    expect(dateMarks(graph)).toEqual({ "order.ordered_at": "own" });
  });

  test("takes the date at the far end of a long chain", async () => {
    const count = 100_000;
    const rows = range(count).map((row) => `${row},${row + 1 < count ? `${row + 1},1` : "0,2"}\n`);
    const step = { text: `id,next,order\n${rows.join("")}`, key: "id", references: { next: "step", order: "order" } };
    expect(new Set(daysOf(await tables({ order: SHOP.order, step }), "ordered_at", "step"))).toEqual(new Set([9]));
  });

  test("has the latest date that any path leads to, whatever the cycles", async () => {
    const SIZE = 6;
    const cell = fc.option(fc.nat(SIZE - 1), { nil: "", freq: 3 });
    const table = fc.array(fc.record({ a: cell, b: cell, day: cell }), { minLength: SIZE, maxLength: SIZE });
    const day = {
      text: `id,at\n${range(SIZE)
        .map((i) => `${i},1970-01-0${i + 1}\n`)
        .join("")}`,
      key: "id",
    };
    const property = fc.asyncProperty(fc.record({ a: table, b: table }), async (rows) => {
      const undated = mapValues(rows, (list) => ({
        text: `id,a,b,day\n${list.map(({ a, b, day }, id) => `${id},${a},${b},${day}\n`).join("")}`,
        key: "id",
        references: { a: "a", b: "b", day: "day" },
      }));
      const graph = await tables({ ...undated, day });
      const latest = (start) => {
        const reached = new Set([start]);
        for (const row of reached) for (const to of ["a", "b"]) if (row[to] !== "") reached.add(rows[to][row[to]]);
        const days = [...reached].map(({ day }) => day).filter((day) => day !== "");
        return days.length > 0 ? Math.max(...days) : Number.NaN;
      };
      for (const type of ["a", "b"]) expect(daysOf(graph, "at", type)).toEqual(rows[type].map(latest));
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
