import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { Graph, NONE, Values } from "./graph";

// Weights beyond these are scaled by a power of two, so that no sum or quotient of them overflows.
const HUGE: f64 = 1e280;
const TINY: f64 = 1e-280;
const TWO_TO_100: f64 = 1267650600228229401496703205376.0;

/** An edge attribute that has been checked for use as weights. */
@unmanaged
export class Weights {
  /** By relation: the position of a weight that is negative or not finite, or NONE. */
  faults: Ids;
  values: Values;
  scale: f64;

  /** A relation without weights is given address 0. */
  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  /** Proportional to the attribute, and positive exactly when that is. */
  @inline at(position: i32): f64 {
    const value = this.values.at(position);
    return this.scale !== 1 && value > 0 ? max(value * this.scale, f64.MIN_VALUE) : value;
  }

  /** The same for consecutive positions. It may write one more. */
  copyTo(out: Slice<f64>, first: i32, count: i32): void {
    if (this.values.isFloat64) {
      for (let i = 0; i < count; i++) out[i] = this.at(first + i);
      return;
    }
    // No float32 is extreme enough to be scaled.
    const values = changetype<Slice<f32>>(this.values.address).from(first);
    for (let i = 0; i < count; i += 2)
      v128.store(out.address(i), f64x2.promote_low_f32x4(v128.load64_zero(values.address(i))));
  }
}

export function checkWeights(graph: Graph, values: Values): Weights {
  const weights = record<Weights>();
  const faults = uninitialized<i32>(graph.numRelations);
  for (let relation = 0; relation < graph.numRelations; relation++) faults[relation] = NONE;
  let largest: f64 = 0;
  let hasTiny = false;
  for (let at = graph.numEdges - 1; at >= 0; at--) {
    const value = values.at(at);
    if (!(value >= 0 && value < Infinity)) faults[graph.relationAt(at)] = at;
    else if (value > largest) largest = value;
    if (value < TINY && value > 0) hasTiny = true;
  }
  weights.scale = 1;
  if (largest > HUGE) weights.scale = 1 / TWO_TO_100;
  else if (hasTiny && largest * TWO_TO_100 <= HUGE) weights.scale = TWO_TO_100;
  weights.faults = faults;
  weights.values = values;
  return weights;
}
