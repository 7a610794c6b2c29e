import assert from "node:assert/strict";
import type { Ids, NegativeOptions } from "hopkit";
import { release } from "../builds.js";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { dressIds, idsOf, type Numbers } from "../inputs/arrays.js";
import { drawEdges, drawName, type Specimen } from "../inputs/specimen.js";
import type { Link } from "../oracle/eligibility.js";
import { type Model, type Relation, relationNamed } from "../oracle/model.js";
import { edgesBetween, isUndirected } from "../oracle/reverses.js";
import { compare, edgeTime, ifSettled, isTimed, type Moment, ownTime, type TimeNames } from "../oracle/time.js";
import { drawPairs, type Ends, edgesWithIds } from "./find-edges.js";

export type Links = Partial<Ends<Ids | undefined>> & {
  relation?: string;
  ids?: Ids | undefined;
  times?: Numbers | undefined;
};

export function drawLinks(dice: Dice, model: Model, most: number): Links | undefined {
  const relation = dice.pick(model.relations);
  if (!relation) return undefined;
  const name = drawName(dice, model, relation);
  if (dice.chance()) return { relation: name, ...drawPairs(dice, relation, most) };
  const ids = drawEdges(dice, relation, most).map(({ id }) => id);
  return { relation: name, ids: dressIds(dice, ids) };
}

export function drawNegativeOptions(dice: Dice, model: Model, links: Links): NegativeOptions {
  const relation = relationNamed(model, links.relation);
  const { source, target } = relation;
  return {
    count: dice.maybe(() => dice.below(4)),
    corrupt: dice.pick([undefined, "dst", "src", "either"] as const),
    weights: [source, target].every(({ attributes }) => attributes.has("w")) ? dice.maybe(() => "w") : undefined,
    filter: dice.maybe(() => dice.chance()),
    avoid: dice.maybe(() => drawPairs(dice, relation, 100), 0.3),
  };
}

/** Gives nothing if an id is not that of exactly one edge. `names` are there if links have their own times. */
export function readLinks(graph: Specimen, links: Links, names?: TimeNames): Link[] | undefined {
  const { model } = graph;
  const relation = relationNamed(model, links.relation);
  if (!links.ids) {
    const [src, dst] = [links.src ?? [], links.dst ?? []].map(idsOf);
    const isSingle = links.times instanceof Float32Array;
    return src.map((source, i) => ({ src: source, dst: dst[i], time: { value: Number(links.times?.[i]), isSingle } }));
  }
  const found = edgesWithIds(model, relation, links.ids);
  if (found.some(({ length }) => length !== 1)) return undefined;
  // Links turn as `endpoints` does, which has a case of its own.
  const ends = graph.makeFor(release).endpoints(idsOf(links.ids), relation.name);
  return found.map(([edge], i) => {
    const [src, dst] = [ends.src[i], ends.dst[i]];
    const time = edgeTime(relation, names, { ...edge, src });
    const mayTurn = !isTimed(time) && isUndirected(model, relation);
    return { src, dst, time: mayTurn ? edgeTime(relation, names, { ...edge, src: dst }) : time };
  });
}

/** What may be a negative of the links that were given to a call or a loader. */
export class NegativeRules {
  readonly count: number;
  readonly #sides: ("src" | "dst")[];
  readonly #isUndirected: boolean;
  readonly #avoided: Set<string>;
  readonly #givenTimes = new Map<string, number[]>();

  /** Without `time.until`, each link has its own time. */
  constructor(
    model: Model,
    private readonly relation: Relation,
    private readonly given: Link[],
    private readonly options: NegativeOptions,
    private readonly time?: { attribute: TimeNames; until: number | undefined },
  ) {
    const { count = 1, corrupt = "dst", avoid } = options;
    this.count = count + 0;
    this.#sides = corrupt === "either" ? ["src", "dst"] : [corrupt];
    this.#isUndirected = isUndirected(model, relation);
    const [src, dst] = [avoid?.src ?? [], avoid?.dst ?? []].map(idsOf);
    this.#avoided = new Set(src.map((source, i) => this.#keyOf(source, dst[i])));
    for (const link of given) {
      const key = this.#keyOf(link.src, link.dst);
      this.#givenTimes.set(key, [...(this.#givenTimes.get(key) ?? []), link.time.value]);
    }
  }

  #keyOf(src: number, dst: number): string {
    return this.#isUndirected && src > dst ? `${dst} ${src}` : `${src} ${dst}`;
  }

  #areLinked(src: number, dst: number, when: Moment): boolean {
    const { relation, time } = this;
    const edges = edgesBetween(relation, src, dst).concat(this.#isUndirected ? edgesBetween(relation, dst, src) : []);
    const givenTimes = this.#givenTimes.get(this.#keyOf(src, dst)) ?? [];
    if (!isTimed(when)) return edges.length + givenTimes.length > 0;
    const isThen = (own: Moment): boolean => !isTimed(own) || compare(own, when) === 0;
    return givenTimes.includes(when.value) || edges.some((edge) => isThen(edgeTime(relation, time?.attribute, edge)));
  }

  #allows(link: Link, side: "src" | "dst", node: number): boolean {
    const { source, target } = this.relation;
    const { weights, filter = true } = this.options;
    const type = side === "src" ? source : target;
    const [src, dst] = side === "src" ? [node, link.dst] : [link.src, node];
    if (!(node >= 0 && node < type.count) || type.removed.has(node)) return false;
    const until = this.time?.until === undefined ? link.time : { value: this.time.until };
    if (compare(ownTime(type, this.time?.attribute, node), until) > 0) return false;
    if (weights !== undefined && !(ownTime(type, weights, node).value > 0)) return false;
    if (this.#avoided.has(this.#keyOf(src, dst))) return false;
    return !filter || !((source === target && src === dst) || this.#areLinked(src, dst, link.time));
  }

  mayBeRefused(): boolean {
    return this.#sides.some((side) => {
      const { count, attributes, removed } = side === "src" ? this.relation.source : this.relation.target;
      const weights = Array.from(attributes.get(this.options.weights as string) ?? []).filter(
        (_, id) => !removed.has(id),
      );
      const total = weights.reduce((sum, weight) => sum + (weight >= 0 ? weight : Number.NaN), 0);
      const nodes = times(count, (node) => node);
      const hasPartner = (link: Link): boolean => nodes.some((node) => ifSettled(() => this.#allows(link, side, node)));
      return !Number.isFinite(total) || !this.given.every(hasPartner);
    });
  }

  assertDrawn(links: Link[], drawn: Ends<ArrayLike<number>>): void {
    assert.deepEqual([drawn.src.length, drawn.dst.length], Array(2).fill(links.length * this.count));
    for (let row = 0; row < drawn.src.length; row++) {
      const link = links[Math.floor(row / this.count)];
      const isDrawn = (side: "src" | "dst"): boolean => {
        const kept = side === "src" ? "dst" : "src";
        return drawn[kept][row] === link[kept] && (ifSettled(() => this.#allows(link, side, drawn[side][row])) ?? true);
      };
      assert(this.#sides.some(isDrawn), "a negative should keep one end, and have an allowed node at the other");
    }
  }
}

export const sampleNegatives: GraphCase<[Specimen, Links, NegativeOptions | undefined], Ends> = {
  name: "sampleNegatives",
  generate(dice, graph) {
    const links = drawLinks(dice, graph.model, 100);
    return links && [graph, links, { ...drawNegativeOptions(dice, graph.model, links), seed: dice.seed() }];
  },
  mayBeRefused([graph, links, options = {}]) {
    const read = readLinks(graph, links);
    const { model } = graph;
    return !read || new NegativeRules(model, relationNamed(model, links.relation), read, options).mayBeRefused();
  },
  verify(drawn, [graph, links, options = {}]) {
    const read = readLinks(graph, links) ?? assert.fail("an id of no edge, or of several, should be refused");
    const { model } = graph;
    new NegativeRules(model, relationNamed(model, links.relation), read, options).assertDrawn(read, drawn);
  },
};
