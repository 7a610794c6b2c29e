import fc from "fast-check";
import { Graph, LiveGraph, recommend } from "hopkit";
import { expect, test } from "vitest";
import { range, sum } from "../support/distribution";
import { expectError } from "../support/errors";
import { anyGraph, checkProperty, endsOf } from "../support/graphs";

/** Every score of one root, by node. */
function plainScores({ model, relations, numNodes }, root, { metapath, popularity, weights, known }) {
  let chances = new Map([[root, 1]]);
  for (const relation of metapath) {
    const [source, name, target] = relation.split(":");
    const given = relations[relation] ?? relations[`${target}:${name.slice(4)}:${source}`];
    const weightOf = ({ id }) => (weights ? given.attributes.w[id] : 1);
    const next = new Map();
    for (const [node, chance] of chances) {
      const edges = model[relation].filter((edge) => edge.src === node && weightOf(edge) > 0);
      for (const edge of edges)
        next.set(edge.dst, (next.get(edge.dst) ?? 0) + (chance * weightOf(edge)) / sum(edges.map(weightOf)));
    }
    chances = next;
  }
  const [first, last] = [metapath[0], metapath.at(-1)];
  const type = endsOf(last)[1];
  if (endsOf(first)[0] === type) chances.delete(root);
  if (!known && endsOf(first)[1] === type)
    for (const { src, dst } of model[first]) if (src === root) chances.delete(dst);
  const inDegrees = range(numNodes[type]).map((node) => model[last].filter(({ dst }) => dst === node).length);
  return new Map([...chances].map(([node, chance]) => [node, chance / inDegrees[node] ** popularity]));
}

function pickMetapath(names, picks) {
  const metapath = [];
  for (const pick of picks) {
    const next = names.filter((name) => metapath.length === 0 || endsOf(name)[0] === endsOf(metapath.at(-1))[1]);
    if (next.length > 0) metapath.push(next[pick % next.length]);
  }
  return metapath;
}

const anyOptions = fc.record({
  count: fc.constantFrom(0, 1, 3, 20),
  popularity: fc.constantFrom(0, 0.5, 1, -1, 2.3),
  weights: fc.constantFrom("w", undefined),
  known: fc.boolean(),
});

test("recommendations are the best of plain code's scores, whatever the other roots", () =>
  checkProperty(
    [
      anyGraph,
      fc.array(fc.nat(), { minLength: 1, maxLength: 4 }),
      fc.array(fc.nat(), { maxLength: 20, size: "max" }),
      anyOptions,
    ],
    (built, steps, picks, given) => {
      const options = { ...given, metapath: pickMetapath(Object.keys(built.model), steps) };
      const roots = picks.map((pick) => pick % built.numNodes[endsOf(options.metapath[0])[0]]);
      const found = recommend(built.graph, roots, options);
      expect(found.offsets.length).toBe(roots.length + 1);
      for (const [i, root] of roots.entries()) {
        const [nodes, scores] = [found.nodes, found.scores].map((all) =>
          all.slice(found.offsets[i], found.offsets[i + 1]),
        );
        const expected = plainScores(built, root, options);
        const best = [...expected.values()].sort((a, b) => b - a).slice(0, options.count);
        expect([nodes.length, new Set(nodes).size]).toEqual([best.length, best.length]);
        for (const [rank, node] of nodes.entries()) {
          expect(scores[rank]).toBeCloseTo(expected.get(node), 12);
          expect(scores[rank]).toBeCloseTo(best[rank], 12);
          expect(rank === 0 || scores[rank - 1] > scores[rank] || nodes[rank - 1] < node).toBe(true);
        }
        if (i === 0) expect(recommend(built.graph, [root], options)).toMatchObject({ nodes, scores });
      }
      const live = recommend(new LiveGraph(built.graph), roots, options);
      expect(live.offsets).toEqual(found.offsets);
      for (const [i, score] of live.scores.entries()) expect(score).toBeCloseTo(found.scores[i], 12);
    },
    400,
  ));

const ratings = (stars) =>
  Graph.fromRelations(
    { "user:rates:film": { src: [0, 1, 1, 1, 2, 2], dst: [0, 0, 1, 2, 0, 2], attributes: { stars } } },
    { addReverse: true },
  );
const metapath = ["rates", "rev_rates", "rates"];

test("a removed node is neither recommended nor walked through", () => {
  const live = new LiveGraph(ratings([1, 1, 1, 1, 1, 1]));
  expect([...recommend(live, [0], { metapath }).nodes]).toEqual([2, 1]);
  live.removeNodes([1], "user");
  expect(recommend(live, [0], { metapath })).toMatchObject({ nodes: Int32Array.of(2), scores: Float64Array.of(0.25) });
});

test.each([
  [{ metapath, weights: "stars" }, 'the weight "stars" of edge 2 of user:rates:film is -1'],
  [{ metapath: ["rates", "rates"] }, "metapath"],
  [{ metapath, popularity: Number.NaN }, "popularity is NaN"],
])("bad input is named: %j", (options, message) => {
  expectError(() => recommend(ratings([1, 1, -1, 1, 1, 1]), [0], options), message);
});

test("tiny weights keep their proportions beside huge ones, whose sum overflows", () => {
  const w = [1e-310, 3e-310, Number.MAX_VALUE, Number.MAX_VALUE];
  const graph = Graph.fromEdges({ src: [0, 0, 1, 1], dst: [2, 3, 2, 3], attributes: { w } });
  const { scores } = recommend(graph, [0, 1], { metapath: ["edge"], weights: "w", popularity: 0, known: true });
  expect([...scores]).toEqual([0.75, 0.25, 0.5, 0.5].map((score) => expect.closeTo(score, 9)));
});
