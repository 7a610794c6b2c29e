import { RadixOrder } from "../core/radix-order";
import { List, Table, table } from "../engine/list";
import { record, uninitialized } from "../engine/slice";
import { Graph } from "../graph/graph";
import { Explored, NUM_SINKS } from "./explored";

@unmanaged
export class Scores {
  // By type.
  nodes: Table<List<i32>>;
  scores: Table<List<f64>>;
  residual: f64;
}

/** The mass that still waits to be spread. */
export function sumUnspread(explored: Explored): f64 {
  let sum: f64 = 0;
  for (let row = NUM_SINKS; row < explored.nodes.length; row++) sum += max(explored.unspread.data[row], 0);
  return sum;
}

/** The mass that has become score. */
export function sumKept(explored: Explored, restartChance: f64): f64 {
  let passed: f64 = 0;
  for (let row = NUM_SINKS; row < explored.nodes.length; row++)
    if (explored.spreaders.data[row].exists) passed += explored.spreaders.data[row].passed;
  return restartChance * passed;
}

/** The best `count` of each type, scaled so that all scores and the residual sum to 1. */
export function rankScores(graph: Graph, explored: Explored, restartChance: f64, count: i32): Scores {
  const numRows = explored.nodes.length;
  const nodes = uninitialized<i32>(numRows);
  const scores = uninitialized<f64>(numRows);
  let numScored = 0;
  for (let row = NUM_SINKS; row < numRows; row++) {
    const spreader = explored.spreaders.data[row];
    if (!spreader.exists) continue;
    nodes[numScored] = explored.nodes.data[row];
    scores[numScored++] = restartChance * spreader.passed;
  }
  const unspread = sumUnspread(explored);
  const total = sumKept(explored, restartChance) + unspread;
  for (let i = 0; i < numScored; i++) scores[i] /= total;

  // Positive floats are ordered like their bits.
  const order = RadixOrder.create(numScored);
  const keys = uninitialized<i32>(numScored);
  order.sortBy(nodes);
  for (let shift: i64 = 0; shift < 64; shift += 32) {
    for (let i = 0; i < numScored; i++) keys[i] = ~(<i32>(reinterpret<i64>(scores[i]) >> shift));
    order.sortBy(keys);
  }

  const out = record<Scores>();
  out.nodes = table<List<i32>>(graph.numTypes);
  out.scores = table<List<f64>>(graph.numTypes);
  out.residual = unspread / total;
  for (let rank = 0; rank < numScored; rank++) {
    const item = order.items[rank];
    const type = graph.typeOf(nodes[item]);
    if (!(scores[item] > 0) || out.nodes[type].length >= count) continue;
    out.nodes[type].push(nodes[item] - graph.types[type].start);
    out.scores[type].push(scores[item]);
  }
  return out;
}
