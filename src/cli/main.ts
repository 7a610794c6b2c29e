#!/usr/bin/env node
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { HopkitError } from "../index.js";
import { systemFailure } from "../io/errors.js";
import { printable } from "../io/printable.js";
import { unfinishedFiles } from "../io/replacement.js";
import { benchCommand } from "./commands/bench.js";
import { coarsenCommand } from "./commands/coarsen.js";
import { communitiesCommand } from "./commands/communities.js";
import { componentsCommand } from "./commands/components.js";
import { embedCommand } from "./commands/embed.js";
import { fpsCommand } from "./commands/fps.js";
import { importCommand } from "./commands/import.js";
import { infoCommand } from "./commands/info.js";
import { joinCommand } from "./commands/join.js";
import { linksCommand } from "./commands/links.js";
import { pathCommand } from "./commands/path.js";
import { pinsageCommand } from "./commands/pinsage.js";
import { pygCommand } from "./commands/pyg.js";
import { rankCommand } from "./commands/rank.js";
import { recommendCommand } from "./commands/recommend.js";
import { hgtCommand, neighborsCommand } from "./commands/subgraphs.js";
import { voxelsCommand } from "./commands/voxels.js";
import { walksCommand } from "./commands/walks.js";
import { example } from "./help.js";
import { setRunningCommand, wordError } from "./wording.js";

const commands = [
  infoCommand,
  importCommand,
  joinCommand,
  hgtCommand,
  neighborsCommand,
  linksCommand,
  walksCommand,
  pinsageCommand,
  rankCommand,
  embedCommand,
  recommendCommand,
  communitiesCommand,
  componentsCommand,
  pathCommand,
  coarsenCommand,
  fpsCommand,
  voxelsCommand,
  benchCommand,
];
const program = new Command("hopkit")
  .description("Samplers for graphs and point clouds")
  .version(manifest.version)
  .hook("preAction", (_, command) => setRunningCommand(command))
  .addHelpText("after", example("hopkit info edges.csv", "hopkit walks edges.csv --length 80"));
for (const command of commands) program.addCommand(command);
program.addCommand(pygCommand, { hidden: true });
for (const command of [program, ...commands]) {
  // Commander echoes what was typed, and puts its suggestion on a line of its own.
  command.configureOutput({
    outputError: (text, write) => write(`${printable(text.trimEnd().replace("\n(Did you", " (Did you"))}\n`),
  });
}

function fail(error: HopkitError): never {
  return program.error(`error: ${wordError(error)}`);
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
