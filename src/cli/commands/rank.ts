import { Command } from "commander";
import { type Graph, type PageRankOptions, personalizedPageRank, type Shape } from "../../index.js";
import { parseNames, parseNumber, parseNumbers, usageError } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { nodeNames, partOf } from "../node-types.js";
import { isTerminal, linesUnder, type OutputFlags, outputOption, writeOutput } from "../output.js";
import { findRoots, givenLabels, impliedType, type RootFlags } from "../roots.js";
import { csvField } from "../text.js";

type RankFlags = GraphFlags &
  RootFlags &
  OutputFlags &
  Omit<PageRankOptions, "rootWeights"> & { rootWeights?: number[] };

/** The roots and their weights, as the API takes them. Each root may name a type of its own. */
async function chooseWeightedRoots(graph: Graph, flags: RankFlags): Promise<[unknown, unknown]> {
  const labels = await givenLabels(flags);
  if (!labels) throw usageError("name the nodes to start from with --roots or --roots-file");
  const { rootType, rootWeights = labels.map(() => 1) } = flags;
  if (rootWeights.length !== labels.length)
    throw usageError(`--root-weights has length ${rootWeights.length}, but the list of roots has ${labels.length}`);
  if (rootType !== undefined) graph.numNodes(rootType);
  const [roots, weights] = [0, 1].map(() => Object.fromEntries(graph.nodeTypes.map((type) => [type, [] as number[]])));
  for (const [i, label] of labels.entries()) {
    const type = rootType ?? impliedType(graph, label);
    roots[type].push(...(await findRoots(graph, [label], type, rootType !== undefined)));
    weights[type].push(rootWeights[i]);
  }
  return graph.isHeterogeneous ? [roots, weights] : [roots.node, weights.node];
}

const command = new Command("rank")
  .description("write the nodes most relevant to some roots, by personalised PageRank, as CSV: node,score")
  .option("--roots <labels>", "the nodes to start from, separated by commas", parseNames)
  .option("--roots-file <file>", "the same, one a line")
  .option("--root-type <type>", "the type of roots that are not written as type:label")
  .option("--root-weights <numbers>", "a weight for each root", parseNumbers)
  .option("--count <n>", "how many to keep of each type (default: all with a score)", parseNumber)
  .option("--restart-prob <chance>", "the chance of returning to a root before a step (default: 0.15)", parseNumber)
  .option("--weights <attribute>", "follow edges in proportion to this attribute")
  .option("--tolerance <mass>", "stop at this much unspread mass per edge (default: at 1e-4 in all)", parseNumber)
  .addOption(outputOption());

export const rankCommand = addGraphInput(command)
  .addHelpText("after", example("hopkit rank edges.csv --undirected --roots ann,bob --count 50"))
  .action(async (files: string[], flags: RankFlags) => {
    const [graph] = await openGraph(files, flags);
    const [roots, rootWeights] = await chooseWeightedRoots(graph, flags);
    const { count, restartProb, weights, tolerance } = flags;
    const options = { count, restartProb, rootWeights, weights, tolerance } as PageRankOptions;
    const { nodes, scores } = personalizedPageRank<Shape>(graph, roots as number[], options);
    const rows = graph.nodeTypes
      .flatMap((type) => {
        const values = partOf(scores, type);
        return nodeNames(graph, partOf(nodes, type), type).map((name, i) => ({ name, score: values[i] }));
      })
      .sort((a, b) => b.score - a.score);
    const isForTerminal = isTerminal(flags);
    const rowAt = (row: number): string => `${csvField(rows[row].name, isForTerminal)},${rows[row].score}`;
    await writeOutput(flags, linesUnder("node,score", rows.length, rowAt));
  });
