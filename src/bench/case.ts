import type { Edges, Graph } from "../index.js";
import type { Inputs } from "./inputs.js";

/** The timed call. It is told how many calls came before it, and returns how many items it made. */
export type Call = (call: number) => number | Promise<number>;

export interface Case {
  /** What an item is, in the plural. */
  unit: string;
  /** Makes the inputs, off the clock. */
  prepare(inputs: Inputs, cleanUpWith: (cleanUp: () => Promise<void>) => void): Call;
}

export function countEdges({ edges }: { edges: Edges | Record<string, Edges> }): number {
  const lists = edges.ids instanceof Int32Array ? [edges as Edges] : Object.values(edges as Record<string, Edges>);
  return lists.reduce((sum, { ids }) => sum + ids.length, 0);
}

/** A case that goes through all the edges of a graph. */
export function wholeGraph<G extends Graph>(
  graphOf: (inputs: Inputs) => G,
  run: (graph: G, seed: number) => unknown,
): Case {
  return {
    unit: "edges",
    prepare(inputs) {
      const graph = graphOf(inputs);
      return (seed) => {
        run(graph, seed);
        return graph.numEdges();
      };
    },
  };
}
