import { Command, Option } from "commander";
import { parseBytes, parseShard } from "../flags.js";
import { example } from "../help.js";
import { type OutputFlags, writeNamedOutput } from "../output.js";

interface JoinFlags extends OutputFlags {
  shard?: { index: number; count: number };
  stretches?: string[];
  memory?: number;
  tempFolder?: string;
}

export const joinCommand = new Command("join")
  .description("join paged graphs that number their nodes alike, so that many machines can share an import")
  .argument("<pieces...>", "paged graphs, by path or URL, in the order of their edges")
  .option("-o, --output <file>", "the paged graph, or the stretch")
  .option("--shard <i/n>", "merge only the i-th of n stretches of the nodes, counting from 0", parseShard)
  .addOption(new Option("--stretches <files...>", "what --shard made of these pieces, in order").conflicts("shard"))
  .option("--memory <size>", "the most that edges take in memory (default: 256M)", parseBytes)
  .option("--temp-folder <folder>", "where the other edges wait (default: the output's folder)")
  .addHelpText("after", example("hopkit join january.hopkit february.hopkit -o both.hopkit"))
  .action(async (pieces: string[], flags: JoinFlags) => {
    const { joinPieces } = await import("../../paged/import/join.js");
    await writeNamedOutput(flags, (path) => joinPieces(pieces, path, flags));
  });
