import { Command } from "commander";
import { type FloatArray, findPath, type Graph, type Path, type PathOptions, type Shape } from "../../index.js";
import { parseNames, parseNumber, usageError } from "../flags.js";
import { addGraphInput, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { nodeNames } from "../node-types.js";
import { isTerminal, linesUnder, type OutputFlags, outputOption, writeOutput } from "../output.js";
import { csvField } from "../text.js";

type PathFlags = GraphFlags & OutputFlags & PathOptions & { from: string; to: string };

/** The nodes that a name may stand for, as `type:label` or else as a label of any type. */
function nodesNamed(graph: Graph, name: string): { type: string; id: number }[] {
  const find = (types: readonly string[], label: string): { type: string; id: number }[] =>
    types.map((type) => ({ type, id: graph.findIds([label], type)[0] })).filter(({ id }) => id >= 0);
  const named = graph.isHeterogeneous ? graph.nodeTypes.filter((type) => name.startsWith(`${type}:`)) : [];
  const typed = find(named, name.slice(name.indexOf(":") + 1));
  return typed.length > 0 ? typed : find(graph.nodeTypes, name);
}

/** One end's nodes, as the API takes them. Text that is itself a label is not split at its commas. */
function chooseEnd(graph: Graph, text: string, flag: string): number[] {
  const ids = Object.fromEntries(graph.nodeTypes.map((type) => [type, [] as number[]]));
  for (const name of nodesNamed(graph, text).length > 0 ? [text] : parseNames(text)) {
    const found = nodesNamed(graph, name);
    const given = `${flag} names ${JSON.stringify(name)}`;
    if (found.length === 0) throw usageError(`${given}, which is not a node of the graph`);
    if (found.length > 1)
      throw usageError(`${given}, which is a node of ${found.map(({ type }) => type).join(" and ")}; write type:label`);
    ids[found[0].type].push(found[0].id);
  }
  return (graph.isHeterogeneous ? ids : ids.node) as number[];
}

/** The cost of the path up to each of its nodes. */
function costsAlong(graph: Graph, { ids, relations }: Path, attribute: string | undefined): number[] {
  const byRelation = new Map<string | undefined, FloatArray>();
  if (attribute !== undefined)
    for (const relation of new Set(relations ?? [undefined]))
      byRelation.set(relation, graph.edgeAttribute(attribute, relation));
  const costs = [0];
  for (const [step, id] of ids.entries()) costs.push(costs[step] + (byRelation.get(relations?.[step])?.[id] ?? 1));
  return costs;
}

const command = addGraphInput(
  new Command("path")
    .description("write a shortest path as CSV, a node a row: node,edge,cost")
    .requiredOption("--from <labels>", "the nodes that it may start at, separated by commas")
    .requiredOption("--to <labels>", "the nodes that it may end at")
    .option("--lengths <attribute>", "the edges' lengths (default: 1 each)")
    .option("--max-hops <n>", "the most steps, if there are no lengths", parseNumber)
    .addOption(outputOption()),
);

// Here the flag goes to the search and not to the reader, so that it also works on a saved graph and between types.
for (const option of command.options)
  if (option.long === "--undirected") option.description = "follow edges against their direction too";

export const pathCommand = command
  .addHelpText("after", example("hopkit path edges.csv --from ann --to cy --undirected"))
  .action(async (files: string[], { undirected, ...flags }: PathFlags) => {
    const [graph] = await openGraph(files, flags);
    const { lengths, maxHops } = flags;
    const [from, to] = [chooseEnd(graph, flags.from, "--from"), chooseEnd(graph, flags.to, "--to")];
    const path = findPath<Shape>(graph, from, to, { lengths, undirected, maxHops });
    if (!path) {
      const within = maxHops === undefined ? "" : ` within --max-hops ${maxHops}`;
      const advice = undirected ? "" : " along the edges' direction (--undirected ignores it)";
      throw usageError(
        `no path leads from ${JSON.stringify(flags.from)} to ${JSON.stringify(flags.to)}${within}${advice}`,
      );
    }
    const { nodes, ids, types, relations } = path;
    const costs = costsAlong(graph, path, lengths);
    const isForTerminal = isTerminal(flags);
    const rowAt = (at: number): string => {
      const texts = nodeNames(graph, [nodes[at]], types?.[at] ?? "node");
      if (relations) texts.push(relations[at - 1] ?? "");
      return [...texts.map((text) => csvField(text, isForTerminal)), ids[at - 1] ?? "", costs[at]].join();
    };
    const header = relations ? "node,relation,edge,cost" : "node,edge,cost";
    await writeOutput(flags, linesUnder(header, nodes.length, rowAt));
  });
