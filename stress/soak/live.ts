// A window that slides over a live graph, with every index in use, and live graphs that are made and dropped.
import assert from "node:assert/strict";
import { HopkitError, LiveGraph } from "hopkit";
import { seededRandom } from "../../src/bench/random.js";
import { check, withCommas } from "../support/check.js";
import { type Fixture, makeFixture } from "../support/fixture.js";
import { localCalls } from "../support/graph-calls.js";
import { collect } from "../support/meters.js";
import { expectFlat } from "./flatness.js";
import { expectFlatRounds, NUM_ROUNDS } from "./rounds.js";

const [NUM_NODES, WINDOW, BATCH, NUM_WINDOWS] = [5000, 50_000, 250, 40];
const WINDOWS_PER_READING = 8;
const ALLOWANCE_MB = 24;

const fixture = makeFixture(NUM_NODES, WINDOW);
const random = seededRandom(1);

function events(firstId: number) {
  const ids = (): Int32Array => new Int32Array(BATCH).map(() => NUM_NODES * random() ** 2);
  const floats = (): Float32Array => new Float32Array(BATCH).map(random);
  const time = floats().map((jitter, i) => (firstId + i + 50 * jitter) / (WINDOW * NUM_WINDOWS));
  return { src: ids(), dst: ids(), attributes: { weight: floats(), negative: floats(), time } };
}

await check(`${withCommas(WINDOW * NUM_WINDOWS)} edges through a window of ${withCommas(WINDOW)}`, async () => {
  const [social, shop] = [new LiveGraph(fixture.social), new LiveGraph(fixture.shop)];
  const callsOn = (graphs: object) => localCalls({ ...fixture, ...graphs } as Fixture, 4);
  // These name edges that soon leave the window.
  const { sampleLinks: _, endpoints: __, ...calls } = callsOn({ social, shop });
  const names = Object.keys(calls);
  const readings: number[] = [];
  for (let id = WINDOW, round = 0; id < WINDOW * (NUM_WINDOWS + 1); id += BATCH, round++) {
    const oldest = new Int32Array(BATCH).map((_, i) => id - WINDOW + i);
    for (const [live, relation] of [[social], [shop, "buys"]] as [LiveGraph, string?][]) {
      const edges = events(id);
      assert.throws(() => live.addEdges({ ...edges, dst: edges.dst.with(-1, NUM_NODES) }, relation), HopkitError);
      assert.equal(live.addEdges(edges, relation)[0], id);
      live.removeEdges(oldest, relation);
    }
    calls[names[round % names.length]](round);
    if ((id + BATCH - WINDOW) % (WINDOW * WINDOWS_PER_READING) === 0) readings.push(await collect());
  }
  // Only now, since the copies of small snapshots fill a common memory.
  const expected = callsOn({ social: social.snapshot(), shop: shop.snapshot() });
  for (const name of ["sampleNeighbors last", "sampleNeighbors weighted", "inducedSubgraph"])
    assert.deepEqual(calls[name](1), expected[name](1));
  return `memory ${expectFlat(readings, ALLOWANCE_MB)}`;
});

// What is left may include a common memory's 48 MiB of copies of the snapshots.
await check(`${NUM_ROUNDS} live graphs made, changed and dropped`, () =>
  expectFlatRounds({ peakMb: 200, leftMb: 72 }, (round) => {
    const live = new LiveGraph(fixture.social);
    const [node] = live.addNodes([`new ${round}`]);
    live.addEdges(events(WINDOW));
    live.removeNodes([round, node]);
    assert.equal(live.snapshot().inDegrees()[round], 0);
  }),
);
