import assert from "node:assert/strict";
import type { HgtSample, Ids, NegativeOptions, NeighborSample, Pairs } from "hopkit";
import type { Batch, LinkLoaderOptions } from "hopkit/loader";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawUntil, idsOf, type Numbers } from "../inputs/arrays.js";
import { MOST_SAMPLED, type Specimen } from "../inputs/specimen.js";
import { edgeTime, keepInEdges, ownTime, type TimeNames } from "../oracle/eligibility.js";
import { type Keyed, listFor, type Model, type NodeType, type Relation, relationNamed } from "../oracle/model.js";
import { assertHgtSample, drawHgtOptions, type HgtOptions } from "./hgt.js";
import { hasWorkers, runEpoch } from "./loader.js";
import { drawLinks, drawNegativeOptions, type Link, type Links, NegativeRules, readLinks } from "./negatives.js";
import { assertNeighborSample, drawNeighborCall, type NeighborOptions } from "./neighbors.js";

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
  // Damage to a file can leave a reverse that is no mirror. Hiding in those is left to tests/links.
  if (!links || model.relations.some(({ bareName, mirror }) => bareName.startsWith("rev_") && mirror === null))
    return undefined;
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
    options.time = { attribute: time.attribute, window: time.window };
    if (links.src) links.times = times(links.src.length, () => bulk.between(-5, 5));
  }
  return [graph, links, { ...common, sampler: "neighbors", options }];
}

function mayBeRefused([{ model }, links, options]: [Specimen, Links, Options, ...unknown[]]): boolean {
  const names = linkTimeNames(options);
  const read = readLinks(model, links, names);
  if (!read || (names !== undefined && read.some(({ time }) => !Number.isFinite(time)))) return true;
  const relation = relationNamed(model, links.relation);
  return options.negatives !== undefined && new NegativeRules(relation, options.negatives, names).mayBeRefused(read);
}

function withoutLinks(model: Model, relation: Relation, links: Link[], names: TimeNames | undefined): Model {
  const hidden = new Set<string>();
  for (const { src, dst, time } of links) {
    const turned = relation.source === relation.target ? relation.into[src].filter((edge) => edge.src === dst) : [];
    for (const edge of [...relation.into[dst].filter((edge) => edge.src === src), ...turned]) {
      if (edgeTime(relation, names, edge, ownTime(relation.source, names, src)) < time) continue;
      hidden.add(
        `${model.relations.indexOf(relation)},${edge.src},${edge.dst},${edge.id},${relation.mirror ?? edge.at}`,
      );
      hidden.add(`${relation.mirror},${edge.dst},${edge.src},${edge.id},${model.relations.indexOf(relation)}`);
    }
  }
  return keepInEdges(model, (other) => {
    const index = model.relations.indexOf(other);
    return ({ src, dst, id, at }) => !hidden.has(`${index},${src},${dst},${id},${other.mirror ?? at}`);
  });
}

function verify({ sample, pairs }: Result, [{ model }, given, settings]: [Specimen, Links, Options]): void {
  const names = linkTimeNames(settings);
  const relation = relationNamed(model, given.relation);
  const links = readLinks(model, given, names) ?? assert.fail("an id of no edge, or of several, should be refused");
  const rootsOf = (type: NodeType): number[] =>
    listFor(model, sample.nodes, type).slice(0, listFor(model, sample.nodesPerHop, type)[0]);
  const nodesAt = (roots: number[], rows: Int32Array): number[] => Array.from(rows, (row) => roots[row]);
  const [src, dst] = [nodesAt(rootsOf(relation.source), pairs.src), nodesAt(rootsOf(relation.target), pairs.dst)];
  assert.deepEqual(
    pairs.labels,
    Float32Array.from(src, (_, pair) => Number(pair < links.length)),
  );
  assert(links.every((link, i) => link.src === src[i] && link.dst === dst[i]));
  const rules = new NegativeRules(relation, settings.negatives ?? { count: 0 }, names);
  rules.assertDrawn(links, { src: src.slice(links.length), dst: dst.slice(links.length) });

  const byType = <Value>(valueFor: (type: NodeType) => Value): Keyed<Value> =>
    model.heterogeneous
      ? Object.fromEntries(model.types.map((type) => [type.name, valueFor(type)]))
      : valueFor(model.types[0]);
  const visible = settings.hide === false ? model : withoutLinks(model, relation, links, names);
  if (settings.sampler === "hgt") {
    assertHgtSample(visible, sample, byType(rootsOf), settings.options);
    return;
  }
  const timesOfRoots = (type: NodeType): number[] => {
    const until: number[] = [];
    for (const pair of src.keys()) {
      const { time } = links[pair < links.length ? pair : Math.floor((pair - links.length) / rules.count)];
      if (type === relation.source) until[pairs.src[pair]] = time;
      if (type === relation.target) until[pairs.dst[pair]] = time;
    }
    return until;
  };
  const { options } = settings;
  const own =
    names === undefined
      ? {}
      : { time: { ...options.time, attribute: names, until: byType(timesOfRoots), strict: true } };
  assertNeighborSample(visible, sample, byType(rootsOf), { ...options, ...own });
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
    for (const batch of batches) {
      const [ids, src, dst, times] = [links.ids, links.src, links.dst, links.times].map(
        (list: Ids | Numbers | undefined) => list && Array.from(batch.positions, (at) => Number(list[at])),
      );
      verify(batch, [graph, { ...links, ids, src, dst, times }, options]);
    }
  },
};
