// Compares what a job costs on an awkward input with what it costs on a plain one.
import assert from "node:assert/strict";
import { check } from "./check.js";
import { processorMs } from "./meters.js";

const NUM_ROUNDS = 5;
const ROUND_MS = 100;

type Job = () => unknown;

async function msPerCall(job: Job): Promise<number> {
  const [start, deadline] = [processorMs(), performance.now() + ROUND_MS];
  let numCalls = 0;
  for (; numCalls === 0 || performance.now() < deadline; numCalls++) await job();
  return (processorMs() - start) / numCalls;
}

/** The two jobs take turns, and the best round of each counts, since noise only adds time. */
export function checkCost(what: string, mostTimes: number, prepare: () => { plain: Job; awkward: Job }): Promise<void> {
  return check(what, async () => {
    const { plain, awkward } = prepare();
    let [plainMs, awkwardMs] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
    for (let round = 0; round < NUM_ROUNDS; round++) {
      plainMs = Math.min(plainMs, await msPerCall(plain));
      awkwardMs = Math.min(awkwardMs, await msPerCall(awkward));
    }
    const measured = `${awkwardMs.toPrecision(3)} ms against ${plainMs.toPrecision(3)}`;
    assert.ok(awkwardMs <= mostTimes * plainMs, `${measured}, which is over ${mostTimes} times as long`);
    return measured;
  });
}
