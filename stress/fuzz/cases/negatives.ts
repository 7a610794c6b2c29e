import assert from "node:assert/strict";
import type { Ids, NegativeOptions } from "hopkit";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { dressIds, idsOf, type Numbers } from "../inputs/arrays.js";
import { drawEdges, drawName, type Specimen } from "../inputs/specimen.js";
import { edgeTime, ownTime, type TimeNames } from "../oracle/eligibility.js";
import { type Model, type Relation, relationNamed } from "../oracle/model.js";
import { drawPairs, type Ends, edgesWithIds } from "./find-edges.js";

export type Links = Partial<Ends<Ids | undefined>> & {
  relation?: string;
  ids?: Ids | undefined;
  times?: Numbers | undefined;
};

export interface Link extends Ends<number> {
  /** NaN unless links have their own times. */
  time: number;
}

export function drawLinks(dice: Dice, model: Model, most: number): Links | undefined {
  const relation = dice.pick(model.relations);
  if (!relation) return undefined;
  const name = drawName(dice, model, relation);
  if (dice.chance()) return { relation: name, ...drawPairs(dice, relation, most) };
  const ids = drawEdges(dice, relation, most).map(({ id }) => id);
  return { relation: name, ids: dressIds(dice, ids) };
}

export function drawNegativeOptions(dice: Dice, model: Model, links: Links): NegativeOptions {
  const { source, target } = relationNamed(model, links.relation);
  return {
    count: dice.maybe(() => dice.below(4)),
    corrupt: dice.pick([undefined, "dst", "src", "either"] as const),
    weights: [source, target].every(({ attributes }) => attributes.has("w")) ? dice.maybe(() => "w") : undefined,
    filter: dice.maybe(() => dice.chance()),
  };
}

/** Gives nothing if an id is not that of exactly one edge. `names` are there if links have their own times. */
export function readLinks(model: Model, links: Links, names?: TimeNames): Link[] | undefined {
  const relation = relationNamed(model, links.relation);
  if (!links.ids) {
    const [src, dst] = [links.src ?? [], links.dst ?? []].map(idsOf);
    return src.map((source, i) => ({ src: source, dst: dst[i], time: Number(links.times?.[i]) }));
  }
  const found = edgesWithIds(model, relation, links.ids);
  if (found.some(({ length }) => length !== 1)) return undefined;
  return found.map(([edge]) => ({ ...edge, time: edgeTime(relation, names, edge) }));
}

/** What may be a negative of the links. */
export class NegativeRules {
  readonly count: number;
  readonly #sides: ("src" | "dst")[];

  constructor(
    private readonly relation: Relation,
    private readonly options: NegativeOptions,
    private readonly names?: TimeNames,
  ) {
    const { count = 1, corrupt = "dst" } = options;
    this.count = count + 0;
    this.#sides = corrupt === "either" ? ["src", "dst"] : [corrupt];
  }

  #allows(link: Link, side: "src" | "dst", node: number): boolean {
    const { source, target, into } = this.relation;
    const { weights, filter = true } = this.options;
    const type = side === "src" ? source : target;
    const [src, dst] = side === "src" ? [node, link.dst] : [link.src, node];
    if (!(node >= 0 && node < type.count) || ownTime(type, this.names, node) > link.time) return false;
    if (type.removed.has(node)) return false;
    if (weights !== undefined && !(ownTime(type, weights, node) > 0)) return false;
    const isLoop = source === target && src === dst;
    return !filter || !(node === link[side] || isLoop || into[dst].some((edge) => edge.src === src));
  }

  mayBeRefused(links: Link[]): boolean {
    return this.#sides.some((side) => {
      const { count, attributes, removed } = side === "src" ? this.relation.source : this.relation.target;
      const weights = Array.from(attributes.get(this.options.weights as string) ?? []).filter(
        (_, id) => !removed.has(id),
      );
      const total = weights.reduce((sum, weight) => sum + (weight >= 0 ? weight : Number.NaN), 0);
      const nodes = times(count, (node) => node);
      return !Number.isFinite(total) || links.some((link) => !nodes.some((node) => this.#allows(link, side, node)));
    });
  }

  assertDrawn(links: Link[], drawn: Ends<ArrayLike<number>>): void {
    assert.deepEqual([drawn.src.length, drawn.dst.length], Array(2).fill(links.length * this.count));
    for (let row = 0; row < drawn.src.length; row++) {
      const link = links[Math.floor(row / this.count)];
      const isDrawn = (side: "src" | "dst"): boolean => {
        const kept = side === "src" ? "dst" : "src";
        return drawn[kept][row] === link[kept] && this.#allows(link, side, drawn[side][row]);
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
  mayBeRefused([{ model }, links, options = {}]) {
    const read = readLinks(model, links);
    return !read || new NegativeRules(relationNamed(model, links.relation), options).mayBeRefused(read);
  },
  verify(drawn, [{ model }, links, options = {}]) {
    const read = readLinks(model, links) ?? assert.fail("an id of no edge, or of several, should be refused");
    new NegativeRules(relationNamed(model, links.relation), options).assertDrawn(read, drawn);
  },
};
