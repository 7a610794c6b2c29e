// Replays 20,000 US flights of 2001, from the vega-datasets package, into a live graph that keeps the last week of them:
//
//   npm run example:live -- [--save flights.hopkit] [--stop-after 5000]
//
// With --save it keeps a snapshot in that file, and a later run carries on from there.
import { existsSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Graph, type Homogeneous, LiveGraph, personalizedPageRank, sampleNeighbors } from "hopkit";
import { loadGraph, saveGraph } from "hopkit/io";

const WINDOW_SECONDS = 7 * 24 * 3600;
const EVENTS_PER_SAVE = 2000;

const { values: flags } = parseArgs({ options: { save: { type: "string" }, "stop-after": { type: "string" } } });
const mostEvents = Number(flags["stop-after"] ?? Number.POSITIVE_INFINITY);
if (!(mostEvents >= 1)) {
  console.error(`--stop-after is ${flags["stop-after"]}, but must be a number of flights, from 1`);
  process.exit(1);
}

const file = new URL("../data/flights-20k.json", import.meta.resolve("vega-datasets"));
const flights = (JSON.parse(readFileSync(file, "utf8")) as Record<"date" | "origin" | "destination", string>[])
  .map((flight) => ({ ...flight, time: Date.parse(`${flight.date} UTC`) / 1000 }))
  .sort((a, b) => a.time - b.time);

const live = new LiveGraph(
  flags.save !== undefined && existsSync(flags.save)
    ? await loadGraph<Homogeneous>(flags.save)
    : Graph.fromEdges({ src: [], dst: [], attributes: { time: [] } }),
);

// Edge ids count up and are never used again, so a flight's id is its place in the list, and the graph itself says
// where to carry on.
const first = live.edges().ids.reduce((next, id) => Math.max(next, id + 1), 0);
const last = Math.min(first + Math.floor(mostEvents), flights.length);
let oldest = first - live.numEdges();
if (first > 0) console.log(`Carrying on after flight ${first} of ${flights.length}.`);

const microseconds = { change: [] as number[], sample: [] as number[], PageRank: [] as number[] };
function timed<Result>(step: keyof typeof microseconds, run: () => Result): Result {
  const start = performance.now();
  const result = run();
  microseconds[step].push(1000 * (performance.now() - start));
  return result;
}

const start = performance.now();
for (let id = first; id < last; id++) {
  const { origin, destination, time, date } = flights[id];
  timed("change", () => {
    live.addEdges({ src: [origin], dst: [destination], attributes: { time: [time] } });
    const expired: number[] = [];
    while (flights[oldest].time <= time - WINDOW_SECONDS) expired.push(oldest++);
    live.removeEdges(expired);
  });
  const airport = live.idsOf([destination]);
  const options = { fanouts: [5, 5], method: "last", time: { attribute: "time", until: time } } as const;
  const { nodes, edges, edgesPerHop } = timed("sample", () => sampleNeighbors(live, airport, options));
  const ranked = timed("PageRank", () => personalizedPageRank(live, airport, { count: 5, tolerance: 1e-4 }));

  const isLast = id === last - 1;
  if (flags.save !== undefined && (isLast || (id + 1) % EVENTS_PER_SAVE === 0))
    await saveGraph(live.snapshot(), flags.save);
  if (!isLast) continue;
  const origins = live.labelsOf(edges.src.subarray(0, edgesPerHop[0]).map((row) => nodes[row]));
  console.log(`At ${date}, the window holds ${live.numEdges()} flights, and ${live.numNodes()} airports are known.`);
  console.log(`The latest flights to ${destination} are from ${origins.join(", ")}.`);
  console.log(`PageRank from ${destination} ranks ${live.labelsOf(ranked.nodes).join(", ")} first.`);
}

if (last > first) {
  const perSecond = Math.round((1000 * (last - first)) / (performance.now() - start));
  console.log(`\n${last - first} events, each with a sample and a PageRank query: ${perSecond} a second`);
  for (const [step, times] of Object.entries(microseconds)) {
    times.sort((a, b) => a - b);
    const parts = [50, 90, 99].map(
      (rank) => `p${rank} ${times[Math.ceil((rank * times.length) / 100) - 1].toFixed(0)} µs`,
    );
    console.log(`${step.padEnd(9)} ${parts.join(", ")}`);
  }
}
