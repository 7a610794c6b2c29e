import { Command } from "commander";
import { type EmbedOptions, embedNodes, type Graph, gatherRows, nodeIds } from "../../index.js";
import type { Pool } from "../../loader/node.js";
import { parseNumber, parsePositiveInteger, usageError } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { nodeNames, partOf } from "../node-types.js";
import {
  asksForFormat,
  formatOption,
  isTerminal,
  lines,
  type OutputFlags,
  outputOption,
  refuseTerminal,
  writeOutputs,
} from "../output.js";
import { progressBar } from "../progress.js";
import { walkToken } from "../text.js";
import { type NamedVectors, npyMatrix, similarNodes, word2vecText } from "../vector-formats.js";
import { addWalkFlags, type WalkFlags, walkOptions } from "../walk-flags.js";
import { withPool } from "../workers.js";

interface EmbedFlags extends GraphFlags, WalkFlags, OutputFlags, Omit<EmbedOptions, "walk" | "signal" | "onProgress"> {
  dim: number;
  type?: string;
  similar?: number;
  rowLabels?: string;
  outputFormat?: "word2vec" | "npy";
}

/** Of a walk, roughly. The output depends on whether there are workers, so no timed trial may decide that. */
const SECONDS_PER_STEP = 2e-6;

/** With `hasRowPerId`, removed nodes keep their rows of zeros. */
async function train(
  graph: Graph,
  flags: EmbedFlags,
  hasRowPerId: boolean,
  pool: Pool | undefined,
): Promise<NamedVectors[]> {
  const { dim, walksPerNode, window, negatives, learningRate, seed } = flags;
  const bar = progressBar("training");
  const { vectors } = await (pool ?? { embedNodes })
    .embedNodes(graph, {
      ...{ dim, walksPerNode, window, negatives, learningRate, seed },
      walk: walkOptions(flags),
      normalize: flags.normalize || flags.similar !== undefined,
      onProgress: ({ done, total }) => bar.update(done, total),
    })
    .finally(bar.stop);
  return (flags.type === undefined ? graph.nodeTypes : [flags.type]).map((type) => {
    const count = graph.numNodes(type);
    const ids = hasRowPerId ? new Int32Array(count).map((_, id) => id) : nodeIds(graph, type);
    const rows = partOf(vectors, type);
    return { names: nodeNames(graph, ids, type), vectors: ids.length < count ? gatherRows(rows, dim, ids) : rows };
  });
}

const command = new Command("embed")
  .description("train DeepWalk, node2vec or metapath2vec, and write each node's vector or its nearest nodes")
  .option("--dim <n>", "the length of a vector", parseNumber, 128)
  .option("--walks-per-node <n>", "walks from each node (default: 10)", parseNumber)
  .option("--window <steps>", "the most steps between two nodes that are a pair (default: 10)", parseNumber)
  .option("--negatives <n>", "negatives for each pair (default: 5)", parseNumber)
  .option("--learning-rate <rate>", "the rate at the start (default: 0.025)", parseNumber)
  .option("--normalize", "write unit vectors")
  .option("--seed <n>", "makes the output repeatable, for one number of workers", parseNumber)
  .option("--type <type>", "write only the nodes of this type")
  .option("--similar <n>", "write each node's n nearest as CSV: node,neighbor,similarity", parsePositiveInteger)
  .option("--row-labels <file>", "also write the nodes' labels, one a line, in the order of NPY's rows")
  .addOption(outputOption())
  .addOption(formatOption("word2vec", "npy"));

export const embedCommand = addGraphInput(addWalkFlags(command, 80))
  .addHelpText(
    "after",
    example("hopkit embed edges.csv --undirected -o vectors.txt", "hopkit embed edges.csv --undirected --similar 10"),
  )
  .action(async (files: string[], flags: EmbedFlags) => {
    const { dim, similar, rowLabels, outputFormat } = flags;
    const isNpy = asksForFormat(flags, "npy");
    if (similar !== undefined && (isNpy || outputFormat))
      throw usageError("--similar writes CSV, so it goes with neither NPY nor --output-format");
    if (isNpy) refuseTerminal(flags);
    const [graph] = await openGraph(files, flags);
    // Refuses an unknown type before the training.
    graph.numNodes(flags.type);
    const isForTerminal = isTerminal(flags);
    const bar = isForTerminal ? undefined : progressBar("searching");

    const numNodes = graph.nodeTypes.reduce((sum, type) => sum + graph.numNodes(type), 0);
    const seconds = SECONDS_PER_STEP * numNodes * (flags.walksPerNode ?? 10) * (flags.length ?? 0);
    await withPool(flags, seconds, (pool) =>
      writeOutputs(async (open) => {
        // The outputs are opened first, so that a path that cannot be written costs no training.
        const writeVectors = await open(flags.output);
        const writeLabels = rowLabels === undefined ? undefined : await open(rowLabels);
        const parts = await train(graph, flags, isNpy, pool);
        const names = writeLabels ? parts.flatMap((part) => part.names) : [];
        await writeLabels?.(lines(names.length, (row) => walkToken(names[row])));
        if (similar !== undefined)
          await writeVectors(similarNodes(parts, { dim, count: similar, isForTerminal, pool }, bar));
        else await writeVectors(isNpy ? npyMatrix(parts, dim) : word2vecText(parts, dim));
      }),
    ).finally(bar?.stop);
  });
