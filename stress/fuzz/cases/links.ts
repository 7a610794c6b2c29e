import assert from "node:assert/strict";
import type { HgtSample, NegativeOptions, NeighborSample, Pairs } from "hopkit";
import type { Batch, LinkLoaderOptions } from "hopkit/loader";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawUntil, idsOf, numbersOf } from "../inputs/arrays.js";
import { MOST_SAMPLED, type Specimen } from "../inputs/specimen.js";
import { hiddenPositions, type Link } from "../oracle/eligibility.js";
import { type Keyed, listFor, type Model, type NodeType, relationNamed } from "../oracle/model.js";
import { hasWrongUnit, mayRefuseTime, type TimeNames } from "../oracle/time.js";
import { assertHgtSample, drawHgtOptions, type HgtOptions } from "./hgt.js";
import { hasWorkers, runEpoch } from "./loader.js";
import { drawLinks, drawNegativeOptions, type Links, NegativeRules, readLinks } from "./negatives.js";
import { assertNeighborSample, cutoffsOf, drawNeighborCall, type NeighborOptions, type View } from "./neighbors.js";

type Options = { negatives?: NegativeOptions | undefined; hide?: boolean | undefined; seed?: number | undefined } & (
  | { sampler: "neighbors"; options: NeighborOptions }
  | { sampler: "hgt"; options: HgtOptions }
);
type Result = { sample: NeighborSample & HgtSample; pairs: Pairs };

/** The time attributes, if each link is sampled at its own time. */
const linkTimeNames = ({ options: { time } }: Options): TimeNames | undefined =>
  time?.until === undefined ? time?.attribute : undefined;

function drawCall(dice: Dice, graph: Specimen): [Specimen, Links, Options] | undefined {
  const { model } = graph;
  const links = drawLinks(dice, model, Math.min(100, Math.ceil(MOST_SAMPLED / (5 * model.numEdges + 1))));
  if (!links) return undefined;
  const common = {
    negatives: dice.maybe(() => drawNegativeOptions(dice, model, links), 0.7),
    hide: dice.maybe(() => dice.chance()),
    seed: dice.seed(),
  };
  if (dice.chance(0.25)) {
    const options = drawHgtOptions(dice, model);
    if (options.time) options.time.until ??= drawUntil(dice);
    return [graph, links, { ...common, sampler: "hgt", options }];
  }
  const [, options] = drawNeighborCall(dice, graph);
  const { time } = options;
  if (time && (dice.chance() || !(typeof time.until === "number" || time.until instanceof Date))) {
    const bulk = dice.bulk();
    options.time = { attribute: time.attribute, ignore: time.ignore, window: time.window };
    const own = times(links.src?.length ?? 0, () => (bulk.chance(0.3) ? bulk.pick([0.1, 0.7]) : bulk.between(-5, 5)));
    if (links.src) links.times = dice.chance(0.3) ? Float32Array.from(own) : own;
  }
  return [graph, links, { ...common, sampler: "neighbors", options }];
}

function negativeRules(
  model: Model,
  links: Links,
  read: Link[],
  { negatives, options: { time } }: Options,
): NegativeRules {
  const limits = time && {
    attribute: time.attribute,
    until: time.until === undefined ? undefined : cutoffsOf(model, time)[0],
  };
  return new NegativeRules(model, relationNamed(model, links.relation), read, negatives ?? { count: 0 }, limits);
}

function mayBeRefused([graph, links, settings]: [Specimen, Links, Options, ...unknown[]]): boolean {
  const { model } = graph;
  const { time } = settings.options;
  const names = linkTimeNames(settings);
  const read = readLinks(graph, links, names);
  if (!read || (names !== undefined && read.some((link) => !Number.isFinite(link.time.value)))) return true;
  if (mayRefuseTime(model, time, [...cutoffsOf(model, time), ...numbersOf(links.times ?? [])])) return true;
  return settings.negatives !== undefined && negativeRules(model, links, read, settings).mayBeRefused();
}

/** `positions` says which of the links a loader's batch has. */
function verify(
  { sample, pairs, positions }: Result & { positions?: Int32Array },
  [graph, given, settings]: [Specimen, Links, Options],
): void {
  const { model } = graph;
  const names = linkTimeNames(settings);
  const relation = relationNamed(model, given.relation);
  const all = readLinks(graph, given, names) ?? assert.fail("an id of no edge, or of several, should be refused");
  const links = positions ? Array.from(positions, (at) => all[at]) : all;
  const rootsOf = (type: NodeType): number[] =>
    listFor(model, sample.nodes, type).slice(0, listFor(model, sample.nodesPerHop, type)[0]);
  const nodesAt = (roots: number[], rows: Int32Array): number[] => Array.from(rows, (row) => roots[row]);
  const [src, dst] = [nodesAt(rootsOf(relation.source), pairs.src), nodesAt(rootsOf(relation.target), pairs.dst)];
  assert.deepEqual(
    pairs.labels,
    Float32Array.from(src, (_, pair) => Number(pair < links.length)),
  );
  assert(links.every((link, i) => link.src === src[i] && link.dst === dst[i]));
  const rules = negativeRules(model, given, all, settings);
  rules.assertDrawn(links, { src: src.slice(links.length), dst: dst.slice(links.length) });

  const byType = <Value>(valueFor: (type: NodeType) => Value): Keyed<Value> =>
    model.heterogeneous
      ? Object.fromEntries(model.types.map((type) => [type.name, valueFor(type)]))
      : valueFor(model.types[0]);
  const hiddenBy = (link: Link): number[] =>
    settings.hide === false ? [] : hiddenPositions(model, relation, link, names);
  if (settings.sampler === "hgt") {
    assertHgtSample(model, sample, byType(rootsOf), settings.options, new Set(links.flatMap(hiddenBy)));
    return;
  }
  const { options } = settings;
  if (names === undefined || !options.time) {
    assertNeighborSample(model, sample, byType(rootsOf), options, { hidden: new Set(links.flatMap(hiddenBy)) });
    return;
  }

  assert(!hasWrongUnit(model, options.time, numbersOf(given.times ?? [])), "milliseconds should be refused");
  const viewsOfLinks = links.map((link): View => {
    let hidden: Set<number> | undefined;
    return { until: link.time, hidden: () => (hidden ??= new Set(hiddenBy(link))) };
  });
  const views = model.types.flatMap((type) => {
    const ofRoots: View[] = [];
    for (const pair of src.keys()) {
      const view = viewsOfLinks[pair < links.length ? pair : Math.floor((pair - links.length) / rules.count)];
      if (type === relation.source) ofRoots[pairs.src[pair]] = view;
      if (type === relation.target) ofRoots[pairs.dst[pair]] = view;
    }
    return ofRoots;
  });
  const time = { ...options.time, strict: true };
  assertNeighborSample(model, sample, byType(rootsOf), { ...options, time }, { views });
}

export const sampleLinks: GraphCase<[Specimen, Links, Options], Result> = {
  name: "sampleLinks",
  generate: drawCall,
  mayBeRefused,
  verify,
};

type Schedule = Pick<LinkLoaderOptions, "batchSize" | "shuffle" | "workers">;

export const linkLoader: GraphCase<[Specimen, Links, Options & Schedule], (Batch<unknown> & Result)[]> = {
  name: "LinkLoader",
  alsoCovers: ["LinkLoader#epoch", "LinkLoader#close"],
  generate(dice, graph) {
    const call = drawCall(dice, graph);
    const schedule = { batchSize: 1 + dice.size(40), shuffle: dice.chance(), workers: Number(dice.chance(0.02)) };
    return call && [graph, call[1], { ...call[2], ...schedule }];
  },
  mayBeRefused,
  mayBeMade: ([, , options]) => !hasWorkers(options),
  call: ({ exports }, args) => runEpoch(Reflect.construct(exports.LinkLoader, args), 0),
  verify(batches, [graph, links, options]) {
    const taken = batches.flatMap(({ positions }) => idsOf(positions)).sort((a, b) => a - b);
    assert.deepEqual(taken, [...idsOf(links.ids ?? links.src ?? []).keys()]);
    for (const batch of batches) verify(batch, [graph, links, options]);
  },
};
