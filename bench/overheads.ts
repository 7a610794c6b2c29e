// Whether calls pay only for what they touch: npm run bench:overheads [-- part of a name ...]
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import {
  Graph,
  type Heterogeneous,
  type Homogeneous,
  randomWalk,
  sampleLinks,
  sampleNegatives,
  sampleNeighbors,
} from "hopkit";
import { Loader } from "hopkit/loader";
import { median, milliseconds, random, randomEdges } from "./meters.js";

const typical = (call: () => unknown, times = 101): number =>
  median(Array.from({ length: times }, () => milliseconds(call)));
const ms = (time: number): string => `${Number(time.toPrecision(2))} ms`;

function knowledgeGraph(numNodes: number, numRelations: number, edgesEach: number): Graph<Heterogeneous> {
  const relations = Array.from({ length: numRelations }, (_, i) => [`n:r${i}:n`, randomEdges(numNodes, edgesEach)]);
  return Graph.fromRelations(Object.fromEntries(relations), { numNodes: { n: numNodes } });
}

function weighted(numNodes: number, numEdges: number): Graph<Homogeneous> {
  const attributes = { weight: new Float32Array(numEdges).map(random) };
  return Graph.fromEdges({ ...randomEdges(numNodes, numEdges), attributes }, { numNodes });
}

function emptyResult({ relations }: Graph): unknown {
  const edges = relations.map((name) => [
    name,
    { src: new Int32Array(), dst: new Int32Array(), ids: new Int32Array() },
  ]);
  return [Object.fromEntries(edges), Object.fromEntries(relations.map((name) => [name, [0, 0]]))];
}

async function manyRelations(numRelations: number): Promise<string> {
  const graph = knowledgeGraph(100_000, numRelations, Math.round(1e6 / numRelations));
  const options = { fanouts: [0, 0] };
  const byName = { fanouts: Object.fromEntries(graph.relations.map((name) => [name.split(":")[1], [0, 0]])) };
  const [call, named] = [options, byName].map((given) => typical(() => sampleNeighbors(graph, { n: [0] }, given)));
  const loader = new Loader(
    graph,
    { n: new Int32Array(41) },
    { sampler: "neighbors", options, batchSize: 1, workers: 1 },
  );
  const arrivals: number[] = [];
  for await (const _ of loader.epoch(0)) arrivals.push(performance.now());
  await loader.close();
  const onWorker = (arrivals[40] - arrivals[10]) / 30;
  return `${ms(call)}, against ${ms(typical(() => emptyResult(graph)))} to make its empty result; ${ms(named)} with fanouts by bare name; ${ms(onWorker)} on a worker`;
}

function listingEdges(): string {
  const [many, one] = [knowledgeGraph(1e6, 1000, 5000), knowledgeGraph(1e6, 1, 5e6)];
  const listAll = (graph: Graph): number =>
    milliseconds(() => graph.relations.map((relation) => graph.edges(relation)));
  const [first, ...later] = Array.from({ length: 6 }, () => listAll(many));
  const whole = median(Array.from({ length: 5 }, () => listAll(one)));
  return `${ms(median(later))} as 1,000 relations (${ms(first)} the first time), and ${ms(whole)} as one`;
}

function graphsInTurn(count: number, mebibytes: number): string {
  const graphs = Array.from({ length: count }, () => weighted(1000, Math.round((mebibytes * 2 ** 20) / 12)));
  const round = (): number =>
    milliseconds(() => graphs.map((graph) => randomWalk(graph, [0], { length: 80, weights: "weight" })));
  return Array.from({ length: 4 }, () => ms(round() / count)).join(", then ");
}

function firstLookUp(): string {
  const labels = Array.from({ length: 5e6 }, (_, id) => `node-${id}`);
  const graph = Graph.fromEdges({ src: [], dst: [] }, { labels });
  const before = process.memoryUsage().heapUsed;
  const time = milliseconds(() => graph.idsOf(["node-7"]));
  return `${ms(time)}, adding ${Math.max(0, Math.round((process.memoryUsage().heapUsed - before) / 1e6))} MB to the heap`;
}

async function longestStall(): Promise<string> {
  const graph = weighted(1e6, 1e7);
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(10);
  const options = { length: 10, weights: "weight", p: 2 };
  const loader = new Loader(graph, new Int32Array(4096), { sampler: "walks", options, batchSize: 256, workers: 2 });
  for await (const _ of loader.epoch(0));
  await loader.close();
  return ms(delays.max / 1e6);
}

/** Node 0 has a million edges, and node 1 the last 100. By default, half of the nodes have none. */
function withHub(numNodes = 2e6): Graph<Homogeneous> {
  const src = new Int32Array(1_000_100).map((_, id) => 2 + id);
  const attributes = { weight: new Float32Array(src.length).map(random) };
  return Graph.fromEdges(
    { src, dst: src.map((_, id) => Number(id >= 1e6)), attributes },
    { numNodes, undirected: true },
  );
}

function edgeOfHub(): string {
  const graph = withHub();
  const fanouts = [10];
  const calls: Record<string, (node: number, id: number) => unknown> = {
    excluding: (node, id) => sampleNeighbors(graph, [node], { fanouts, exclude: [id] }),
    hiding: (_, id) => sampleLinks(graph, { ids: [id] }, { sampler: "neighbors", options: { fanouts }, negatives: {} }),
    "hiding at its own time": (_, id) =>
      sampleLinks(graph, { ids: [id] }, { sampler: "neighbors", options: { fanouts, time: { attribute: "weight" } } }),
  };
  const compare = ([name, call]: [string, (typeof calls)[string]]): string => {
    const both = (): number[] => [typical(() => call(0, 500_000), 5001), typical(() => call(1, 1_000_050), 5001)];
    // The first round warms the compiler up.
    both();
    return `${name} ${both().map(ms).join(" against ")}`;
  };
  return Object.entries(calls).map(compare).join("; ");
}

function negativesOfFullHub(): string {
  const graph = withHub(1_000_102);
  const draw = (count: number): number => typical(() => sampleNegatives(graph, { src: [0], dst: [2] }, { count }), 11);
  return `${ms(draw(1))} for one, and ${ms(draw(1000))} for 1,000`;
}

function hubOfEveryRoot(): string {
  const graph = withHub();
  const roots = new Int32Array(100).map((_, i) => 2 + i);
  const pickers = { uniform: {}, weighted: { weights: "weight" }, LABOR: { method: "labor" } } as const;
  const compare = ([name, picker]: [string, (typeof pickers)[keyof typeof pickers]]): string => {
    const times = [true, false].map((disjoint) =>
      typical(() => sampleNeighbors(graph, roots, { fanouts: [10, 10], ...picker, disjoint }), 11),
    );
    return `${name} ${times.map(ms).join(" against ")}`;
  };
  return Object.entries(pickers).map(compare).join("; ");
}

const measures: Record<string, () => string | Promise<string>> = {
  "a loader's longest stall, starting weighted node2vec on 10M edges": longestStall,
  "one root at fanouts 0, 0 among 474 relations": () => manyRelations(474),
  "one root at fanouts 0, 0 among 10,000 relations": () => manyRelations(10_000),
  "listing 5M edges among 1M nodes": listingEdges,
  "a weighted walk on each of 12 graphs of 4.2 MiB in turn": () => graphsInTurn(12, 4.2),
  "a weighted walk on each of 12 graphs of 3.5 MiB in turn": () => graphsInTurn(12, 3.5),
  "a weighted walk on each of 200 graphs of 0.5 MiB in turn": () => graphsInTurn(200, 0.5),
  "an edge of a hub of 1M edges, against one of a node of 100": edgeOfHub,
  "negatives of a hub that is linked to all but 101 of 1M nodes": negativesOfFullHub,
  "100 roots that reach a hub of 1M edges, disjoint against joint": hubOfEveryRoot,
  "the first idsOf among 5M labels": firstLookUp,
};
const words = process.argv.slice(2);
for (const [name, measure] of Object.entries(measures))
  if (words.length === 0 || words.some((word) => name.includes(word))) console.log(`${name}: ${await measure()}`);
