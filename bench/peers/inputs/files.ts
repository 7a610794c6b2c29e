// An input is a folder of raw 32-bit arrays, described by its shape.json. native/inputs.py reads the same.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Roots } from "../job.js";

export interface Relation {
  source: string;
  name: string;
  target: string;
}

export interface EdgeList extends Relation {
  src: Int32Array;
  dst: Int32Array;
  weight?: Float32Array;
}

/** Either one node type with every edge listed both ways, or several, where a runner adds each relation's reverse. */
export interface GraphData {
  numNodes: Record<string, number>;
  relations: EdgeList[];
}

export interface CloudData {
  points: Float32Array;
  dim: number;
  numClouds: number;
}

/** `roots` has, by node type, the ids that calls start from, in random order. */
export type GraphInput = GraphData & { roots: Record<string, Int32Array>; isAlsoText?: boolean };

export const isTyped = ({ numNodes }: GraphData): boolean => Object.keys(numNodes).length > 1;

export const textPath = (folder: string): string => join(folder, "edges.tsv");

function writeText(folder: string, { src, dst }: EdgeList): void {
  const linesAtOnce = 100_000;
  for (let first = 0; first < src.length; first += linesAtOnce) {
    const lines = Array.from(src.subarray(first, first + linesAtOnce), (node, i) => `${node}\t${dst[first + i]}\n`);
    appendFileSync(textPath(folder), lines.join(""));
  }
}

export function writeInput(folder: string, input: GraphInput | CloudData): void {
  const write = (file: string, data: string | Int32Array | Float32Array): void =>
    writeFileSync(join(folder, file), data);
  mkdirSync(folder, { recursive: true });
  if ("points" in input) {
    write("shape.json", JSON.stringify({ dim: input.dim, numClouds: input.numClouds }));
    write("points.f32", input.points);
    return;
  }
  const relations = input.relations.map(({ source, name, target }) => ({ source, name, target }));
  write("shape.json", JSON.stringify({ numNodes: input.numNodes, relations }));
  for (const { name, src, dst, weight } of input.relations) {
    write(`${name}.src.i32`, src);
    write(`${name}.dst.i32`, dst);
    if (weight) write(`${name}.weight.f32`, weight);
  }
  for (const [type, ids] of Object.entries(input.roots)) write(`${type}.roots.i32`, ids);
  if (input.isAlsoText) writeText(folder, input.relations[0]);
}

function readArray<Values>(
  folder: string,
  file: string,
  Type: new (buffer: ArrayBuffer, offset: number, length: number) => Values,
): Values {
  const bytes = readFileSync(join(folder, file));
  return new Type(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

const readShape = <Shape>(folder: string): Shape => JSON.parse(readFileSync(join(folder, "shape.json"), "utf8"));

export const readNumNodes = (folder: string): GraphData["numNodes"] => readShape<GraphData>(folder).numNodes;

export function readGraphData(folder: string, weighted = false): GraphData {
  const { numNodes, relations } = readShape<Pick<GraphData, "numNodes"> & { relations: Relation[] }>(folder);
  return {
    numNodes,
    relations: relations.map((relation) => ({
      ...relation,
      src: readArray(folder, `${relation.name}.src.i32`, Int32Array),
      dst: readArray(folder, `${relation.name}.dst.i32`, Int32Array),
      weight: weighted ? readArray(folder, `${relation.name}.weight.f32`, Float32Array) : undefined,
    })),
  };
}

export function readCloudData(folder: string): CloudData {
  return { ...readShape<Omit<CloudData, "points">>(folder), points: readArray(folder, "points.f32", Float32Array) };
}

/** Call by call, the next stretch of the pool, so that no sampler runs from a warm cache. */
export function batchesOf(pool: Int32Array, size: number): (call: number) => Int32Array {
  const numBatches = Math.max(1, Math.floor(pool.length / size));
  return (call) => pool.subarray((call % numBatches) * size).subarray(0, size);
}

export const readRootBatches = (folder: string, { type, perCall }: Roots): ((call: number) => Int32Array) =>
  batchesOf(readArray(folder, `${type}.roots.i32`, Int32Array), perCall);
