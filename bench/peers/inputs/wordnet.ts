// The real graph: Princeton University's WordNet 3.1, as the example reads it.
import { loadWordNet } from "../../../examples/wordnet/graph.js";
import type { EdgeList, GraphInput } from "./files.js";
import { permutation } from "./synthetic.js";

export function wordNetGraph(random: () => number): GraphInput {
  const { graph } = loadWordNet();
  const relations = graph.relations
    .filter((relation) => !relation.includes(":rev_"))
    .map((relation): EdgeList => {
      const [source, name, target] = relation.split(":");
      const { src, dst } = graph.edges(relation);
      return { source, name, target, src, dst };
    });
  return {
    numNodes: Object.fromEntries(graph.nodeTypes.map((type) => [type, graph.numNodes(type)])),
    relations,
    roots: { sense: permutation(graph.numNodes("sense"), random) },
  };
}
