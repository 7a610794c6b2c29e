// What a change to a live graph costs, in time and memory. An argument names one of the PARTS.
// Each part has a process to itself, so that its memory is its own.
import { execFileSync } from "node:child_process";
import { Graph, type Heterogeneous, LiveGraph, sampleNeighbors } from "hopkit";
import { endpoints } from "../../src/bench/random.js";
import { median, milliseconds, random, residentMegabytes } from "../meters.js";

type Ratings = Heterogeneous<"user" | "item", "user:rates:item" | "item:rev_rates:user">;
type AnyRatings = Graph<Ratings> | LiveGraph<Ratings>;

const [NUM_USERS, NUM_ITEMS, NUM_EDGES, BATCH] = [800_000, 200_000, 10_000_000, 1000];
/** One rating in ten is of this item. */
const HUB = 0;
/** Rating `id` is made at `START + id` seconds, which a float32 cannot hold. */
const START = 1.7e9;

const userLabel = (id: number): string => `user-${id}`;
const itemLabel = (id: number): string => `item-${id}`;
const users = endpoints(NUM_USERS, NUM_EDGES, 1.1, 1);
const items = endpoints(NUM_ITEMS, NUM_EDGES, 1.7, 2).map((item, id) => (id % 10 === 0 ? HUB : item));
const below = (bound: number): number => Math.floor(random() * bound);
const timesFrom = (id: number, count: number): Float64Array => new Float64Array(count).map((_, i) => START + id + i);
const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
const show = (ms: number): string => (ms < 1 ? `${(1000 * ms).toFixed(0)} µs` : `${ms.toFixed(1)} ms`);
const spread = (times: number[]): string =>
  `median ${show(percentile(times, 0.5))}, 99% ${show(percentile(times, 0.99))}, longest ${show(percentile(times, 1))}`;

function prepareBuild(numEdges: number): () => Graph<Ratings> {
  const user = Array.from({ length: NUM_USERS }, (_, id) => userLabel(id));
  const item = Array.from({ length: NUM_ITEMS }, (_, id) => itemLabel(id));
  const [src, dst] = [users, items].map((ids) => ids.subarray(0, numEdges));
  const rates = { src, dst, attributes: { time: timesFrom(0, numEdges) } };
  return () => Graph.fromRelations({ "user:rates:item": rates }, { labels: { user, item }, addReverse: true });
}

const LATEST = { fanouts: [10, 10], method: "last", time: { attribute: "time", until: 2 * START } } as const;

/** With its time index, which every change must then keep up. */
function indexed<Kind extends AnyRatings>(graph: Kind): Kind {
  sampleNeighbors(graph as AnyRatings, { item: [HUB] }, LATEST);
  return graph;
}

const makeLive = (numEdges: number): LiveGraph<Ratings> => indexed(new LiveGraph(prepareBuild(numEdges)()));

/** By label, and as skewed as the first ones. `newShare` of them are by users not seen before. */
function ratings(firstId: number, count: number, newShare = 0) {
  const src = Array.from({ length: count }, (_, i) =>
    userLabel(random() < newShare ? firstId + i : users[below(NUM_EDGES)]),
  );
  const dst = Array.from({ length: count }, () => itemLabel(items[below(NUM_EDGES)]));
  return { src, dst, attributes: { time: timesFrom(firstId, count) } };
}

function events(): void {
  const build = prepareBuild(NUM_EDGES);
  const rebuild = Math.min(...[0, 1].map(() => milliseconds(() => indexed(build()))));
  console.log(`a rebuild from ids, with its time index: ${show(rebuild)}`);
  const graph = build();
  let live!: LiveGraph<Ratings>;
  console.log(
    `new LiveGraph, with its time index: ${show(milliseconds(() => (live = indexed(new LiveGraph(graph)))))}`,
  );

  const targets = {
    "an item": () => 1 + below(NUM_ITEMS - 1),
    "a popular item": () => items[below(NUM_EDGES)],
    "the hub": () => HUB,
  };
  for (const [name, drawItem] of Object.entries(targets)) {
    const times = Array.from({ length: 20_000 }, () => {
      const [item, id] = [drawItem(), live.numEdges("rates")];
      const edge = { ...ratings(id, 1), dst: [itemLabel(item)] };
      return milliseconds(() => {
        live.addEdges(edge, "rates");
        const { edges } = sampleNeighbors(live, { item: [item] }, LATEST);
        if (!edges["user:rates:item"].ids.includes(id)) throw new Error(`the sample lacks edge ${id}`);
      });
    });
    const gain = Math.round(rebuild / median(times)).toLocaleString("en");
    console.log(`an edge to ${name}, then a sample that holds it: ${spread(times)} (${gain} times a rebuild's speed)`);
  }
}

async function compareWithSnapshot(live: LiveGraph<Ratings>, megabytesBefore: number): Promise<void> {
  const withLive = await residentMegabytes();
  const start = performance.now();
  const snapshot = live.snapshot();
  console.log(`snapshot(): ${show(performance.now() - start)}`);
  indexed(snapshot);
  const [own, packed] = [withLive - megabytesBefore, (await residentMegabytes()) - withLive];
  console.log(
    `memory: ${own.toFixed(0)} MB, against the snapshot's ${packed.toFixed(0)} (${(own / packed).toFixed(2)}x)`,
  );

  const kinds = { last: LATEST, timed: { ...LATEST, method: undefined }, uniform: { fanouts: [10, 10] } };
  for (const [name, options] of Object.entries(kinds)) {
    for (const [size, count] of [
      [1, 10_000],
      [1024, 60],
    ]) {
      const time = (graph: AnyRatings): number => {
        const user = new Int32Array(size).map(() => below(NUM_USERS));
        return milliseconds(() => sampleNeighbors(graph, { user }, options));
      };
      const rounds = Array.from({ length: count }, () => [live, snapshot].map(time));
      const [ours, theirs] = [0, 1].map((i) => median(rounds.map((round) => round[i])));
      console.log(`${name} sample of ${size}: ${show(ours)}, against ${show(theirs)} (${(ours / theirs).toFixed(2)}x)`);
    }
  }
}

const perSecond = (count: number, times: number[]): string =>
  Math.round((1000 * count) / times.reduce((sum, time) => sum + time)).toLocaleString("en");

async function batches(): Promise<void> {
  const before = await residentMegabytes();
  const live = makeLive(NUM_EDGES);
  const times = Array.from({ length: NUM_EDGES / BATCH }, (_, batch) => {
    const edges = ratings(NUM_EDGES + batch * BATCH, BATCH, 0.02);
    // The sample is on the clock, as it would pay for any index that the change had dropped.
    return milliseconds(() => live.addEdges(edges, "rates") && indexed(live));
  });
  console.log(`10M edges in batches of ${BATCH}: ${perSecond(NUM_EDGES, times)} a second; ${spread(times)}`);
  const slowest = [...times.keys()].sort((a, b) => times[b] - times[a]).slice(0, 5);
  console.log(`the longest pauses: ${slowest.map((batch) => `${show(times[batch])} at batch ${batch}`).join(", ")}`);
  await compareWithSnapshot(live, before);
}

function removal(): void {
  const live = makeLive(NUM_EDGES);
  console.log(
    `the first removal of an edge, which indexes the ids: ${show(milliseconds(() => live.removeEdges([0], "rates")))}`,
  );
  const edgeTimes = Array.from({ length: 5000 }, () =>
    milliseconds(() => live.removeEdges([below(NUM_EDGES)], "rates")),
  );
  console.log(`removing an edge: ${spread(edgeTimes)}`);
  const byHub: [number[], number[]] = [[], []];
  for (let round = 0; round < 2000; round++) {
    const user = below(NUM_USERS);
    const [hasHub] = live.hasEdges({ src: [user], dst: [HUB] }, "rates");
    byHub[hasHub].push(milliseconds(() => live.removeNodes([user], "user")));
  }
  console.log(`removing a user who has not rated the hub: ${spread(byHub[0])}`);
  console.log(`removing a user who has: ${spread(byHub[1])}`);
  console.log(`removing the hub: ${show(milliseconds(() => live.removeNodes([HUB], "item")))}`);
}

async function window(): Promise<void> {
  const length = NUM_EDGES / 10;
  const before = await residentMegabytes();
  const live = makeLive(length);
  const [times, megabytes]: number[][] = [[], []];
  for (let id = length; id < 11 * length; id += BATCH) {
    const edges = ratings(id, BATCH);
    const oldest = new Int32Array(BATCH).map((_, i) => id - length + i);
    times.push(
      milliseconds(() => {
        live.addEdges(edges, "rates");
        live.removeEdges(oldest, "rates");
        indexed(live);
      }),
    );
    if ((id + BATCH) % length === 0) megabytes.push(Math.round((await residentMegabytes()) - before));
  }
  console.log(`10M edges through a window of 1M: ${perSecond(NUM_EDGES, times)} a second; ${spread(times)}`);
  console.log(`MB after each of its lengths: ${megabytes.join(", ")}`);
  await compareWithSnapshot(live, before);
}

const PARTS = new Map(Object.entries({ events, batches, removal, window }));
const [script, name] = process.argv.slice(1);
if (name === undefined) {
  for (const part of PARTS.keys())
    execFileSync(process.execPath, [...process.execArgv, script, "live", part], { stdio: "inherit" });
} else {
  const run = PARTS.get(name);
  if (!run) throw new Error(`the parts are ${[...PARTS.keys()].join(", ")}`);
  await run();
}
