import { type Graph, type Heterogeneous, randomWalk, sampleHgt, sampleNeighbors } from "../../index.js";
import { type Case, countEdges } from "../case.js";
import { rootBatches } from "../inputs.js";

/** The cases that make sense on a user's graph, which must have edges. Roots are drawn at random. */
export function ownGraphCases(graph: Graph): Record<string, Case> {
  const endsOf = (relation: string): string[] => [
    relation.slice(0, relation.indexOf(":")),
    relation.slice(relation.lastIndexOf(":") + 1),
  ];
  const largest = graph.relations.reduce((best, relation) =>
    graph.numEdges(relation) > graph.numEdges(best) ? relation : best,
  );
  const [source, target] = endsOf(largest);
  const typed = graph as Graph<Heterogeneous>;

  const subgraphs = (
    sample: (roots: Record<string, Int32Array>, seed: number) => Parameters<typeof countEdges>[0],
  ): Case => ({
    unit: "edges",
    prepare() {
      const roots = rootBatches(graph.numNodes(target), 1024);
      return (seed) =>
        countEdges(sample(graph.isHeterogeneous ? { [target]: roots(seed) } : (roots(seed) as never), seed));
    },
  });
  const back = graph.relations.find((relation) => endsOf(relation).join(":") === `${target}:${source}`);
  const metapath = source === target ? [largest] : back && [largest, back];
  const walks = (options: { p?: number; q?: number }): Case => ({
    unit: "steps",
    prepare() {
      const roots = rootBatches(graph.numNodes(source), 10_000);
      return (seed) =>
        randomWalk(graph, roots(seed), { length: 80, metapath: metapath || undefined, ...options, seed }).traces
          .length - 10_000;
    },
  });

  return {
    hgt: subgraphs((roots, seed) => sampleHgt(typed, roots, { numSamples: [1024, 1024, 1024, 1024], seed })),
    neighbors: subgraphs((roots, seed) => sampleNeighbors(typed, roots, { fanouts: [15, 10, 5], seed })),
    labor: subgraphs((roots, seed) => sampleNeighbors(typed, roots, { fanouts: [15, 10, 5], method: "labor", seed })),
    ...(metapath ? { walks: walks({}) } : {}),
    ...(source === target ? { node2vec: walks({ p: 0.5, q: 2 }) } : {}),
  };
}
