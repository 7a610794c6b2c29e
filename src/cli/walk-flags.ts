// The flags that stand for `randomWalk`'s options.
import type { Command } from "commander";
import type { WalkOptions } from "../index.js";
import { parseNames, parseNumber, parseNumbers } from "./flags.js";

export interface WalkFlags extends Pick<WalkOptions, "length" | "weights" | "restartProb" | "p" | "q"> {
  metapath?: string[];
  stopProb?: number[];
}

export function addWalkFlags(command: Command, defaultLength?: number): Command {
  return command
    .option("--length <steps>", "steps per walk; a metapath is cycled to this length", parseNumber, defaultLength)
    .option("--metapath <relations>", "the relation of each step, separated by commas", parseNames)
    .option("--weights <attribute>", "pick edges in proportion to this attribute")
    .option("--stop-prob <chances>", "the chance of ending before a step: one, or one per step", parseNumbers)
    .option("--restart-prob <chance>", "the chance that a step jumps back to the root", parseNumber)
    .option("-p, --p <number>", "node2vec's return parameter", parseNumber)
    .option("-q, --q <number>", "node2vec's in-out parameter", parseNumber);
}

export function walkOptions({ length, metapath, weights, stopProb, restartProb, p, q }: WalkFlags): WalkOptions {
  return { length, metapath, weights, stopProb: stopProb?.length === 1 ? stopProb[0] : stopProb, restartProb, p, q };
}
