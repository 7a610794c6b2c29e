import assert from "node:assert/strict";
import type { HgtSample, Ids } from "hopkit";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawUntil, numbersOf } from "../inputs/arrays.js";
import { drawExclude, drawKeyed, drawTargets, type Specimen } from "../inputs/specimen.js";
import { ownTime, secondsOf, type TimeNames, withoutExcluded } from "../oracle/eligibility.js";
import { type Keyed, type Model, type NodeType, partFor } from "../oracle/model.js";
import { assertInduced, readHopCounts, readRows } from "../oracle/subgraph.js";

export interface HgtOptions {
  numSamples: Keyed<readonly number[]>;
  maxNeighbors?: number | undefined;
  replace?: boolean | undefined;
  time?: { attribute: TimeNames; until?: number | Date | undefined } | undefined;
  exclude?: Keyed<Ids> | undefined;
  seed?: number | undefined;
}

export function drawHgtOptions(dice: Dice, model: Model): HgtOptions {
  const numHops = dice.pick([1, 0, 2, 2, 3, 6]);
  const replace = dice.maybe(() => dice.chance());
  const counts = (): number[] =>
    times(numHops, () => (!replace && dice.chance(0.1) ? Number.POSITIVE_INFINITY : dice.size(1100)));
  const attributes = model.types.flatMap((type) => [...type.attributes.keys()]);
  const time = {
    attribute: dice.chance(0.3) ? times(2, () => dice.pick(attributes)) : dice.pick(attributes),
    until: dice.maybe(() => drawUntil(dice)),
  };
  return {
    numSamples: dice.chance() ? drawKeyed(dice, model, model.types, counts) : counts(),
    maxNeighbors: dice.pick([undefined, Number.POSITIVE_INFINITY, 1 + dice.size(300)]),
    replace,
    time: attributes.length > 0 && dice.chance() ? time : undefined,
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
  verify: (sample, [{ model }, roots, options]) => assertHgtSample(model, sample, roots, options),
};

export function assertHgtSample(whole: Model, sample: HgtSample, roots: Keyed<Ids>, options: HgtOptions): void {
  const { numSamples, maxNeighbors = 50, replace, time } = options;
  const model = withoutExcluded(whole, options.exclude);
  const { numHops, counts } = readHopCounts(model, numSamples, model.types);
  const rowsOf = readRows(model, sample, roots, numHops);
  assertInduced(model, sample, rowsOf);
  assert.equal(sample.times !== undefined, time !== undefined);
  const until = secondsOf(time?.until) ?? Number.POSITIVE_INFINITY;
  const timesOf = (type: NodeType): number[] => numbersOf(partFor(model, sample.times ?? [], type) ?? []);

  for (const [index, type] of model.types.entries()) {
    const { nodes, hopStarts, rowOf } = rowsOf(type);
    const timeOf = (node: number): number => ownTime(type, time?.attribute, node);
    // Nodes that may be in the budget, with the times that they could inherit, and those that must be.
    const possible = new Map<number, Set<number>>();
    const certain = new Set<number>();
    for (let hop = 0; hop < numHops; hop++) {
      for (const { target, into } of model.relations.filter(({ source }) => source === type)) {
        const [targets, targetTimes] = [rowsOf(target), timesOf(target)];
        for (let row = targets.hopStarts[hop]; row < targets.hopStarts[hop + 1]; row++) {
          const edges = into[targets.nodes[row]];
          for (const { src } of edges) {
            possible.set(src, (possible.get(src) ?? new Set<number>()).add(targetTimes[row]));
            const isInTime = time?.until === undefined || timeOf(src) <= until;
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
      assert(isRoot || !(sampledTimes[row] > until), "a node later than until should stay out");
    }
  }
}
