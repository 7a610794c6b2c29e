#!/usr/bin/env node
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { HopkitError } from "../index.js";
import { systemFailure } from "../io/errors.js";
import { printable } from "../io/printable.js";
import { benchCommand } from "./commands/bench.js";
import { coarsenCommand } from "./commands/coarsen.js";
import { fpsCommand } from "./commands/fps.js";
import { importCommand } from "./commands/import.js";
import { infoCommand } from "./commands/info.js";
import { pinsageCommand } from "./commands/pinsage.js";
import { hgtCommand, neighborsCommand } from "./commands/subgraphs.js";
import { walksCommand } from "./commands/walks.js";
import { example } from "./help.js";

const commands = [
  infoCommand,
  importCommand,
  hgtCommand,
  neighborsCommand,
  walksCommand,
  pinsageCommand,
  coarsenCommand,
  fpsCommand,
  benchCommand,
];
const program = new Command("hopkit")
  .description("Samplers for graphs and point clouds")
  .version(manifest.version)
  .addHelpText("after", example("hopkit info edges.csv", "hopkit walks edges.csv --length 80"));
for (const command of commands) program.addCommand(command);

/** The API's messages name its options, which here are flags. Quoted text is the user's, and is left alone. */
function inTermsOfFlags({ code, message }: HopkitError): string {
  if (code !== "INVALID_ARGUMENT" || message.includes("--")) return message;
  const flags = new Map(
    commands.flatMap(({ options }) => options.map((option) => [option.attributeName(), option.long])),
  );
  flags.set("undirected: true", "--undirected");
  return message.replace(
    /"(?:[^"\\]|\\.)*"|undirected: true|\b[a-z]+[A-Z]\w+|^[a-z]+(?= is |\[)/g,
    (word) => flags.get(word) ?? word,
  );
}

function fail(error: HopkitError): never {
  return program.error(`error: ${printable(inTermsOfFlags(error))}`);
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has had enough, as in `| head`, is no failure.
  if (error.code === "EPIPE") process.exit(0);
  fail(systemFailure("standard output", "written", error));
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof HopkitError)) throw error;
  fail(error);
}
