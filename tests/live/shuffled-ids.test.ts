// Runs that are long enough for searches by id to be put off, and answered together.
import { Graph, inducedSubgraph, LiveGraph } from "hopkit";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/bench/random";
import { range } from "../support/distribution";
import { edgeKeys } from "../support/graphs";

const [NUM_NODES, NUM_EDGES] = [40, 4000];
const keysOf = (edges) => edges.map(({ src, dst, id }) => `${src}>${dst}#${id}`).sort();

/** Nodes 0 and 1 are hubs, both ways. Each id is given to `copies` edges. */
function hubs(random, copies) {
  const end = () => Math.floor(random() * (random() < 0.6 ? 2 : NUM_NODES));
  const edges = range(NUM_EDGES).map((i) => ({ src: end(), dst: end(), id: Math.floor(i / copies), key: random() }));
  edges.sort((a, b) => a.dst - b.dst || a.key - b.key);
  const indptr = range(NUM_NODES + 1).map((node) => edges.filter(({ dst }) => dst < node).length);
  const graph = Graph.fromCSC({ indptr, indices: edges.map(({ src }) => src), edgeIds: edges.map(({ id }) => id) });
  return { edges, graph };
}

const draw = (random, edges, count) => range(count).map(() => edges[Math.floor(random() * edges.length)]);

test.each([1, 5, 600])("endpoints finds %i shuffled ids, each given twice", (count) => {
  const random = seededRandom(count);
  const { edges, graph } = hubs(random, 1);
  const asked = draw(random, edges, count).flatMap((edge) => [edge, edge]);
  const { src, dst } = graph.endpoints(asked.map(({ id }) => id));
  expect([[...src], [...dst]]).toEqual([asked.map((edge) => edge.src), asked.map((edge) => edge.dst)]);
});

test.each([1, 3, 100])("exclusions and removals take the right edges, with %i to an id", (copies) => {
  const random = seededRandom(copies);
  let { edges, graph } = hubs(random, copies);
  const live = new LiveGraph(graph);
  for (const [step, count] of [1, 2, 7, 300, 3, 300, 1].entries()) {
    const ids = draw(random, edges, Math.ceil(count / copies)).map(({ id }) => id);
    edges = edges.filter(({ id }) => !ids.includes(id));
    const left = inducedSubgraph(live, range(NUM_NODES), { exclude: [...ids, ids[0]] });
    expect(edgeKeys(left.edges).sort()).toEqual(keysOf(edges));
    live.removeEdges([...ids, ids[0]]);

    const nodes = step === 5 ? [1, 30] : [2 + 2 * step, 3 + 2 * step];
    edges = edges.filter(({ src, dst }) => !nodes.includes(src) && !nodes.includes(dst));
    live.removeNodes(nodes);
    expect(edgeKeys(live.edges()).sort()).toEqual(keysOf(edges));
  }
  // This goes by the copies among node 0's out-edges, so it would trip over one that was lost or left behind.
  live.removeNodes([0]);
  expect(edgeKeys(live.edges()).sort()).toEqual(keysOf(edges.filter(({ src, dst }) => src !== 0 && dst !== 0)));
});
