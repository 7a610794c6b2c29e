// Node embeddings as in Perozzi et al., "DeepWalk" (2014): each node of a walk is predicted from those near it. One
// draw of negatives serves a whole window, as in Ji et al., "Parallelizing Word2Vec in Shared and Distributed Memory"
// (2016). Unlike there, each pair is a step of its own, so a hub that fills a window does not multiply the rate.
// Threads take turns at pairs of parts of the two matrices, with negatives from the part in hand, so that no two touch one
// row: Zhu et al., "GraphVite: A High-Performance CPU-GPU Hybrid System for Node Embedding" (2019), section 3.2.

import { Random } from "../core/random";
import { Ids, record, uninitialized, zeros } from "../engine/slice";
import { NONE } from "../graph/graph";
import { permuteRange } from "../shuffle/permutation";
import { descend, GROUP_SIZE, OutputGroup, Row } from "./gradient";
import { Model } from "./model";

/** The learning rate falls in a straight line, but not below this share of itself. */
const LEAST_RATE_SHARE: f64 = 1e-4;

@unmanaged
class TrainingPlan {
  /** A chunk of walks, in rows of `width` that are padded with NONE. */
  traces: Ids;
  width: i32;
  /** By column: the model's number for the first node of that column's type. */
  typeStarts: Ids;
  window: i32;
  numNegatives: i32;
  learningRate: f64;
  numWalks: f64;
}

@unmanaged
class Trainer {
  plan: TrainingPlan;
  model: Model;
  random: Random;
  group: OutputGroup;
  /** An output row that stays zero. */
  filler: Row;
  // The rows that it may change.
  firstInput: i32;
  numInputs: i32;
  firstOutput: i32;
  numOutputs: i32;

  /** NONE if no node of the part was counted. */
  @inline drawNegative(): i32 {
    const bits = this.random.bits();
    return this.model.noise.resolve(
      this.firstOutput + this.random.scale(<u32>(bits >> 32), this.numOutputs),
      <u32>bits,
    );
  }

  @inline hasInput(node: i32): bool {
    return <u32>(node - this.firstInput) < <u32>this.numInputs;
  }

  trainWindow(walk: Ids, center: i32, rate: f32): void {
    const plan = this.plan;
    const model = this.model;
    const group = this.group;
    // A reach drawn at random makes near nodes count for more.
    const reach = 1 + this.random.below(plan.window);
    let first = max(center - reach, 0);
    const last = center + min(reach, plan.width - 1 - center);
    while (first <= last && (first === center || !this.hasInput(walk[first]))) first++;
    if (first > last) return;
    const seen = walk[center];
    for (let taken = 0; taken <= plan.numNegatives; ) {
      for (let i = 0; i < GROUP_SIZE; i++, taken++) {
        const node = taken === 0 || taken > plan.numNegatives ? seen : this.drawNegative();
        const isFiller = taken > 0 && (node === seen || node === NONE);
        group.rows[i] = isFiller ? this.filler : model.output(node);
        group.labels[i] = f32(taken === 0);
        group.rates[i] = isFiller ? 0 : rate;
      }
      for (let at = first; at <= last; at++)
        if (at !== center && this.hasInput(walk[at])) descend(model.input(walk[at]), group, model.stride);
    }
  }
}

export function createTrainer(model: Model, plan: TrainingPlan, seed: f64, stream: i32): Trainer {
  // Keeps what two threads write out of one cache line.
  uninitialized<u8>(128);
  const trainer = record<Trainer>();
  trainer.plan = plan;
  trainer.model = model;
  trainer.random = record<Random>();
  trainer.random.restart(seed, stream);
  trainer.group = record<OutputGroup>();
  trainer.group.rows = uninitialized<Row>(GROUP_SIZE);
  trainer.group.labels = zeros<f32>(8);
  trainer.group.rates = zeros<f32>(8);
  trainer.filler = zeros<f32>(model.stride);
  return trainer;
}

/** The order in which one round of walks takes its roots. */
export function shuffleRoots(roots: Ids, count: i32, seed: f64): void {
  permuteRange(Random.seeded(seed), roots, 0, count);
}

/** Gives the chunk's nodes the model's numbers, blanks the walks of one node, and returns how many nodes are left. */
export function admitWalks(trainer: Trainer, numWalks: i32, areCounted: bool): i32 {
  const plan = trainer.plan;
  const width = plan.width;
  let numVisits = 0;
  for (let i = 0; i < numWalks; i++) {
    const walk = plan.traces.from(i * width);
    if (width === 1 || walk[1] === NONE) walk[0] = NONE;
    for (let at = 0; at < width && walk[at] !== NONE; at++, numVisits++) {
      const node = trainer.model.rowOf(walk[at] + plan.typeStarts[at]);
      walk[at] = node;
      trainer.model.admit(node, trainer.random);
      if (areCounted) trainer.model.counts[node] += 1;
    }
  }
  return numVisits;
}

/** Negatives are drawn in proportion to their counts to the power 3/4. `work` has room for a word a node. */
export function fixNoise(model: Model, work: Ids): void {
  const counts = model.counts;
  for (let node = 0; node < model.numNodes; node++) {
    const count = counts[node];
    counts[node] = sqrt(count * sqrt(count));
  }
  for (let part = 0; part < model.numParts; part++) {
    const start = model.startOf(part);
    model.noise.fill(start, counts.from(start), model.startOf(part + 1) - start, work);
  }
}

/** Trains on the windows around places `first` up to `last` of the chunk, within two parts. Returns false if it has diverged. */
export function train(
  trainer: Trainer,
  inputPart: i32,
  outputPart: i32,
  first: i32,
  last: i32,
  numWalksBefore: f64,
): bool {
  const plan = trainer.plan;
  const width = plan.width;
  trainer.firstInput = trainer.model.startOf(inputPart);
  trainer.numInputs = trainer.model.startOf(inputPart + 1) - trainer.firstInput;
  trainer.firstOutput = trainer.model.startOf(outputPart);
  trainer.numOutputs = trainer.model.startOf(outputPart + 1) - trainer.firstOutput;
  let latest = NONE;
  for (let at = first; at < last; at++) {
    if (trainer.hasInput(plan.traces[at])) latest = plan.traces[at];
    if (<u32>(plan.traces[at] - trainer.firstOutput) >= <u32>trainer.numOutputs) continue;
    const share = 1 - (numWalksBefore + <f64>at / width) / plan.numWalks;
    const center = at % width;
    trainer.trainWindow(plan.traces.from(at - center), center, <f32>(plan.learningRate * max(share, LEAST_RATE_SHARE)));
  }
  return latest === NONE || !isNaN(trainer.model.lengthOf(latest));
}
