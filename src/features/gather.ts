// Picks a sample's rows from the user's matrices, which stay outside linear memory.
import { checkIdsInPlace, type IdRange, type TypedArray, typedArrayName } from "../check/arrays.js";
import { checkShaped } from "../check/shaped.js";
import { checkOptions, entriesOf, isRecord } from "../check/values.js";
import { badValue, invalid, plural, required } from "../errors.js";
import type { Layout } from "../graph/layout.js";
import { type Axis, byRelation, byType, edgeIdRange, idRange, inheritByReverses } from "../graph/names.js";
import { layoutOf } from "../graph/reader.js";
import type { Inferring, Shape } from "../graph/shape.js";
import type { AnyGraph } from "../live/live-graph.js";
import type { PagedGraph } from "../paged/paged-graph.js";
import type { Subgraph } from "../subgraphs/subgraph.js";
import { copyRows } from "../tensors.js";
import type { Features, GatheredFeatures, OpenedMatrix } from "./types.js";

/** @internal Checked matrices, by the index of their type or relation. It survives `postMessage`. */
export type FeatureLists = Record<"nodes" | "edges", Map<string, TypedArray>[]>;

/** @internal By the index of their type. */
export type OpenedMatrices = Map<string, OpenedMatrix>[];

const isOpened = (given: unknown): given is OpenedMatrix =>
  typeof (given as OpenedMatrix | undefined)?.gather === "function" && Array.isArray((given as OpenedMatrix).shape);

const everyRow = ({ name, count, noun = "node" }: IdRange): string => `each of ${name}'s ${plural(count, noun)}`;

function checkShape(shape: readonly number[], name: string, range: IdRange): void {
  if (shape[0] !== range.count)
    throw invalid(name, `has the shape [${shape.join(", ")}], but needs a row for ${everyRow(range)}`);
}

/** Gives the values. A flat matrix from before the graph grew could divide evenly into rows of the wrong width. */
function checkMatrix(given: unknown, name: string, range: IdRange, hasGrown: boolean): TypedArray {
  const { count, noun = "node" } = range;
  const rows = everyRow(range);
  if (isOpened(given))
    throw invalid(name, "is an opened array, which only a loader takes, and only for nodes; await its gather(ids)");
  if (!typedArrayName(given)) {
    const { values, shape } = checkShaped(given, name);
    checkShape(shape, name, range);
    return values;
  }
  if (hasGrown)
    throw invalid(
      name,
      `is a flat array, whose rows cannot be checked, and ${range.name} has gained ${noun}s as a live graph; pass { values, shape }, with a row for ${rows}`,
    );
  const { length } = given as TypedArray;
  if (length === 0 ? count === 0 : length % count === 0) return given as TypedArray;
  throw invalid(name, `has length ${length}, but needs a row of one width for ${rows}`);
}

function checkMatrices(
  given: unknown,
  name: string,
  range: IdRange,
  hasGrown: boolean,
  opened?: OpenedMatrices[number],
): Map<string, TypedArray> {
  const matrices = new Map<string, TypedArray>();
  for (const [key, matrix] of entriesOf(given, name, "an object of typed arrays by name")) {
    if (opened && isOpened(matrix)) {
      checkShape(matrix.shape, `${name}.${key}`, range);
      opened.set(key, matrix);
    } else matrices.set(key, checkMatrix(matrix, `${name}.${key}`, range, hasGrown));
  }
  return matrices;
}

/** @internal Opened arrays are put in `opened`, and refused without it. */
export function checkFeatures(layout: Layout, features: unknown, opened?: OpenedMatrices): FeatureLists {
  const { nodes = {}, edges = {} } = checkOptions(required(features), "features", ["nodes", "edges"]);
  const ofTypes = byType.read(layout, nodes, "features.nodes", (given, name, type) =>
    checkMatrices(given, name, idRange(layout, type), layout.grown.types.has(type.index), opened?.[type.index]),
  );
  const ofRelations = byRelation.read(layout, edges, "features.edges", (given, name, relation) =>
    checkMatrices(given, name, edgeIdRange(layout, relation), layout.grown.relations.has(relation.index)),
  );
  return { nodes: ofTypes.map((matrices) => matrices ?? new Map()), edges: inheritByReverses(layout, ofRelations) };
}

/** @internal */
export function gatherFromLists(layout: Layout, sample: unknown, features: FeatureLists): unknown {
  if (!isRecord(sample)) throw badValue("sample", sample, "must be an object with nodes and edges");
  const gather = <Item extends { index: number; name: string }>(
    side: keyof FeatureLists,
    axis: Axis<Item>,
    rangeOf: (layout: Layout, item: Item) => IdRange,
  ): unknown => {
    const isWanted = features[side].some(({ size }) => size > 0);
    const parts = isWanted ? axis.read(layout, sample[side], `sample.${side}`, (part) => part) : [];
    return axis.write(layout, (item) => {
      const range = rangeOf(layout, item);
      const part = parts[item.index];
      const where = `sample.${side}${layout.schema.heterogeneous ? `.${item.name}` : ""}`;
      const [ids, name] = side === "nodes" ? [part, where] : [isRecord(part) ? part.ids : undefined, `${where}.ids`];
      return Object.fromEntries(
        Array.from(features[side][item.index], ([key, matrix]) => [
          key,
          copyRows(matrix, matrix.length / range.count || 0, checkIdsInPlace(ids, name, range)),
        ]),
      );
    });
  };
  return { nodes: gather("nodes", byType, idRange), edges: gather("edges", byRelation, edgeIdRange) };
}

/** The rows of a sample's nodes and edges, flat, from matrices that go by node id and edge id. */
export function gatherFeatures<S extends Shape, Given = unknown>(
  graph: AnyGraph<S> | PagedGraph<S>,
  sample: Pick<Subgraph<NoInfer<S>>, "nodes" | "edges">,
  features: Inferring<Given, Features<NoInfer<S>>>,
): GatheredFeatures<S, Given> {
  const layout = layoutOf(graph);
  return gatherFromLists(layout, sample, checkFeatures(layout, features)) as GatheredFeatures<S, Given>;
}
