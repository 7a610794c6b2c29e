import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { EdgesInput, Graph } from "hopkit";
import type { GraphCase, PlainCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawIds } from "../inputs/arrays.js";
import { encodeNpy, namesNoFile, OutputPath, TestFile } from "../inputs/sources.js";
import type { Specimen } from "../inputs/specimen.js";
import { type Contents, contentsOfEdges, contentsOfRelations } from "../oracle/contents.js";
import { readSaved } from "../oracle/read-saved.js";
import { assertHolds } from "./constructors.js";

/** What a file should give, when it is read with these options. */
type EdgeFile = TestFile<{ options: object; contents: Contents }>;

const RELATION = "constructor:likes:__proto__";

interface Written {
  bytes: Uint8Array;
  edges: EdgesInput;
  options: object;
}

function writeText(dice: Dice, src: number[], dst: number[], weight: number[]): Written {
  const [delimiter, lineEnd] = [dice.pick([",", "\t", ";", " ", "|", "::"]), dice.pick(["\n", "\r\n", "\r"])];
  const hasLabels = dice.chance();
  const [from, to] = [src, dst].map((ids) => ids.map((id) => (hasLabels ? `é${id}` : id)));
  const header = hasLabels || dice.chance() ? [["source", "target", "weight"]] : [];
  const rows = [...header, ...weight.map((value, i) => [from[i], to[i], value])].map((row) => row.join(delimiter));
  const text = [...(dice.chance(0.2) ? ["# a comment"] : []), ...rows, ""].join(lineEnd);
  return {
    bytes: dice.chance(0.1) ? Buffer.from(`\ufeff${text}`, "utf16le") : Buffer.from(text),
    edges: { src: from, dst: to, attributes: { weight } } as EdgesInput,
    options: {
      ids: hasLabels ? undefined : "index",
      ...(delimiter === "::" && { delimiter }),
      ...dice.maybe(() => ({
        delimiter,
        header: header.length > 0,
        quoting: dice.pick(["double", "backslash", "none", "postgres"]),
        decimal: ".",
        format: "text",
      })),
      ...dice.maybe(() => ({ columns: header.length > 0 ? ["source", "target"] : [0, 1], attributes: [2] })),
    },
  };
}

function writeNpy(_: Dice, src: number[], dst: number[]): Written {
  return {
    bytes: encodeNpy(Int32Array.from([...src, ...dst]), [2, src.length]),
    edges: { src, dst },
    options: { ids: "index" },
  };
}

function writeMatrix(_: Dice, src: number[], dst: number[], weight: number[]): Written {
  const size = Math.max(...src, ...dst) + 1;
  const entries = weight.map((value, i) => `${src[i] + 1} ${dst[i] + 1} ${value}\n`).join("");
  return {
    bytes: Buffer.from(`%%MatrixMarket matrix coordinate real general\n${size} ${size} ${src.length}\n${entries}`),
    edges: { src, dst, attributes: { weight } },
    options: {},
  };
}

const labelled = (ids: number[]): string[] => ids.map((id) => `é${id}`);

function writeAdjacency(_: Dice, src: number[], dst: number[]): Written {
  const [from, to] = [src.toSorted(), dst];
  const text = from.map((node, i) => `${node === from[i - 1] ? "" : `\n${node}`} ${to[i]}`).join("");
  return { bytes: Buffer.from(text), edges: { src: from, dst: to }, options: { format: "adjlist", ids: "index" } };
}

function writeJson(dice: Dice, src: number[], dst: number[], weight: number[]): Written {
  const [from, to] = [src, dst].map(labelled);
  const links = weight.map((value, i) => ({ source: from[i], target: to[i], weight: value }));
  const nodes = [...new Set(links.flatMap(({ source, target }) => [source, target]))].map((id) => ({ id }));
  return {
    bytes: Buffer.from(JSON.stringify({ nodes, links })),
    edges: { src: from, dst: to, attributes: { weight } },
    options: { format: dice.maybe(() => "json") },
  };
}

function writeJsonLines(dice: Dice, src: number[], dst: number[], weight: number[]): Written {
  const [from, to] = [src, dst].map(labelled);
  const lines = weight.map((value, i) => JSON.stringify({ weight: value, source: from[i], tags: [i], target: to[i] }));
  return {
    bytes: Buffer.from(lines.map((line) => line + dice.pick(["\n", "\r\n", "\n\n"])).join("")),
    edges: { src: from, dst: to, attributes: { weight } },
    options: { format: lines.length === 1 || dice.chance() ? "jsonl" : undefined },
  };
}

function writeCytoscape(dice: Dice, src: number[], dst: number[], weight: number[]): Written {
  const written = writeJson(dice, src, dst, weight);
  const { nodes, links } = JSON.parse(written.bytes.toString());
  const elements = [...nodes, ...links].map((data) => ({ data }));
  return { ...written, bytes: Buffer.from(JSON.stringify({ elements })) };
}

function writeGraphml(dice: Dice, src: number[], dst: number[], weight: number[]): Written {
  const [from, to] = [src, dst].map(labelled);
  const nodes = [...new Set(from.flatMap((id, i) => [id, to[i]]))].map((id) => `<node id="${id}"/>`);
  const data = (value: number): string => (value === 0 ? "" : `<data key="w">${value}</data>`);
  const links = weight.map((value, i) => `<edge source="${from[i]}" target="${to[i]}">${data(value)}</edge>`);
  const key = '<key id="w" for="edge" attr.name="weight" attr.type="double"><default>0</default></key>';
  const graph = `<graph edgedefault="directed">${[...nodes, ...links].join("\n")}</graph>`;
  return {
    bytes: Buffer.from(`<graphml>${key}${graph}</graphml>`),
    edges: { src: from, dst: to, attributes: { weight } },
    options: { format: dice.maybe(() => "graphml") },
  };
}

const WHOLE_GRAPHS = [writeMatrix, writeJson, writeCytoscape, writeGraphml];

/** A knowledge graph, as N-Triples or in an encoding that must be named. */
function drawTriples(dice: Dice, src: number[], dst: number[]): [EdgeFile, object] {
  const names = labelled(drawIds(dice, src.length, 4));
  const relations: Record<string, { src: number[]; dst: number[] }> = {};
  for (const [i, name] of names.entries()) {
    relations[`node:${name}:node`] ??= { src: [], dst: [] };
    relations[`node:${name}:node`].src.push(src[i]);
    relations[`node:${name}:node`].dst.push(dst[i]);
  }
  const addReverse = dice.chance();
  const isRdf = dice.chance();
  const options = {
    ...(!isRdf && { relationColumn: 1, header: false }),
    ids: "index",
    encoding: "windows-1252",
    addReverse,
  };
  const lineOf = (...terms: unknown[]): string =>
    isRdf ? `<${terms.join("> <")}> .\n<a> <b> "c"@en .\n` : `${terms.join("\t")}\n`;
  const bytes = Buffer.from(names.map((name, i) => lineOf(src[i], name, dst[i])).join(""), "latin1");
  return [new TestFile(dice, bytes, { options, contents: contentsOfRelations(relations, { addReverse }) }), options];
}

const fileIn = (source: unknown): EdgeFile | undefined =>
  source instanceof TestFile ? source : Reflect.get(Object(source), RELATION);

export const readGraph: PlainCase<[EdgeFile | Record<string, EdgeFile>, object], Uint8Array> = {
  name: "readGraph",
  generate(dice) {
    const count = 1 + dice.size(dice.pick([40, 5000]));
    const [src, dst, quarters] = times(3, () => drawIds(dice, count, 1 + dice.size(90)));
    if (dice.chance(0.15)) return drawTriples(dice, src, dst);
    const write = dice.pick([writeText, writeText, writeNpy, writeAdjacency, writeJsonLines, ...WHOLE_GRAPHS]);
    const weight = quarters.map((value) => value / 4);
    const { bytes, edges, options: own } = write(dice, src, dst, weight);
    const flag = dice.chance();
    if (WHOLE_GRAPHS.includes(write) || dice.chance(0.7)) {
      const options = { ...own, undirected: flag, numNodes: undefined, labels: undefined };
      return [new TestFile(dice, bytes, { options, contents: contentsOfEdges(edges, { undirected: flag }) }), options];
    }
    const options = { ...own, addReverse: flag };
    const contents = contentsOfRelations({ [RELATION]: edges }, { addReverse: flag });
    return [{ [RELATION]: new TestFile(dice, bytes, { options, contents }) }, options];
  },
  mayBeRefused: ([source]) => !fileIn(source)?.expected,
  mayBeMade: ([source]) => namesNoFile(source),
  verify(saved, [source, options]) {
    const expected = fileIn(source)?.expected;
    const isAsMade = Object.keys(source).length === 1 || source instanceof TestFile;
    if (expected && isAsMade && isDeepStrictEqual(options, expected.options)) assertHolds(saved, expected.contents);
    else readSaved(saved);
  },
};

export const loadGraph: GraphCase<[TestFile<Uint8Array>], Uint8Array> = {
  name: "loadGraph",
  generate: (dice, { bytes }) => [new TestFile(dice, bytes, bytes, 0.2)],
  mayBeRefused: ([file]) => !file.expected,
  mayBeMade: ([source]) => namesNoFile(source),
  verify(saved, [{ expected }]) {
    if (expected) assert.deepEqual(saved, expected);
    else readSaved(saved);
  },
};

export const saveGraph: GraphCase<[Specimen, OutputPath], Uint8Array> = {
  name: "saveGraph",
  // Each save waits for the disk.
  generate: (dice, graph) => dice.maybe((): [Specimen, OutputPath] => [graph, new OutputPath()], 0.2),
  mayBeMade: ([, path]) => namesNoFile(path),
  async call({ exports }, args) {
    const [graph, path] = args as unknown as [Graph, string];
    await exports.saveGraph(graph, path);
    return new Uint8Array(readFileSync(path));
  },
  verify: (saved, [{ bytes }]) => assert.deepEqual(saved, bytes),
};
