import { Ranking } from "../core/ranking";
import { List, Table, table } from "../engine/list";
import { record, uninitialized, zeros } from "../engine/slice";
import { Graph } from "../graph/graph";
import { Explored, NUM_SINKS } from "./explored";

@unmanaged
export class Scores {
  // By type.
  nodes: Table<List<i32>>;
  scores: Table<List<f64>>;
  residual: f64;
}

/** The last type that starts at or before `node`. */
function typeOf(graph: Graph, node: i32): i32 {
  let type = 0;
  for (let size = graph.numTypes; size > 1; size -= size >> 1)
    if (graph.types[type + (size >> 1)].start <= node) type += size >> 1;
  return type;
}

/** The best `count` of each type, scaled so that all scores and the residual sum to 1. */
export function rankScores(graph: Graph, explored: Explored, restartChance: f64, count: i32): Scores {
  const nodes = explored.nodes.data;
  const spreaders = explored.spreaders.data;
  const numRows = explored.nodes.length;
  const sizes = zeros<i32>(graph.numTypes);
  let passed: f64 = 0;
  let unspread: f64 = 0;
  for (let row = NUM_SINKS; row < numRows; row++) {
    unspread += max(explored.unspread.data[row], 0);
    if (!spreaders[row].exists) continue;
    passed += spreaders[row].passed;
    sizes.from(typeOf(graph, nodes[row]))[0] += 1;
  }
  const total = restartChance * passed + unspread;

  const rankings = uninitialized<Ranking>(graph.numTypes);
  for (let type = 0; type < graph.numTypes; type++) {
    rankings[type] = Ranking.create();
    rankings[type].reset(min(sizes[type], count));
  }
  for (let row = NUM_SINKS; row < numRows; row++) {
    const score = spreaders[row].exists ? (restartChance * spreaders[row].passed) / total : 0;
    if (score > 0) rankings[typeOf(graph, nodes[row])].offer(-score, nodes[row]);
  }

  const out = record<Scores>();
  out.nodes = table<List<i32>>(graph.numTypes);
  out.scores = table<List<f64>>(graph.numTypes);
  out.residual = unspread / total;
  for (let type = 0; type < graph.numTypes; type++) {
    const best = rankings[type];
    best.sort();
    const ids = out.nodes[type].extendTo(best.length);
    const scores = out.scores[type].extendTo(best.length);
    for (let rank = 0; rank < best.length; rank++) {
      ids[rank] = <i32>best.tieAt(rank) - graph.types[type].start;
      scores[rank] = -best.keyAt(rank);
    }
  }
  return out;
}
