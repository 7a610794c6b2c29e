import { Command } from "commander";
import { describeRelation, type RecommendOptions, recommend } from "../../index.js";
import type { Pool } from "../../loader/node.js";
import { parseNames, parseNumber } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { isTerminal, lines, type OutputFlags, outputOption, writeOutput } from "../output.js";
import { progressBar } from "../progress.js";
import { chooseRoots, type RootFlags, startOfWalks } from "../roots.js";
import { csvField } from "../text.js";
import { withPool } from "../workers.js";

const ROOTS_PER_CHUNK = 256;
const TRIAL_ROOTS = 64;

const command = new Command("recommend")
  .description("write the nodes where each root's walks most likely end, as CSV: root,node,score")
  .requiredOption("--metapath <relations>", "the relation of each step, separated by commas", parseNames)
  .option("--roots <labels>", "the nodes to recommend for, separated by commas (default: all)", parseNames)
  .option("--roots-file <file>", "the same, one a line")
  .option("--count <n>", "how many to keep for each root (default: 10)", parseNumber)
  .option("--popularity <power>", "divide a score by the node's in-degree to this power (default: 0.5)", parseNumber)
  .option("--weights <attribute>", "follow edges in proportion to this attribute")
  .option("--known", "keep the nodes that the first relation already joins a root to")
  .addOption(outputOption());

export const recommendCommand = addGraphInput(command)
  .addHelpText(
    "after",
    example("hopkit recommend user:rates:film=ratings.csv --add-reverse --metapath rates,rev_rates,rates"),
  )
  .action(async (files: string[], flags: GraphFlags & RootFlags & OutputFlags & RecommendOptions) => {
    const [graph] = await openGraph(files, flags);
    const { metapath, count, popularity, weights, known } = flags;
    const options = { metapath, count, popularity, weights, known };
    // Refuses bad options before the header is written.
    recommend(graph, [], options);
    const roots = await chooseRoots(graph, flags, startOfWalks(graph, metapath));
    const { target } = describeRelation(graph, metapath.at(-1));
    const isForTerminal = isTerminal(flags);
    const fields = (ids: Int32Array, type: string): string[] =>
      graph.labelsOf(ids, type).map((label) => csvField(label, isForTerminal));
    const bar = isForTerminal ? undefined : progressBar("scoring");
    async function* chunks(pool: Pool | undefined): AsyncGenerator<Uint8Array> {
      yield Buffer.from("root,node,score\n");
      const step = ROOTS_PER_CHUNK * (pool?.workers ?? 1);
      for (let first = 0; first < roots.ids.length; first += step) {
        const some = roots.ids.subarray(first, first + step);
        const { nodes, scores, offsets } = await (pool ?? { recommend }).recommend(graph, some, options);
        const [rootFields, nodeFields] = [fields(some, roots.type), fields(nodes, target)];
        let root = 0;
        yield* lines(nodes.length, (row) => {
          while (row >= offsets[root + 1]) root++;
          return `${rootFields[root]},${nodeFields[row]},${scores[row]}`;
        });
        bar?.update(first + some.length, roots.ids.length);
      }
    }
    const start = performance.now();
    if (roots.ids.length > ROOTS_PER_CHUNK) recommend(graph, roots.ids.subarray(0, TRIAL_ROOTS), options);
    const seconds = ((performance.now() - start) / 1000) * (roots.ids.length / TRIAL_ROOTS);
    await withPool(flags, seconds, (pool) => writeOutput(flags, chunks(pool))).finally(bar?.stop);
  });
