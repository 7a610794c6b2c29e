// A million mixed calls, one in ten invalid.
import assert from "node:assert/strict";
import * as hopkit from "hopkit";
import { seededRandom } from "../../src/bench/random.js";
import { check, withCommas } from "../support/check.js";
import { makeFixture } from "../support/fixture.js";
import { type Calls, localCalls, wholeGraphCalls } from "../support/graph-calls.js";
import { collect } from "../support/meters.js";
import { FirstResults } from "./first-results.js";
import { expectFlat } from "./flatness.js";
import { type InvalidCall, invalidCalls } from "./invalid-calls.js";
import { copyingCalls, graphlessCalls } from "./other-calls.js";

const NUM_CALLS = 1_000_000;
const CALLS_PER_READING = 100_000;
/** By then the code is compiled, every index is built, and the common memory has been full. */
const FIRST_READING = 200_000;
/** Common memories fill and are dropped, which alone moves a reading by 48 MiB. A leak of 80 bytes a call would show. */
const ALLOWANCE_MB = 64;
const NUM_SEEDS = 8;

// The large graphs have memories of their own, and the small ones share the common memory.
const [small, large] = [makeFixture(60, 200), makeFixture(20_000, 150_000)];
/** Dear calls get a small share, so that a million take minutes. */
const groups: { name: string; share: number; calls: Calls }[] = [
  { name: "small graphs", share: 0.35, calls: localCalls(small, 4) },
  { name: "large graphs", share: 0.35, calls: localCalls(large, 4) },
  { name: "whole small graphs", share: 0.15, calls: { ...wholeGraphCalls(small), ...copyingCalls(small) } },
  { name: "small arrays", share: 0.148, calls: graphlessCalls(120) },
  { name: "whole large graphs", share: 0.001, calls: { ...wholeGraphCalls(large), ...copyingCalls(large) } },
  { name: "large arrays", share: 0.001, calls: graphlessCalls(24_000) },
];
const menu = groups.flatMap(({ name, share, calls }) =>
  Object.entries(calls).map(([key, call]) => ({
    key: `${key} on ${name}`,
    call,
    share: share / Object.keys(calls).length,
  })),
);
const invalid = [small, large].flatMap(invalidCalls);
const random = seededRandom(1);

function pickValid(): (typeof menu)[number] {
  let left = random();
  for (const entry of menu) {
    left -= entry.share;
    if (left < 0) return entry;
  }
  return menu[0];
}

async function expectRefused([code, call]: InvalidCall): Promise<void> {
  try {
    await call();
  } catch (error) {
    if (error instanceof hopkit.HopkitError && error.code === code) return;
    throw error;
  }
  assert.fail(`${call} did not throw`);
}

function publicFunctions(): string[] {
  const methods = [hopkit, hopkit.Graph, hopkit.Graph.prototype, Object.getPrototypeOf(hopkit.Graph.prototype)].flatMap(
    (owner) => Object.getOwnPropertyNames(owner).filter((name) => typeof Reflect.get(owner, name) === "function"),
  );
  return methods.filter((name) => !["Graph", "LiveGraph", "HopkitError", "constructor"].includes(name));
}

await check("the mix has every public function of the core", () => {
  const called = new Set(menu.map(({ key }) => key.split(" ")[0]));
  assert.deepEqual(called, new Set(publicFunctions()));
  return `${called.size} functions, in ${menu.length} valid and ${invalid.length} invalid calls`;
});

await check(`${withCommas(NUM_CALLS)} calls, one in ten invalid`, async () => {
  const results = new FirstResults();
  const readings: number[] = [];
  for (let count = 1; count <= NUM_CALLS; count++) {
    if (count % 10 === 0) {
      await expectRefused(invalid[Math.floor(random() * invalid.length)]);
    } else {
      const { key, call } = pickValid();
      const seed = Math.floor(random() * NUM_SEEDS);
      results.expectSame(`${key} with seed ${seed}`, await call(seed));
    }
    if (count >= FIRST_READING && count % CALLS_PER_READING === 0) readings.push(await collect());
  }
  return `${withCommas(results.numCompared)} results unchanged; memory ${expectFlat(readings, ALLOWANCE_MB)}`;
});
