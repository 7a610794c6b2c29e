import { Argument, Command, InvalidArgumentError } from "commander";
import { Inputs } from "../../bench/inputs.js";
import { cases, type Measurement, measure } from "../../bench/run.js";
import { TABLE_HEAD, tableRow } from "../../bench/table.js";

function parseScale(text: string): number {
  const scale = Number(text);
  if (scale > 0 && Number.isFinite(scale)) return scale;
  throw new InvalidArgumentError("It must be a positive number.");
}

export const benchCommand = new Command("bench")
  .description("time the samplers on seeded synthetic inputs")
  .addArgument(new Argument("[case...]", "the cases to run, all by default").choices(Object.keys(cases)))
  .option("--scale <factor>", "multiplies the size of the inputs", parseScale, 1)
  .option("--json", "print JSON in place of a table")
  .addHelpText("after", "\nExample:\n  hopkit bench hgt relabel --scale 4")
  .action(async (names: string[], { scale, json }: { scale: number; json?: boolean }) => {
    const inputs = new Inputs(scale);
    const results: Measurement[] = [];
    if (!json) console.log(TABLE_HEAD);
    for (const name of names.length > 0 ? names : Object.keys(cases)) {
      const result = await measure(name, inputs);
      results.push(result);
      if (!json) console.log(tableRow(result));
    }
    if (json) console.log(JSON.stringify({ node: process.version, scale, results }, null, 2));
  });
