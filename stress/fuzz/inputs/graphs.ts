// Valid arguments for each way of building a graph.
import type { CscInput, EdgesInput, FromEdgesOptions, FromRelationsOptions } from "hopkit";
import { type Dice, times } from "../dice.js";
import type { RelationList } from "../oracle/contents.js";
import { drawIds, drawTimes, drawWeights, dressIds, largest, type Numbers, offsetsOf } from "./arrays.js";

/** "large" is past 4 MiB, where a graph gets a memory of its own. */
export type Scale = "tiny" | "usual" | "large";

const TYPE_NAMES = ["paper", "__proto__", "constructor", "author", "é 字", "length"];
const RELATION_NAMES = ["cites", "to:from", "__proto__", "toString", "likes"];
const LABELS = ["", "__proto__", "constructor", "0", "\ufeff", "é", "😀", "a,b\n"];

interface TypePlan {
  name: string;
  count: number;
  labels: string[] | undefined;
}

interface EdgePlan {
  name: string;
  bareName: string;
  source: TypePlan;
  target: TypePlan;
  src: number[];
  dst: number[];
}

function drawTypes(dice: Dice, scale: Scale, names: string[]): TypePlan[] {
  return names.map((name) => {
    const most = scale === "tiny" ? 9 : Math.floor(2100 / names.length);
    const count = scale === "large" ? dice.pick([300, 20_000, 70_000]) : dice.size(most);
    const labels = dice.maybe(() => times(count, (id) => LABELS[id] ?? `n${id}`), 0.25);
    return { name, count, labels };
  });
}

function drawEdges(dice: Dice, scale: Scale, types: TypePlan[], bareName: string, numRelations: number): EdgePlan {
  const [source, target] = [dice.pick(types), dice.pick(types)];
  const most = Math.ceil((scale === "tiny" ? 20 : dice.pick([600, 600, 5000])) / Math.sqrt(numRelations));
  const wanted = scale === "large" ? Math.ceil(270_000 / numRelations) : Math.max(dice.size(most), dice.size(most));
  const count = source.count * target.count === 0 ? 0 : wanted;
  const [src, dst] = [drawIds(dice, count, source.count), drawIds(dice, count, target.count)];
  if (source === target && dice.chance(0.3)) for (let i = 0; i < count; i += 3) src[i] = dst[i];
  return { name: `${source.name}:${bareName}:${target.name}`, bareName, source, target, src, dst };
}

/** A reverse that is built by hand. One that is known by its name may lack edges. */
function drawReverse(dice: Dice, plan: EdgePlan, isNamed: boolean): EdgePlan {
  const all = [...plan.src.keys()];
  const order = (dice.chance() ? dice.shuffled(all) : all).slice(isNamed ? dice.below(3) : 0);
  const [source, target, bareName] = [plan.target, plan.source, isNamed ? `rev_${plan.bareName}` : "turned"];
  const [src, dst] = [plan.dst, plan.src].map((ends) => order.map((i) => ends[i]));
  return { name: `${source.name}:${bareName}:${target.name}`, bareName, source, target, src, dst };
}

function drawPlan(dice: Dice, scale: Scale, addReverse = false): { types: TypePlan[]; lists: EdgePlan[] } {
  const types = drawTypes(dice, scale, dice.shuffled(TYPE_NAMES).slice(0, dice.pick([1, 2, 2, 3, 5])));
  const numRelations = dice.pick(scale === "usual" ? [1, 0, 2, 2, 3, 3, 4, 5, 9, 40, 260] : [1, 2, 3]);
  const lists = times(numRelations, (i) =>
    drawEdges(i < 5 ? dice : dice.bulk(), scale, types, RELATION_NAMES[i] ?? `r${i}`, numRelations),
  );
  if (lists.length > 0 && scale !== "large") {
    if (dice.chance(0.4)) lists.push(drawReverse(dice, lists[0], false));
    if (!addReverse && dice.chance(0.4)) lists.push(drawReverse(dice, lists[0], true));
  }
  return { types, lists };
}

export function drawAttributes(dice: Dice, count: number, scale?: Scale): Record<string, Numbers> {
  const attributes: [string, Numbers][] = [];
  if (dice.chance(0.7)) attributes.push(["w", drawWeights(dice, count)]);
  if (dice.chance(0.5)) attributes.push(["t", drawTimes(dice, count)]);
  if (dice.chance(0.1) || scale === "large") attributes.push(["__proto__", times(count, (i) => i % 7)]);
  return Object.fromEntries(attributes);
}

function edgeList(dice: Dice, { source, target, src, dst }: EdgePlan, scale: Scale): EdgesInput {
  const ends = ({ labels }: TypePlan, ids: number[]): EdgesInput["src"] =>
    labels && dice.chance() ? ids.map((id) => labels[id]) : dressIds(dice, ids);
  return { src: ends(source, src), dst: ends(target, dst), attributes: drawAttributes(dice, src.length, scale) };
}

function indptrOf(targets: number[], numColumns: number): number[] {
  const degrees = times(numColumns, () => 0);
  for (const target of targets) degrees[target]++;
  return offsetsOf(degrees);
}

export function drawFromEdges(dice: Dice, scale: Scale): [EdgesInput, FromEdgesOptions] {
  const [type] = drawTypes(dice, scale, ["node"]);
  const plan = drawEdges(dice, scale, [type], "edge", 1);
  const edges = edgeList(dice, plan, scale);
  const undirected = dice.maybe(() => dice.chance(0.9), 0.6);
  const { count, labels } = type;
  if (labels && dice.chance(0.3)) {
    const [src, dst] = [plan.src, plan.dst].map((ids) => ids.map((id) => labels[id]));
    return [{ ...edges, src, dst }, { undirected }];
  }
  const numNodes = dice.maybe(() => count, 0.7);
  const known = numNodes ?? labels?.length ?? largest([...plan.src, ...plan.dst]) + 1;
  return [edges, { numNodes, labels, nodeAttributes: dice.maybe(() => drawAttributes(dice, known)), undirected }];
}

export function drawFromRelations(dice: Dice, scale: Scale): [Record<string, RelationList>, FromRelationsOptions] {
  const addReverse = dice.chance();
  const { types, lists } = drawPlan(dice, scale, addReverse);
  const relations = lists.map((plan, i): [string, RelationList] => {
    const { name, source, target, src, dst } = plan;
    const own = i < 5 ? dice : dice.bulk();
    const { attributes, ...ends } = edgeList(own, plan, scale);
    const columns = own.maybe(() => ({ indptr: indptrOf(dst, target.count), indices: dressIds(own, src) }), 0.2);
    return [name, { ...(columns ?? ends), attributes, undirected: source === target && own.chance(0.3) }];
  });
  const byType = <Value>(valueFor: (type: TypePlan) => Value): Record<string, Value> =>
    Object.fromEntries(types.map((type) => [type.name, valueFor(type)]));
  const options = { labels: byType(({ labels }) => labels), addReverse };
  if (dice.chance(0.15)) return [Object.fromEntries(relations), options];
  const nodeAttributes = byType(({ count }) => dice.maybe(() => drawAttributes(dice, count)));
  return [Object.fromEntries(relations), { ...options, numNodes: byType(({ count }) => count), nodeAttributes }];
}

export function drawFromCsc(dice: Dice, scale: Scale): [CscInput] {
  const isTyped = dice.chance(0.6);
  const lone = drawTypes(dice, scale, isTyped ? [] : ["node"]);
  const { types, lists } = isTyped
    ? drawPlan(dice, scale)
    : { types: lone, lists: [drawEdges(dice, scale, lone, "edge", 1)] };
  const starts = offsetsOf(types.map(({ count }) => count));
  const numNodes = starts[types.length];
  const given = lists.flatMap(({ source, target, src, dst }, edgeType) =>
    src.map((id, i) => [starts[types.indexOf(source)] + id, starts[types.indexOf(target)] + dst[i], edgeType]),
  );
  // Such a graph can be matched, though it is not marked as undirected.
  const turned = !isTyped && dice.chance() ? given.map(([src, dst]) => [dst, src, 0]) : [];
  const edges = dice.shuffled([...given, ...turned]).sort((a, b) => a[1] - b[1]);
  const [sources, targets, edgeTypes] = times(3, (field) => edges.map((edge) => edge[field]));
  const csc = {
    indptr: dressIds(dice, indptrOf(targets, numNodes)),
    indices: dressIds(dice, sources),
    numNodes: dice.maybe(() => numNodes),
    edgeIds: dice.maybe(() => dressIds(dice, drawIds(dice, edges.length, 1 + dice.size(2 * edges.length)))),
    attributes: drawAttributes(dice, edges.length, scale),
  };
  if (!isTyped) return [csc];
  const bulk = dice.bulk();
  const typing = {
    nodeTypes: types.map(({ name }) => name),
    nodeTypeOffset: dressIds(dice, dice.chance() ? starts : starts.slice(0, -1)),
    edgeTypes: lists.map(({ name, bareName }) => (bareName.includes(":") || bulk.chance() ? name : bareName)),
    typePerEdge: dressIds(dice, edgeTypes),
  };
  return [{ ...csc, ...typing }];
}
