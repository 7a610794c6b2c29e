// What a run does: each campaign is one round of calls, which fast-check repeats and shrinks.
import assert from "node:assert/strict";
import { attempt, attemptWithMutants } from "./attempt.js";
import type { Case } from "./case.js";
import { drawScale, fromBytes, fromCsc, fromEdges, fromRelations } from "./cases/constructors.js";
import { GRAPH_CASES, LIVE_CASES, PLAIN_CASES } from "./cases/index.js";
import { changeLive, liveSpecimen } from "./cases/live.js";
import { fuzzPagedFile, PAGED_CASES, PAGED_FILES } from "./cases/paged.js";
import type { Dice } from "./dice.js";
import { damageSaved } from "./inputs/damaged-graphs.js";
import { drawFromCsc, drawFromEdges, drawFromRelations } from "./inputs/graphs.js";
import { drawSpecimen, Specimen } from "./inputs/specimen.js";
import { readSaved } from "./oracle/read-saved.js";
import { count } from "./tally.js";

export interface Campaign {
  name: string;
  /** Its rounds, as a multiple of `--runs`. */
  share: number;
  round(dice: Dice): Promise<void>;
}

export const SAVED_FILES = "saved files";
export const FILE_COLUMNS = ["changed", "past the checksum", "loaded"];

const FILES_PER_GRAPH = 24;

const loadDamaged: Case<[Uint8Array], Uint8Array> = {
  name: fromBytes.name,
  mayBeRefused: () => true,
  verify(saved, args) {
    fromBytes.verify(saved, args);
    readSaved(saved);
  },
};

/** In any order, since each may find the lazy indexes that earlier ones built. */
async function callOn(
  dice: Dice,
  graph: Specimen,
  make: (fuzzCase: Case, args: unknown[]) => unknown,
  cases = GRAPH_CASES,
): Promise<void> {
  for (const fuzzCase of dice.shuffled(cases)) {
    const args = fuzzCase.generate(dice, graph);
    if (args) await make(fuzzCase, args);
  }
}

async function fuzzLargeGraph(dice: Dice): Promise<void> {
  const [builder, draw] = dice.pick([
    [fromEdges, drawFromEdges],
    [fromRelations, drawFromRelations],
    [fromCsc, drawFromCsc],
  ] as const);
  const outcome = await attempt(builder, draw(dice, "large"));
  await callOn(dice, new Specimen((outcome as { result: Uint8Array }).result), attempt);
}

/** Changes and calls in turn, so that each index is built, and then has changes to follow. */
async function fuzzLiveGraph(dice: Dice): Promise<void> {
  let graph = liveSpecimen(drawSpecimen(dice, drawScale(dice)));
  for (let left = dice.between(1, 4); left > 0; left--) {
    for (let changes = dice.below(6); changes > 0; changes--) graph = await changeLive(dice, graph);
    await callOn(dice, graph, attempt, LIVE_CASES);
  }
  await callOn(dice, new Specimen(graph.bytes), attempt);
}

async function drawForFile(dice: Dice): Promise<Specimen> {
  const graph = drawSpecimen(dice, dice.chance(0.05) ? "usual" : "tiny");
  return dice.chance(0.3) ? changeLive(dice, liveSpecimen(graph), "removeNodes") : graph;
}

async function fuzzSavedFiles(dice: Dice): Promise<void> {
  const original = (await drawForFile(dice)).bytes;
  for (let i = 0; i < FILES_PER_GRAPH; i++) {
    const own = dice.bulk();
    const bytes = damageSaved(own, original);
    if (Buffer.compare(bytes, original) === 0) continue;
    count(SAVED_FILES, "changed");
    const outcome = await attempt(loadDamaged, [bytes]);
    if (outcome && "error" in outcome) {
      const { code, message } = outcome.error;
      assert(["INVALID_FILE", "UNSUPPORTED", "TOO_LARGE"].includes(code), `a file gave ${code}: ${message}`);
      if (!/checksum|magic number|cut short/.test(message)) count(SAVED_FILES, "past the checksum");
    } else if (outcome) {
      count(SAVED_FILES, "past the checksum");
      count(SAVED_FILES, "loaded");
      await callOn(own, new Specimen(bytes), attempt);
    }
  }
}

export const CAMPAIGNS: Campaign[] = [
  ...PLAIN_CASES.map((fuzzCase) => ({
    name: fuzzCase.name,
    share: 2,
    round: (dice: Dice) => attemptWithMutants(dice, fuzzCase, fuzzCase.generate(dice)),
  })),
  {
    name: "graphs",
    share: 1,
    round: (dice) =>
      callOn(dice, drawSpecimen(dice, drawScale(dice)), (fuzzCase, args) => attemptWithMutants(dice, fuzzCase, args)),
  },
  { name: "live graphs", share: 0.4, round: fuzzLiveGraph },
  { name: "large graphs", share: 0.005, round: fuzzLargeGraph },
  { name: SAVED_FILES, share: 0.3, round: fuzzSavedFiles },
  {
    name: "paged graphs",
    share: 0.5,
    async round(dice) {
      const graph = dice.chance() ? await drawForFile(dice) : drawSpecimen(dice, drawScale(dice));
      await callOn(dice, graph, (fuzzCase, args) => attemptWithMutants(dice, fuzzCase, args), PAGED_CASES);
    },
  },
  { name: PAGED_FILES, share: 0.2, round: async (dice) => fuzzPagedFile(dice, await drawForFile(dice)) },
];
