import { Ids, record, uninitialized } from "../core/slice";
import { Graph, NONE, Values } from "./graph";

/** Weights above this are scaled down, so that no sum of them overflows. */
const HUGE: f64 = 1e280;
const SCALE_IF_HUGE: f64 = 1.0 / 1267650600228229401496703205376.0; // 2^-100

/** An edge attribute that has been checked for use as weights. */
@unmanaged
export class Weights {
  /** By relation: the position of a weight that is negative or not finite, or NONE. The host reads this word. */
  faults: Ids;
  values: Values;
  isHuge: bool;

  /** A relation without weights is given address 0. */
  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  /** Proportional to the attribute, and positive exactly when that is. */
  @inline at(position: i32): f64 {
    const value = this.values.at(position);
    return this.isHuge && value > 0 ? max(value * SCALE_IF_HUGE, f64.MIN_VALUE) : value;
  }
}

export function checkWeights(graph: Graph, values: Values): Weights {
  const weights = record<Weights>();
  const faults = uninitialized<i32>(graph.numRelations);
  const relationOf = graph.relationOf;
  for (let relation = 0; relation < graph.numRelations; relation++) faults[relation] = NONE;
  for (let at = graph.numEdges - 1; at >= 0; at--) {
    const value = values.at(at);
    if (value >= 0 && value <= HUGE) continue;
    if (value > HUGE && value < Infinity) weights.isHuge = true;
    else faults[relationOf.exists ? <i32>relationOf[at] : 0] = at;
  }
  weights.faults = faults;
  weights.values = values;
  return weights;
}
