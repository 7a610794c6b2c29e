import assert from "node:assert/strict";
import type { HgtSample, Ids } from "hopkit";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawUntil, numbersOf } from "../inputs/arrays.js";
import { drawExclude, drawKeyed, drawTargets, drawTimeAttributes, type Specimen } from "../inputs/specimen.js";
import { keepInEdges, withoutExcluded } from "../oracle/eligibility.js";
import { type Keyed, type Model, type NodeType, partFor } from "../oracle/model.js";
import { assertInduced, readHopCounts, readRows } from "../oracle/subgraph.js";
import {
  compare,
  hasForgottenDate,
  hasWrongUnit,
  ifSettled,
  mayRefuseTime,
  ownTime,
  type TimeAttributes,
} from "../oracle/time.js";
import { cutoffsOf } from "./neighbors.js";

export interface HgtOptions {
  numSamples: Keyed<readonly number[]>;
  maxNeighbors?: number | undefined;
  replace?: boolean | undefined;
  time?: (TimeAttributes & { until?: number | Date }) | undefined;
  exclude?: Keyed<Ids> | undefined;
  seed?: number | undefined;
}

export function drawHgtOptions(dice: Dice, model: Model): HgtOptions {
  const numHops = dice.pick([1, 0, 2, 2, 3, 6]);
  const replace = dice.maybe(() => dice.chance());
  const counts = (): number[] =>
    times(numHops, () => (!replace && dice.chance(0.1) ? Number.POSITIVE_INFINITY : dice.size(1100)));
  const timed = dice.maybe(() => drawTimeAttributes(dice, model));
  return {
    numSamples: dice.chance() ? drawKeyed(dice, model, model.types, counts) : counts(),
    maxNeighbors: dice.pick([undefined, Number.POSITIVE_INFINITY, 1 + dice.size(300)]),
    replace,
    time: timed && (dice.chance(0.7) ? { ...timed, until: drawUntil(dice) } : timed),
    exclude: drawExclude(dice, model),
  };
}

export const sampleHgt: GraphCase<[Specimen, Keyed<Ids>, HgtOptions], HgtSample> = {
  name: "sampleHgt",
  generate: (dice, graph) => [
    graph,
    drawKeyed(dice, graph.model, graph.model.types, (type) => drawTargets(dice, graph, type)),
    { ...drawHgtOptions(dice, graph.model), seed: dice.seed() },
  ],
  mayBeRefused: ([{ model }, , { time }]) => mayRefuseTime(model, time, cutoffsOf(model, time)),
  verify: (sample, [{ model }, roots, options]) => assertHgtSample(model, sample, roots, options),
};

/** `hidden` has the positions of the edges that links hide. */
export function assertHgtSample(
  whole: Model,
  sample: HgtSample,
  roots: Keyed<Ids>,
  options: HgtOptions,
  hidden?: Set<number>,
): void {
  const { time, exclude } = options;
  const until = { value: cutoffsOf(whole, time)[0] };
  assert(!(time && hasWrongUnit(whole, time, [until.value])), "milliseconds should be refused");
  ifSettled(() => {
    const model = keepInEdges(
      withoutExcluded(whole, exclude, hidden),
      ({ at }, relation) => !(compare(ownTime(relation, time?.attribute, at), until) > 0),
    );
    assertBudgetSample(model, sample, roots, options, until.value);
  });
}

function assertBudgetSample(
  model: Model,
  sample: HgtSample,
  roots: Keyed<Ids>,
  options: HgtOptions,
  until: number,
): void {
  const { numSamples, maxNeighbors = 50, replace, time } = options;
  const { numHops, counts } = readHopCounts(model, numSamples, model.types);
  const rowsOf = readRows(model, sample, roots, numHops);
  assertInduced(model, sample, rowsOf);
  assert.equal(sample.times !== undefined, time !== undefined);
  const timesOf = (type: NodeType): number[] => numbersOf(partFor(model, sample.times ?? [], type) ?? []);

  for (const [index, type] of model.types.entries()) {
    const { nodes, hopStarts, rowOf } = rowsOf(type);
    const timeOf = (node: number): number => ownTime(type, time?.attribute, node).value;
    const orderOf = (node: number): number => compare(ownTime(type, time?.attribute, node), { value: until });
    // Nodes that may be in the budget, with the times that they could inherit, and those that must be.
    const possible = new Map<number, Set<number>>();
    const certain = new Set<number>();
    for (let hop = 0; hop < numHops; hop++) {
      for (const relation of model.relations.filter(({ source }) => source === type)) {
        const { target, into } = relation;
        const [targets, targetTimes] = [rowsOf(target), timesOf(target)];
        for (let row = targets.hopStarts[hop]; row < targets.hopStarts[hop + 1]; row++) {
          const edges = into[targets.nodes[row]];
          const mayLeak = time?.until !== undefined && counts[index][hop] > 0;
          assert(
            !(mayLeak && edges.some((edge) => hasForgottenDate(relation, edge, time))),
            "a forgotten date should be refused",
          );
          for (const { src } of edges) {
            possible.set(src, (possible.get(src) ?? new Set<number>()).add(targetTimes[row]));
            const isInTime = time?.until === undefined || orderOf(src) <= 0;
            if (edges.length <= maxNeighbors && isInTime) certain.add(src);
          }
        }
      }
      const drawn = nodes.slice(hopStarts[hop + 1], hopStarts[hop + 2]);
      const numOpen = [...certain].filter((node) => !((rowOf(node) as number) < hopStarts[hop + 1])).length;
      const wanted = counts[index][hop];
      assert(drawn.length <= wanted, "a hop should draw no more than its count");
      assert(drawn.length >= Math.min(wanted, numOpen, replace ? 1 : wanted), "a hop should draw all that it can");
      assert(
        drawn.every((node) => possible.has(node)),
        "a drawn node should have an edge to an earlier one",
      );
    }
    if (!time) continue;
    const sampledTimes = timesOf(type);
    assert.equal(sampledTimes.length, nodes.length);
    for (const [row, node] of nodes.entries()) {
      const isRoot = row < hopStarts[1];
      if (isRoot || !Number.isNaN(timeOf(node))) assert.equal(sampledTimes[row], timeOf(node));
      else assert(possible.get(node)?.has(sampledTimes[row]), "a time should be inherited from a neighbour");
      // An inherited time may come from a float32 that stands for `until`.
      const isLate = Number.isNaN(timeOf(node))
        ? sampledTimes[row] > Math.max(until, Math.fround(until))
        : orderOf(node) > 0;
      assert(isRoot || !isLate, "a node later than until should stay out");
    }
  }
}
