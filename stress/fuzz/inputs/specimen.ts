// A graph to call samplers on: one copy in each build, and its model.
import { inspect } from "node:util";
import type { Graph, Ids } from "hopkit";
import { type Build, PerBuild, release } from "../builds.js";
import { type Dice, times } from "../dice.js";
import type { Edge, Keyed, Model, NodeType, Relation } from "../oracle/model.js";
import { readSaved } from "../oracle/read-saved.js";
import type { TimeAttributes } from "../oracle/time.js";
import { drawIds, dressIds, largest } from "./arrays.js";
import { markDates } from "./damaged-graphs.js";
import { drawFromCsc, drawFromEdges, drawFromRelations, type Scale } from "./graphs.js";

/** About the most edges that a sample should have, to keep a call and its oracle quick. */
export const MOST_SAMPLED = 30_000;

export class Specimen extends PerBuild {
  readonly model: Model;
  readonly mostInEdges: number;
  readonly #graphs = new Map<Build, Graph>();

  constructor(
    readonly bytes: Uint8Array,
    private readonly make: (build: Build) => Graph = ({ exports }) => exports.Graph.fromBytes(bytes),
  ) {
    super();
    this.model = readSaved(bytes);
    this.mostInEdges = largest(this.model.relations.flatMap(({ into }) => into.map(({ length }) => length)));
  }

  makeFor(build: Build): Graph {
    const graph = this.#graphs.get(build) ?? this.make(build);
    this.#graphs.set(build, graph);
    return graph;
  }

  get isLive(): boolean {
    return this.makeFor(release) instanceof release.exports.LiveGraph;
  }

  [inspect.custom](): string {
    const { numNodes, numEdges } = this.model;
    if (this.bytes.length > 3000) return `a graph of ${numNodes} nodes and ${numEdges} edges`;
    return `Graph.fromBytes(Buffer.from("${Buffer.from(this.bytes).toString("base64")}", "base64"))`;
  }
}

export function drawSpecimen(dice: Dice, scale: Scale): Specimen {
  const [method, draw] = dice.pick([
    ["fromEdges", drawFromEdges],
    ["fromRelations", drawFromRelations],
    ["fromRelations", drawFromRelations],
    ["fromCSC", drawFromCsc],
  ] as const);
  const args = draw(dice, scale);
  const make = ({ exports }: Build): Graph => Reflect.apply(exports.Graph[method], exports.Graph, args);
  const bytes = make(release).toBytes();
  return dice.chance(0.25) ? new Specimen(markDates(bytes)) : new Specimen(bytes, make);
}

/** Nothing if the graph has no attribute. */
export function drawTimeAttributes(dice: Dice, model: Model): TimeAttributes | undefined {
  const names = [model, ...model.types].flatMap((owner) => [...owner.attributes.keys()]);
  if (names.length === 0) return undefined;
  const listed = times(dice.between(1, 2), () => dice.pick(names));
  const others = [...new Set(names)].filter((name) => !listed.includes(name));
  return { attribute: listed.length > 1 ? listed : listed[0], ignore: dice.maybe(() => others) };
}

/** A bare value for a homogeneous graph, and otherwise a record that leaves some items out. */
export function drawKeyed<Item extends NodeType | Relation, Value>(
  dice: Dice,
  model: Model,
  items: Item[],
  valueFor: (item: Item) => Value,
): Keyed<Value> {
  if (!model.heterogeneous) return valueFor(items[0]);
  const kept = items.filter(() => !dice.chance(0.25));
  return Object.fromEntries(kept.map((item) => [drawName(dice, model, item), valueFor(item)]));
}

/** The full name, or a relation's bare name if that is unique. */
export function drawName(dice: Dice, { relations }: Model, item: NodeType | Relation): string {
  if (!("bareName" in item) || dice.chance()) return item.name;
  const namesakes = relations.filter(({ name, bareName }) => bareName === item.bareName || name === item.bareName);
  return namesakes.length === 1 ? item.bareName : item.name;
}

export function drawNodes(dice: Dice, { count }: NodeType, most = 1100): Ids {
  const limit = Math.ceil(Math.min(most, 1100));
  return dressIds(dice, drawIds(dice, Math.max(dice.size(limit), dice.below(3)), count));
}

/** Few enough that all their in-edges make a sample of bounded size. */
export function drawTargets(dice: Dice, graph: Specimen, type: NodeType): Ids {
  return drawNodes(dice, type, MOST_SAMPLED / Math.max(1, graph.mostInEdges));
}

/** An attribute that is fit for use as weights, or none. */
export function drawWeightsName(dice: Dice, { attributes, relations }: Model): string | undefined {
  const isFit = (name: string): boolean =>
    relations.every(({ edges, attributes: own }) => {
      const values = own.get(name);
      return !values || edges.every(({ at }) => values[at] >= 0 && Number.isFinite(values[at]));
    });
  return dice.maybe(() => dice.pick([...attributes.keys()].filter(isFit)));
}

/** Edges may repeat. */
export function drawEdges(dice: Dice, { edges }: Relation, most: number): Edge[] {
  const bulk = dice.bulk();
  return times(edges.length > 0 ? dice.size(most) : 0, () => bulk.pick(edges));
}

/** The ids of some edges, and now and then ids that no edge has. */
export function drawExclude(dice: Dice, model: Model): Keyed<Ids> | undefined {
  const bulk = dice.bulk();
  const draw = (relation: Relation): Ids => {
    const ids = drawEdges(bulk, relation, 300).map(({ id }) => (bulk.chance(0.1) ? bulk.below(relation.idLimit) : id));
    return dressIds(bulk, ids);
  };
  return dice.maybe(() => drawKeyed(bulk, model, model.relations, draw));
}
