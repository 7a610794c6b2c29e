import { Command, InvalidArgumentError } from "commander";
import type { Case } from "../../bench/case.js";
import { cases } from "../../bench/cases/index.js";
import { ownGraphCases } from "../../bench/cases/own-graph.js";
import { Inputs } from "../../bench/inputs.js";
import { type Measurement, measure } from "../../bench/run.js";
import { TABLE_HEAD, tableRow } from "../../bench/table.js";
import { usageError } from "../flags.js";
import { addGraphFlags, type GraphFlags, openGraph } from "../graph-input.js";
import { example } from "../help.js";
import { writeOutput } from "../output.js";

interface BenchFlags extends GraphFlags {
  scale: number;
  json?: boolean;
  graph?: string[];
}

function parseScale(text: string): number {
  const scale = Number(text);
  if (scale > 0 && Number.isFinite(scale)) return scale;
  throw new InvalidArgumentError("It must be a positive number.");
}

async function availableCases(flags: BenchFlags): Promise<Readonly<Record<string, Case>>> {
  if (!flags.graph) return cases;
  const [graph] = await openGraph(flags.graph, flags);
  if (graph.numEdges() === 0) throw usageError("the graph has no edges, so there is nothing to time");
  return ownGraphCases(graph);
}

const print = (text: string): Promise<void> => writeOutput({}, [Buffer.from(`${text}\n`)]);

const command = new Command("bench")
  .description("time the samplers, on seeded synthetic inputs or on your own graph")
  .argument("[case...]", `the cases to run, all by default: ${Object.keys(cases).join(", ")}`)
  .option("--scale <factor>", "multiplies the size of the synthetic inputs", parseScale, 1)
  .option("--graph <file>", "use this graph; repeat it for relations", (file, before: string[] = []) => [
    ...before,
    file,
  ])
  .option("--json", "print JSON in place of a table");

export const benchCommand = addGraphFlags(command)
  .addHelpText("after", example("hopkit bench hgt relabel --scale 4", "hopkit bench --graph edges.csv"))
  .action(async (names: string[], flags: BenchFlags) => {
    const { scale, json } = flags;
    const available = await availableCases(flags);
    const unknown = names.find((name) => !Object.hasOwn(available, name));
    if (unknown !== undefined)
      throw usageError(
        `there is no case ${JSON.stringify(unknown)}; the cases are ${Object.keys(available).join(", ")}`,
      );
    const inputs = new Inputs(scale);
    const results: Measurement[] = [];
    if (!json) await print(TABLE_HEAD);
    for (const name of names.length > 0 ? names : Object.keys(available)) {
      const result = await measure(name, available[name], inputs);
      results.push(result);
      if (!json) await print(tableRow(result));
    }
    if (json) await print(JSON.stringify({ node: process.version, scale, results }, null, 2));
  });
