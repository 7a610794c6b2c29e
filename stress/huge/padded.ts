// The indexes that a huge graph has no room for. Here 2 GiB of unused attributes push a modest graph's weights, times,
// labels, indexes and scratch to high addresses, which must change no result.
import assert from "node:assert/strict";
import { check, withCommas } from "../support/check.js";
import { digest } from "../support/digest.js";
import { makeFixture } from "../support/fixture.js";
import { type Calls, localCalls, wholeGraphCalls } from "../support/graph-calls.js";
import { peakMb } from "../support/meters.js";
import { TWO_GIB } from "./saved-columns.js";

function callsWith(paddingBytes: number): Calls {
  const fixture = makeFixture(20_000, 200_000, paddingBytes);
  return { ...localCalls(fixture, 512), ...wholeGraphCalls(fixture) };
}

await check("calls give the same results above 2 GiB as below", async () => {
  const [low, high] = [callsWith(0), callsWith(TWO_GIB + 2 ** 20)];
  assert.ok(peakMb() * 1e6 > 2 * TWO_GIB, "the two padded graphs do not take 2 GiB each");
  const names = Object.keys(low);
  const differing: string[] = [];
  for (const name of names)
    for (const seed of [1, 2])
      if (digest(await low[name](seed)) !== digest(await high[name](seed))) differing.push(name);
  assert.deepEqual(differing, []);
  return `${names.length} kinds of call`;
});
console.log(`peak memory ${withCommas(peakMb())} MB`);
