import { statSync } from "node:fs";
import { Command } from "commander";
import type { Graph } from "../../index.js";
import { looksLikePoints } from "../../io/points/read-points.js";
import { type Source, withInput } from "../../io/source.js";
import { type CloudFlags, openCloud } from "../cloud-input.js";
import { example, parseNumber } from "../flags.js";
import { addGraphFlags, type GraphFlags, openGraph, splitRelationArgument } from "../graph-input.js";
import { lines, type OutputFlags, outputOption, writeOutput } from "../output.js";
import { toSource } from "../sources.js";
import { printable } from "../text.js";

const CLOUD_FORMATS = ["ply", "pcd", "xyz", "pts", "kitti"];
const SHOWN_LABELS = 3;

function describeGraph(graph: Graph): string[] {
  const types = graph.nodeTypes.map((type) => {
    const count = graph.numNodes(type);
    const first = graph.labelsOf(
      Array.from({ length: Math.min(count, SHOWN_LABELS) }, (_, id) => id),
      type,
    );
    return `  ${type}: ${count} (${[...first, ...(count > SHOWN_LABELS ? ["..."] : [])].join(", ")})`;
  });
  const relations = graph.relations.map((relation) => {
    const [most, mostOut] = [graph.inDegrees(relation), graph.outDegrees(relation)].map((degrees) =>
      degrees.reduce((a, b) => Math.max(a, b), 0),
    );
    return `  ${relation}: ${graph.numEdges(relation)} (at most ${most} into a node, and ${mostOut} out of one)`;
  });
  const attributes = Object.keys(graph.toCSC().attributes);
  return [
    `${graph.numNodes()} nodes`,
    ...types,
    `${graph.numEdges()} edges`,
    ...relations,
    ...(attributes.length > 0 ? [`edge attributes: ${attributes.join(", ")}`] : []),
  ];
}

async function describeCloud(source: Source, flags: CloudFlags): Promise<string[]> {
  const { cloud, notes } = await openCloud(source, flags);
  const { points, dim, attributes } = cloud;
  let finite = 0;
  for (let at = 0; at < points.length; at += dim) if (points.subarray(at, at + dim).every(Number.isFinite)) finite++;
  const names = Object.keys(attributes);
  return [
    `${points.length / dim} points of ${dim} float${8 * points.BYTES_PER_ELEMENT} coordinates, ${finite} of them finite`,
    ...(names.length > 0 ? [`attributes: ${names.join(", ")}`] : []),
    ...notes,
  ];
}

async function describe(files: string[], flags: GraphFlags & CloudFlags): Promise<string[]> {
  let source: Source | undefined;
  if (files.length === 1 && !splitRelationArgument(files[0])) {
    source = toSource(files[0]);
    // What is not a plain file can be read only once, and it is read twice here.
    if (!statSync(files[0], { throwIfNoEntry: false })?.isFile())
      source = await withInput(source, undefined, (input) => input.bytes());
    const isNamedCloud = flags.dim !== undefined || CLOUD_FORMATS.includes(flags.format ?? "");
    const mayBeCloud = !flags.columns && !flags.ids;
    if (isNamedCloud || (mayBeCloud && (await withInput(source, undefined, async (input) => looksLikePoints(input)))))
      return describeCloud(source, flags);
  }
  const { graph, notes } = await openGraph(files, flags, source);
  return [...describeGraph(graph), ...notes];
}

const command = new Command("info")
  .description("say what a graph or a point cloud holds, and how it was read")
  .argument("<file...>", "a cloud, a saved graph, an edge list, or relations as author:writes:paper=writes.csv")
  .addOption(outputOption());

export const infoCommand = addGraphFlags(command)
  .option("--dim <n>", "read the file as points with this many coordinates", parseNumber)
  .addHelpText("after", example("hopkit info user:rates:film=ratings.csv"))
  .action(async (files: string[], flags: GraphFlags & CloudFlags & OutputFlags) => {
    const report = await describe(files, flags);
    await writeOutput(
      flags,
      lines(report.length, (row) => printable(report[row])),
    );
  });
