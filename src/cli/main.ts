#!/usr/bin/env node
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { blames } from "../errors.js";
import { HopkitError } from "../index.js";
import { systemFailure } from "../io/errors.js";
import { printable } from "../io/printable.js";
import { unfinishedFiles } from "../io/replacement.js";
import { benchCommand } from "./commands/bench.js";
import { coarsenCommand } from "./commands/coarsen.js";
import { embedCommand } from "./commands/embed.js";
import { fpsCommand } from "./commands/fps.js";
import { importCommand } from "./commands/import.js";
import { infoCommand } from "./commands/info.js";
import { linksCommand } from "./commands/links.js";
import { pinsageCommand } from "./commands/pinsage.js";
import { rankCommand } from "./commands/rank.js";
import { hgtCommand, neighborsCommand } from "./commands/subgraphs.js";
import { voxelsCommand } from "./commands/voxels.js";
import { walksCommand } from "./commands/walks.js";
import { example } from "./help.js";

const commands = [
  infoCommand,
  importCommand,
  hgtCommand,
  neighborsCommand,
  linksCommand,
  walksCommand,
  pinsageCommand,
  rankCommand,
  embedCommand,
  coarsenCommand,
  fpsCommand,
  voxelsCommand,
  benchCommand,
];
const program = new Command("hopkit")
  .description("Samplers for graphs and point clouds")
  .version(manifest.version)
  .addHelpText("after", example("hopkit info edges.csv", "hopkit walks edges.csv --length 80"));
for (const command of commands) program.addCommand(command);
for (const command of [program, ...commands]) {
  // Commander echoes what was typed, and puts its suggestion on a line of its own.
  command.configureOutput({
    outputError: (text, write) => write(`${printable(text.trimEnd().replace("\n(Did you", " (Did you"))}\n`),
  });
}

const FLAGS_OF_PARTS = new Map([
  ["time.until", "until"],
  ["time.ignore", "ignoreDates"],
  ["time.window", "window"],
  ["negatives.weights", "negativesWeights"],
]);

/** Names the flags of the running command that stand for the options an error blames. */
function inTermsOfFlags(error: HopkitError): string {
  const { argument = "", settledBy } = blames.get(error) ?? {};
  const { options = [] } = commands.find((command) => command.name() === program.args[0]) ?? {};
  const flagFor = (name?: string) => options.find((option) => option.attributeName() === name)?.long;
  const [name] = argument.split(/[.[]/);
  // A part of an option, as in `time.attribute`, has no spelling as a flag.
  const isPart = argument[name.length] === ".";
  const opening = isPart ? name : (flagFor(name) ?? name);
  const hint = flagFor(FLAGS_OF_PARTS.get(settledBy ?? argument) ?? settledBy ?? (isPart ? name : undefined));
  return `${opening}${error.message.slice(name.length)}${hint ? ` (${hint})` : ""}`;
}

function fail(error: HopkitError): never {
  return program.error(`error: ${inTermsOfFlags(error)}`);
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // The writer hears of it too, and has files to finish or to remove.
  if (unfinishedFiles.size > 0) return;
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
