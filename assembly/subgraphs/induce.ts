// Finds every edge among a sample's nodes.

import { countsToStarts, gather } from "../core/staging";
import { absent, Slice, uninitialized, zeros } from "../engine/slice";
import { NONE } from "../graph/graph";
import { Runs, RunsByRelation } from "../graph/runs";
import { Sample } from "./sample";

/** Runs whose first cache lines fit the L1 cache together. */
const BLOCK: i32 = 64;

export function inducedSubgraph(sample: Sample): void {
  sample.endHop();
  induceEdges(sample, absent<u8>());
}

/**
 * Adds the edges and finishes the sample. The node table must be clear. `isScanned` may say, by relation, which of two
 * mirrors has had its runs read.
 */
export function induceEdges(sample: Sample, isScanned: Slice<u8>): void {
  const graph = sample.graph;
  const marks = graph.marks;
  const runs = RunsByRelation.create(graph);
  let repeats = 0;
  sample.enterRows();
  for (let type = 0; type < graph.numTypes; type++) {
    const nodes = sample.nodes[type];
    runs.collect(graph, sample.runIndex[type], nodes.data, 0, nodes.length);
    for (let row = 0; row < nodes.length; row++) {
      repeats |= marks.at(nodes.data[row]);
      marks.add(nodes.data[row]);
    }
  }

  for (let relation = 0; relation < graph.numRelations; relation++) {
    const mirror = graph.relations[relation].mirror;
    // A generated reverse may have times of its own.
    if (mirror === NONE || mirror === relation || sample.eligibility.limits.exists) {
      scan(sample, relation, runs[relation]);
    } else if (relation < mirror) {
      // Hubs make one side of a relation far dearer to scan than the other, and either side finds the same edges.
      const isCheaper = isScanned.exists
        ? isScanned[relation] !== 0
        : runs[relation].countEdges(i32.MAX_VALUE) <= runs[mirror].countEdges(i32.MAX_VALUE);
      const scanned = isCheaper ? relation : mirror;
      scan(sample, scanned, runs[scanned]);
      turnRound(sample, scanned, isCheaper ? mirror : relation);
    }
  }
  if (repeats) for (let relation = 0; relation < graph.numRelations; relation++) copyToRepeats(sample, relation);

  for (let type = 0; type < graph.numTypes; type++) {
    const nodes = sample.nodes[type];
    for (let row = 0; row < nodes.length; row++) marks.clearAround(nodes.data[row]);
  }
  sample.finish();
}

/** Finds the edges that end in the last row of each node. */
function scan(sample: Sample, relation: i32, runs: Runs): void {
  const graph = sample.graph;
  const sources = graph.sources;
  const marks = graph.marks;
  const eligibility = sample.eligibility;
  const positions = eligibility.positions;
  const nodeTable = graph.nodeTable;
  const targets = sample.nodes[graph.relations[relation].targetType].data;
  if (sample.nodes[graph.relations[relation].sourceType].length === 0) return;

  const found = sample.ids[relation];
  const dst = sample.dst[relation];
  for (let i = 0, numRuns = runs.length; i < numRuns; i++) {
    if (i % BLOCK === 0) runs.prefetch(sources, i, min(i + BLOCK, numRuns));
    const run = runs[i];
    if (nodeTable[targets[run.row]] !== run.row + 1) continue;
    const slots = found.reserve(run.end - run.begin);
    let count = found.length;
    if (positions.exists) {
      for (let slot = run.begin, end = eligibility.endOf(relation, run); slot < end; slot++)
        if (marks.at(sources[positions[slot]])) slots[count++] = slot;
    } else {
      for (let at = run.begin, end = run.end; at < end; at++) {
        const isSampled = marks.at(sources[at]);
        slots[count] = at;
        count += isSampled;
      }
    }
    if (eligibility.hasHoles)
      count = found.length + eligibility.dropHoles(slots.from(found.length), count - found.length);
    const rows = dst.reserve(count - found.length);
    for (let edge = found.length; edge < count; edge++) rows[edge] = run.row;
    found.length = count;
    dst.length = count;
  }

  const count = found.length;
  const src = sample.src[relation].reserve(count);
  if (positions.exists) gather(positions, found.data, count, found.data);
  gather(sources, found.data, count, src);
  for (let edge = 0; edge < count; edge++) src[edge] = nodeTable[src[edge]] - 1;
  gather(graph.edgeIds, found.data, count, found.data);
  sample.setEdgeCount(relation, count);
}

function turnRound(sample: Sample, relation: i32, mirror: i32): void {
  const count = sample.ids[relation].length;
  sample.reserveEdges(mirror, count);
  sample.src[mirror].data.copyFrom(sample.dst[relation].data, count);
  sample.dst[mirror].data.copyFrom(sample.src[relation].data, count);
  sample.ids[mirror].data.copyFrom(sample.ids[relation].data, count);
  sample.setEdgeCount(mirror, count);
}

/** Gives the earlier rows of a repeated root the in-edges of its last row. */
function copyToRepeats(sample: Sample, relation: i32): void {
  let count = sample.ids[relation].length;
  if (count === 0) return;
  const nodeTable = sample.graph.nodeTable;
  const targets = sample.nodes[sample.graph.relations[relation].targetType];

  // Row r's edges are byRow[bounds[r]] to byRow[bounds[r + 1] - 1].
  const bounds = zeros<i32>(targets.length + 1);
  const cursors = bounds.from(1);
  const byRow = uninitialized<i32>(count);
  const rows = sample.dst[relation].data;
  for (let edge = 0; edge < count; edge++) cursors[rows[edge]] += 1;
  countsToStarts(cursors, targets.length, 0);
  for (let edge = 0; edge < count; edge++) {
    byRow[cursors[rows[edge]]] = edge;
    cursors[rows[edge]] += 1;
  }

  let total: f64 = 0;
  for (let row = 0; row < targets.length; row++) {
    const lastRow = nodeTable[targets.data[row]] - 1;
    total += bounds[lastRow + 1] - bounds[lastRow];
  }
  sample.reserveEdges(relation, total - count);
  const src = sample.src[relation].data;
  const dst = sample.dst[relation].data;
  const ids = sample.ids[relation].data;
  for (let row = 0; row < targets.length; row++) {
    const lastRow = nodeTable[targets.data[row]] - 1;
    if (row === lastRow) continue;
    for (let i = bounds[lastRow]; i < bounds[lastRow + 1]; i++, count++) {
      src[count] = src[byRow[i]];
      dst[count] = row;
      ids[count] = ids[byRow[i]];
    }
  }
  sample.setEdgeCount(relation, count);
}
