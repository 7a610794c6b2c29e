import { Command } from "commander";
import { type CommunityOptions, findCommunities } from "../../index.js";
import { parseNumber } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { addGroupOutput, type GroupFlags, writeGroups } from "../group-formats.js";
import { example } from "../help.js";

const command = new Command("communities")
  .description("write each node's Leiden community, as CSV or GraphML")
  .option("--resolution <number>", "higher gives more and smaller communities (default: 1)", parseNumber)
  .option("--weights <attribute>", "weigh edges by this attribute")
  .option("--max-size <n>", "split larger communities again, and write each round as a level", parseNumber)
  .option("--seed <n>", "makes the output repeatable", parseNumber);

export const communitiesCommand = addGraphInput(addGroupOutput(command))
  .addHelpText("after", example("hopkit communities edges.csv --seed 1 -o communities.graphml"))
  .action(async (files: string[], flags: GraphFlags & GroupFlags & CommunityOptions) => {
    const [graph] = await openGraph(files, flags);
    const { resolution, weights, maxSize, seed } = flags;
    const {
      communities,
      count,
      modularity,
      levels = [],
    } = findCommunities(graph, { resolution, weights, maxSize, seed });
    const rounds = Object.fromEntries(levels.map((level, i) => [`level${i + 1}`, level]));
    const summary = `communities: ${count}, modularity: ${modularity.toFixed(4)}`;
    await writeGroups(graph, { community: communities, ...rounds }, summary, flags);
  });
