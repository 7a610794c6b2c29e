// Cases for the readers and writers of hopkit/io. The job is the rows of a file.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as io from "hopkit/io";
import { random, randomEdges } from "../../bench/meters.js";
import type { Case } from "../../src/bench/case.js";
import { temporaryFolder } from "../support/temporary.js";
import { lasSupport, parquetSupport } from "../support/test-files.js";

const ROWS = 100_000;

const folder = temporaryFolder();
const inFolder = (name: string): string => join(folder, name);

/** `make` prepares an input of so many rows, and gives the call that must report as many. */
function rows(make: (count: number) => () => Promise<number>): Case {
  return {
    unit: "rows",
    prepare(inputs) {
      const count = inputs.sized(ROWS);
      const call = make(count);
      return async () => {
        const found = await call();
        if (found !== count) throw new Error(`${found} rows came back, of ${count}`);
        return count;
      };
    },
  };
}

function written(name: string, contents: string | Uint8Array): string {
  writeFileSync(inFolder(name), contents);
  return inFolder(name);
}

const list = <Item>(count: number, item: (row: number) => Item): Item[] =>
  Array.from({ length: count }, (_, row) => item(row));
const lines = (count: number, line: (row: number) => string): string => `${list(count, line).join("\n")}\n`;
const below = (limit: number): number => Math.floor(random() * limit);
const label = (numEdges: number): string => `n${below(numEdges / 10)}`;
const vertex = (): string => list(3, () => random().toFixed(4)).join(" ");
const coordinates = (count: number): Float32Array => new Float32Array(count).map(random);
const lasRows = (count: number): number[][] => list(count, () => list(4, () => below(60_000)));

const nodeLink = (count: number): io.NodeLinkInput => ({
  nodes: list(count / 10, (id) => ({ id: `n${id}`, size: id })),
  links: list(count, () => ({ source: label(count), target: label(count), weight: 0.5 })),
});

type Contents = (count: number) => string | Uint8Array;

function graphFile(name: string, contents: Contents, options: io.ReadGraphOptions = {}): Case {
  return rows((count) => {
    const path = written(name, contents(count));
    return async () => (await io.readGraph(path, options)).numEdges();
  });
}

function cloudFile(name: string, contents: Contents, options: io.ReadPointsOptions = {}): Case {
  return rows((count) => {
    const path = written(name, contents(count));
    return async () => (await io.readPoints(path, options)).points.length / 3;
  });
}

/** As many vertices as faces. */
function meshFile(name: string, head: (count: number) => string, vertexMark: string, faceMark: string): Case {
  return rows((count) => {
    const face = (): string => `${faceMark}${list(3, () => 1 + below(count - 1)).join(" ")}`;
    const path = written(name, head(count) + lines(count, () => vertexMark + vertex()) + lines(count, face));
    return async () => (await io.readMesh(path)).faces.length / 3;
  });
}

const plyHead = (count: number): string =>
  `ply\nformat ascii 1.0\nelement vertex ${count}\n${lines(3, (axis) => `property float ${"xyz"[axis]}`)}` +
  `element face ${count}\nproperty list uchar int vertex_indices\nend_header\n`;

export const fileCases: Record<string, Case> = {
  "read-ids": graphFile("ids.tsv", (count) => lines(count, () => `${below(count / 10)}\t${below(count / 10)}`)),
  "read-labels": graphFile(
    "labels.dat",
    (count) =>
      Buffer.from(
        lines(count, () => `é${label(count)}::é${label(count)}`),
        "latin1",
      ),
    { delimiter: "::", encoding: "windows-1252", header: false },
  ),
  "read-triples": rows((count) => {
    const triple = (row: number): string => `${label(count)}\tr${row % (count / 1000)}\t${label(count)}`;
    const path = written("triples.tsv", lines(count, triple));
    return async () => (await io.readGraph(path, { relationColumn: 1, header: false })).numEdges();
  }),
  "read-adjlist": graphFile("graph.adjlist", (count) =>
    lines(count / 10, (source) => `n${source} ${list(10, () => label(count)).join(" ")}`),
  ),
  "read-json": graphFile("graph.json", (count) => JSON.stringify(nodeLink(count))),
  "read-jsonl": graphFile("edges.jsonl", (count) =>
    lines(count, () => `{"source":"${label(count)}","target":"${label(count)}","weight":${below(99)}}`),
  ),
  "read-ntriples": graphFile("facts.nt", (count) =>
    lines(count, () => `<${label(count)}> <knows> <${label(count)}> .`),
  ),
  "read-graphml": graphFile("graph.graphml", (count) => {
    const nodes = lines(count / 10, (id) => `<node id="n${id}"/>`);
    const edges = lines(count, () => `<edge source="${label(count)}" target="${label(count)}"/>`);
    return `<graphml><graph edgedefault="directed">${nodes}${edges}</graph></graphml>`;
  }),
  "read-parquet-parts": rows((count) => {
    const rowsEach = 10_000;
    mkdirSync(inFolder("parts"));
    for (let part = 0; part < count / rowsEach; part++) {
      const ids = Buffer.from(randomEdges(count / 10, rowsEach).src.buffer);
      const pages = parquetSupport.dataPage(rowsEach, parquetSupport.PLAIN, ids);
      written(`parts/part-${part}.parquet`, parquetSupport.parquetOf(rowsEach, pages));
    }
    return async () => (await io.readGraph(inFolder("parts"))).numEdges();
  }),
  "from-node-link": rows((count) => {
    const object = nodeLink(count);
    return async () => io.fromNodeLink(object).numEdges();
  }),
  "read-tables": rows((count) => {
    const users = written("users.csv", `id,joined\n${lines(count / 10, (id) => `n${id},2024-03-25`)}`);
    const orders = written("orders.csv", `user_id,total\n${lines(count, () => `${label(count)},${below(99)}.5`)}`);
    const tables = {
      user: { source: users, key: "id" },
      order: { source: orders, references: { user_id: "user" } },
    } as const;
    return async () => (await io.readTables(tables)).numEdges();
  }),
  "read-raw": cloudFile("cloud.bin", (count) => Buffer.from(coordinates(6 * count).buffer), { stride: 6 }),
  "read-las": cloudFile("cloud.las", (count) => lasSupport.las(lasRows(count), { format: 7 })),
  "read-laz": cloudFile("cloud.laz", (count) =>
    lasSupport.las(lasRows(count / 5000), { format: 7, isCompressed: true, repeats: 5000 }),
  ),
  "read-obj-points": cloudFile("cloud.obj", (count) => lines(count, () => `v ${vertex()}`)),
  "read-obj": meshFile("mesh.obj", () => "", "v ", "f "),
  "read-off": meshFile("mesh.off", (count) => `OFF\n${count} ${count} 0\n`, "", "3 "),
  "read-ply": meshFile("mesh.ply", plyHead, "", "3 "),
  "write-read-points": rows((count) => {
    const points = coordinates(3 * count);
    return async () => {
      await io.writePoints({ points }, inFolder("cloud.ply"));
      return (await io.readPoints(inFolder("cloud.ply"))).points.length / 3;
    };
  }),
  "write-read-arrays": rows((count) => {
    const x = { values: coordinates(16 * count), shape: [count, 16] };
    return async () => {
      await io.writeArrays({ x }, inFolder("arrays.npz"));
      return (await io.readArrays(inFolder("arrays.npz"))).x.shape[0];
    };
  }),
  "save-load": {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.social();
      return async () => {
        await io.saveGraph(graph as never, inFolder("graph.hopkit"));
        return (await io.loadGraph(inFolder("graph.hopkit"))).numEdges();
      };
    },
  },
};
