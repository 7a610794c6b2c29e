#!/usr/bin/env node
import { Command } from "commander";
import { HopkitError } from "../index.js";
import { benchCommand } from "./bench.js";

const program = new Command("hopkit").description("Samplers for graphs and point clouds").addCommand(benchCommand);

// A reader that has had enough, as in `| head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(0);
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof HopkitError)) throw error;
  program.error(`error: ${error.message}`);
}
