import { badValue } from "../errors.js";
import { Graph, HopkitError, type Shape } from "../index.js";
import { type Input, type Source, withInput } from "./source.js";
import { writeFileWhole } from "./write-file.js";

export async function readSavedGraph<S extends Shape>(input: Input): Promise<Graph<S>> {
  const bytes = await input.bytes();
  try {
    return Graph.fromBytes<S>(bytes);
  } catch (error) {
    throw error instanceof HopkitError ? new HopkitError(error.code, `${input.name}: ${error.message}`) : error;
  }
}

/** Opens what `saveGraph` wrote. Name the shape, as in `loadGraph<Homogeneous>(path)`, if you know it. */
export function loadGraph<S extends Shape = Shape>(source: Source): Promise<Graph<S>> {
  return withInput(source, undefined, readSavedGraph<S>);
}

/** Writes the whole graph. An old file at `path` stays whole until the new one is. */
export async function saveGraph<S extends Shape>(graph: Graph<S>, path: string | URL): Promise<void> {
  if (!(graph instanceof Graph)) throw badValue("graph", graph, "must be a Graph");
  await writeFileWhole(path, [graph.toBytes()]);
}
