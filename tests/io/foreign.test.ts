import { zipSync } from "fflate";
import { readGraph } from "hopkit/io";
import { expect, test } from "vitest";
import { expectRefusal, read } from "./points-support";

const binary = (text) => Buffer.from(text.padEnd(64, "\0"), "latin1");
const zip = (name) => zipSync({ [name]: new Uint8Array(4) });
const VERTICES = "v 0 0 0\nv 1 0 0\nv 0 1 0.5\n";

test.each([
  ["Turtle", "# people\n@prefix ex: <http://a/> .\nex:a ex:b ex:c ."],
  ["GEXF", '<gexf xmlns="x" version="1.2">'],
  ["XML", '<?xml version="1.0"?><osm>'],
  ["an HTML page", "\n<!DOCTYPE html>\n<html>"],
  ["an HTML page", "<html><head><title>Sign in</title>"],
  ["GML", 'Creator "igraph"\r\ngraph\r\n[\r\n  directed 0\r\n  node\r\n  [\r\n'],
  ["GML", "graph [\n  node [\n    id 0\n"],
  ["Pajek", '% people\n*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2\n'],
  ["Graphviz DOT", "/* made by hand */\nstrict digraph G {\n a -> b\n}"],
  ["PTX", `2\n1\n${"0 0 1\n".repeat(4)}${"0 0 0 1\n".repeat(6)}`],
  ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"],
  ["a PyTorch file", zip("graph/data.pkl")],
  ["an NPZ archive", zip("points.npy")],
  ["a zip archive", zip("xl/workbook.xml")],
  ["a Python pickle", binary("\x80\x04\x95\x10")],
  ["HDF5", binary("\x89HDF\r\n\x1a\n")],
  ["Arrow", binary("ARROW1")],
  ["E57", binary("ASTM-E57\x01")],
  ["packed with bzip2", binary("BZh91AY&SY")],
  ["packed with xz", binary("\xfd7zXZ")],
  ["packed with zstd", binary("\x28\xb5\x2f\xfd")],
])("case %#: names %s, whatever the file is called", async (name, contents) => {
  for (const file of ["cloud", "cloud.xyz"]) await expectRefusal(read(contents, {}, file), `it is ${name}`);
  await expectRefusal(readGraph(new Blob([contents])), `it is ${name}`);
});

test.each([
  "<html> <head>\n<html> <body>\n",
  "<s> the\nthe </s>\n",
  "<http://a/x> <http://a/y>\n",
  "<graphml> <gexf>\n",
  "graph node\nnode edge\n",
  `graph [\n${"a b\n".repeat(9000)}`,
  "digraph tree\n",
  "*Vertices 3\n*Arcs\n1 2 1\n2 3 1\n",
  "OFF ON\nON OFF\n",
  "LASF TP53\n",
  "v 1 2 3\nv 2 3 4\nv 3 4 5\n",
  "v 1\nf 2\nv 3\nv 4\n",
  Float32Array.of(new Float32Array(Uint8Array.of(0x80, 4, 32, 65).buffer)[0], 1, 2, 3),
])("case %#: lets a table or raw floats pass", async (contents) => {
  const outcome = await readGraph(new Blob([contents]), { onNote() {} }).then(
    () => "read",
    ({ message }) => message,
  );
  expect(outcome).not.toMatch(/which is not read|not a graph/);
});

test("an OBJ file of vertices alone is a table of points", async () => {
  expect((await read(VERTICES.repeat(9000), {}, "cloud.obj")).points.length).toBe(81_000);
});
