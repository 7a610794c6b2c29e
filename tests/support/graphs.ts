// Random small graphs, each with a plain model of what it should hold.
import fc from "fast-check";
import { Graph } from "hopkit";

export const checkProperty = (arbitraries, holds, numRuns = 200) =>
  fc.assert(fc.property(...arbitraries, holds), { seed: 1, numRuns });

export const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

export const endsOf = (relation) => [relation.split(":")[0], relation.split(":").at(-1)];

/** `model` lists each relation's stored edges as { src, dst, id }, in the order given. */
export function build(relations, options) {
  const model = {};
  const reverses = {};
  for (const [relation, { src, dst, undirected }] of Object.entries(relations)) {
    const edges = Array.from(src, (source, id) => ({ src: source, dst: dst[id], id }));
    const turned = (edge) => ({ src: edge.dst, dst: edge.src, id: edge.id });
    model[relation] = edges.flatMap((edge) => (undirected && edge.src !== edge.dst ? [edge, turned(edge)] : [edge]));
    const [source, name, target] = relation.split(":");
    if (options.addReverse && !undirected) reverses[`${target}:rev_${name}:${source}`] = edges.map(turned);
  }
  return {
    graph: Graph.fromRelations(relations, options),
    model: { ...model, ...reverses },
    relations,
    numNodes: options.numNodes,
  };
}

const pick = fc.nat(1000);

export const anyGraph = fc
  .record({
    sizes: fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 3 }),
    lists: fc.array(
      fc.record({
        ends: fc.tuple(pick, pick),
        undirected: fc.boolean(),
        edges: fc.array(fc.tuple(pick, pick, fc.nat(4)), { maxLength: 40, size: "max" }),
      }),
      { minLength: 1, maxLength: 4 },
    ),
    addReverse: fc.boolean(),
  })
  .map(({ sizes, lists, addReverse }) => {
    const relations = lists.map(({ ends, undirected, edges }, index) => {
      const [source, target] = ends.map((end) => end % sizes.length);
      const list = {
        src: edges.map((edge) => edge[0] % sizes[source]),
        dst: edges.map((edge) => edge[1] % sizes[target]),
        attributes: { w: edges.map((edge) => edge[2]) },
        undirected: undirected && source === target,
      };
      return [`t${source}:r${index}:t${target}`, list];
    });
    const numNodes = Object.fromEntries(sizes.map((size, type) => [`t${type}`, size]));
    return build(Object.fromEntries(relations), { numNodes, addReverse });
  });

/** Roots may repeat. */
export const anyGraphWithRoots = fc
  .tuple(anyGraph, fc.array(fc.array(pick, { maxLength: 4 }), { minLength: 3, maxLength: 3 }))
  .map(([built, picks]) => ({
    ...built,
    roots: mapValues(built.numNodes, (size, type) => picks[type[1]].map((id) => id % size)),
  }));

export function seededRandom(seed) {
  let state = seed + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export function randomEdges(numNodes, count, seed = 1) {
  const random = seededRandom(seed);
  const ids = () => new Int32Array(count).map(() => random() ** 2 * numNodes);
  return { src: ids(), dst: ids() };
}

export const edgeKeys = ({ src, dst, ids }) => Array.from(ids, (id, i) => `${src[i]}>${dst[i]}#${id}`);
