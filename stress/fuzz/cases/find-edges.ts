import assert from "node:assert/strict";
import type { Ids } from "hopkit";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { dressIds, idsOf } from "../inputs/arrays.js";
import { drawEdges, type Specimen } from "../inputs/specimen.js";
import { type Edge, type Model, type Relation, relationNamed } from "../oracle/model.js";
import { isUndirected } from "../oracle/reverses.js";

export type Ends<List = Int32Array> = Record<"src" | "dst", List>;

/** The edges with each of these ids. Of an undirected edge, that is the direction from its lower end. */
export function edgesWithIds(model: Model, relation: Relation, ids: Ids): Edge[][] {
  const isBothWays = isUndirected(model, relation);
  const byId = new Map(idsOf(ids).map((id): [number, Edge[]] => [id, []]));
  for (const edge of relation.edges) if (!isBothWays || edge.src <= edge.dst) byId.get(edge.id)?.push(edge);
  return idsOf(ids).map((id) => byId.get(id) ?? []);
}

/** Some are edges, and some are not. */
export function drawPairs(dice: Dice, relation: Relation, most: number): Ends<Ids> {
  const { source, target } = relation;
  const bulk = dice.bulk();
  const count = source.count * target.count === 0 ? 0 : dice.size(most >> 1);
  const pairs = [
    ...drawEdges(dice, relation, most >> 1),
    ...times(count, () => ({ src: bulk.below(source.count), dst: bulk.below(target.count) })),
  ];
  const [src, dst] = (["src", "dst"] as const).map((end) =>
    dressIds(
      dice,
      pairs.map((pair) => pair[end]),
    ),
  );
  return { src, dst };
}

/** By id, whether an undirected edge has come with its higher end first, in any graph so far. */
const turns = new Map<number, boolean>();
/** So many edges all lie one way by a chance of 2^-63. */
const ENOUGH_TO_DIFFER = 64;

function assertTurnedById(ids: number[], { src, dst }: Ends): void {
  const own = new Map<number, boolean>();
  for (const [i, id] of ids.entries()) {
    if (src[i] === dst[i]) continue;
    const isTurned = src[i] > dst[i];
    assert.equal(isTurned, turns.get(id) ?? isTurned, "an edge's id alone should say which way round it comes");
    for (const seen of [turns, own]) seen.set(id, isTurned);
  }
  assert(own.size < ENOUGH_TO_DIFFER || new Set(own.values()).size === 2, "edges should come both ways round");
}

export const endpoints: GraphCase<[Specimen, Ids, string | undefined], Ends> = {
  name: "Graph#endpoints",
  generate(dice, graph) {
    const relation = dice.pick(graph.model.relations);
    const ids = relation && drawEdges(dice, relation, 300).map(({ id }) => id);
    return relation && [graph, dressIds(dice, ids), relation.name];
  },
  mayBeRefused: ([{ model }, ids, name]) =>
    edgesWithIds(model, relationNamed(model, name), ids).some(({ length }) => length > 1),
  verify({ src, dst }, [{ model }, ids, name]) {
    const relation = relationNamed(model, name);
    const isBothWays = isUndirected(model, relation);
    if (isBothWays) assertTurnedById(idsOf(ids), { src, dst });
    assert.deepEqual(
      Array.from(src, (source, i) => [isBothWays && source > dst[i] ? `${dst[i]},${source}` : `${source},${dst[i]}`]),
      edgesWithIds(model, relation, ids).map((edges) => edges.map(({ src, dst }) => `${src},${dst}`)),
    );
  },
};

export const hasEdges: GraphCase<[Specimen, Ends<Ids>, string | undefined], Uint8Array> = {
  name: "Graph#hasEdges",
  generate(dice, graph) {
    const relation = dice.pick(graph.model.relations);
    return relation && [graph, drawPairs(dice, relation, 300), relation.name];
  },
  verify(answers, [{ model }, pairs, name]) {
    const { into } = relationNamed(model, name);
    const [src, dst] = [pairs.src, pairs.dst].map(idsOf);
    assert.deepEqual(
      answers,
      Uint8Array.from(src, (source, i) => Number(into[dst[i]].some((edge) => edge.src === source))),
    );
  },
};

export const findEdges: GraphCase<[Specimen, Ends<Ids>, string | undefined], Int32Array> = {
  name: "Graph#findEdges",
  generate: hasEdges.generate,
  verify(ids, [{ model }, pairs, name]) {
    const { into } = relationNamed(model, name);
    const [src, dst] = [pairs.src, pairs.dst].map(idsOf);
    const lowest = (source: number, i: number): number =>
      into[dst[i]].reduce(
        (least, edge) => (edge.src === source && (least < 0 || edge.id < least) ? edge.id : least),
        -1,
      );
    assert.deepEqual(ids, Int32Array.from(src, lowest));
  },
};
