import { Command } from "commander";
import { describeRelation, type RecommendOptions, recommend } from "../../index.js";
import { parseNames, parseNumber } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { isTerminal, lines, type OutputFlags, outputOption, writeOutput } from "../output.js";
import { progressBar } from "../progress.js";
import { chooseRoots, type RootFlags, startOfWalks } from "../roots.js";
import { csvField } from "../text.js";

const ROOTS_PER_CHUNK = 256;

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
    function* chunks(): Generator<Uint8Array> {
      yield Buffer.from("root,node,score\n");
      for (let first = 0; first < roots.ids.length; first += ROOTS_PER_CHUNK) {
        const some = roots.ids.subarray(first, first + ROOTS_PER_CHUNK);
        const { nodes, scores, offsets } = recommend(graph, some, options);
        const [rootFields, nodeFields] = [fields(some, roots.type), fields(nodes, target)];
        let root = 0;
        yield* lines(nodes.length, (row) => {
          while (row >= offsets[root + 1]) root++;
          return `${rootFields[root]},${nodeFields[row]},${scores[row]}`;
        });
        bar?.update(first + some.length, roots.ids.length);
      }
    }
    await writeOutput(flags, chunks()).finally(bar?.stop);
  });
