import { gather } from "../core/staging";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE, Values } from "./graph";
import { Runs } from "./runs";

// Weights beyond these are scaled by a power of two, so that no sum or quotient of them overflows.
const HUGE: f64 = 1e280;
const TINY: f64 = 1e-280;
const TWO_TO_100: f64 = 1267650600228229401496703205376.0;

/** An edge attribute that has been checked for use as weights. */
@unmanaged
export class Weights {
  /** By relation: the id of an edge whose weight is negative or not finite, or NONE, and that weight. */
  badIds: Ids;
  badValues: Slice<f64>;
  values: Values;
  scale: f64;
  /** Lengths may be infinite. */
  areLengths: bool;
  private largest: f64;
  private hasTiny: bool;

  /** A relation without weights is given address 0. */
  @inline get exists(): bool {
    return changetype<usize>(this) !== 0;
  }

  /** Proportional to the attribute, and positive exactly when that is. */
  @inline at(position: i32): f64 {
    return this.scaled(this.values.at(position));
  }

  check(graph: Graph, relation: i32, begin: i32, end: i32): void {
    let largest = this.largest;
    for (let at = begin; at < end; at++) {
      const value = this.values.at(at);
      if (value >= 0 && value < Infinity) {
        if (value > largest) largest = value;
        if (value < TINY && value > 0) this.hasTiny = true;
      } else if (this.badIds[relation] === NONE && !(this.areLengths && value === Infinity)) {
        this.badIds[relation] = graph.edgeIds[at];
        this.badValues[relation] = value;
      }
    }
    this.largest = largest;
  }

  chooseScale(): void {
    if (this.largest > HUGE) this.scale = 1 / TWO_TO_100;
    else this.scale = this.hasTiny && this.largest * TWO_TO_100 <= HUGE ? TWO_TO_100 : 1;
  }

  /** `at` for consecutive positions. It may write one more. */
  copyTo(out: Slice<f64>, first: i32, count: i32): void {
    this.values.copyTo(out, first, count);
    this.rescale(out, count);
  }

  /** `at` for any positions. */
  gather(out: Slice<f64>, positions: Ids, count: i32): void {
    const doubles = changetype<Slice<f64>>(this.values.address);
    const singles = changetype<Slice<f32>>(this.values.address);
    if (this.values.isFloat64) for (let i = 0; i < count; i++) out[i] = doubles[positions[i]];
    else {
      // Integers first, since a tighter loop keeps more reads in flight.
      const bits = changetype<Ids>(out).from(count);
      gather(changetype<Ids>(singles), positions, count, bits);
      for (let i = 0; i < count; i++) out[i] = reinterpret<f32>(bits[i]);
    }
    this.rescale(out, count);
  }

  private rescale(weights: Slice<f64>, count: i32): void {
    if (this.scale !== 1) for (let i = 0; i < count; i++) weights[i] = this.scaled(weights[i]);
  }

  @inline private scaled(value: f64): f64 {
    return this.scale !== 1 && value > 0 ? max(value * this.scale, f64.MIN_VALUE) : value;
  }
}

export function checkWeights(graph: Graph, values: Values, areLengths: bool): Weights {
  const weights = record<Weights>();
  weights.values = values;
  weights.areLengths = areLengths;
  weights.badIds = uninitialized<i32>(graph.numRelations);
  weights.badValues = uninitialized<f64>(graph.numRelations);
  for (let relation = 0; relation < graph.numRelations; relation++) weights.badIds[relation] = NONE;
  const runs = Runs.create();
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    checkWeightsStretch(graph, weights, runs, first, min(first + STRETCH, graph.numNodes));
  weights.chooseScale();
  return weights;
}

function checkWeightsStretch(graph: Graph, weights: Weights, runs: Runs, first: i32, last: i32): void {
  for (let node = first; node < last; node++) {
    runs.listColumn(graph, node);
    for (let i = 0; i < runs.length; i++) weights.check(graph, runs[i].row, runs[i].begin, runs[i].end);
  }
}
