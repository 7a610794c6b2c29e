// Calls real kernels with wrong addresses and lengths, to show that the checks are on.
import assert from "node:assert/strict";
import { WalkPlan } from "../../../src/engine/boundary.js";
import { Call } from "../../../src/engine/call.js";
import { ABSENT, type Address } from "../../../src/engine/records.js";
import { Graph } from "../../../src/graph/graph.js";
import type { GraphCall } from "../../../src/graph/graph-call.js";
import { sortedOutEdges } from "../../../src/graph/out-edges.js";
import { storeOf } from "../../../src/graph/reader.js";
import { graphKernels, walkKernels } from "../../../src/kernels.js";
import { monitor } from "./shadow.js";

type Misuse = [what: string, message: RegExp, run: (call: GraphCall) => unknown];

const ids = (call: Call, ...values: number[]): Address<Int32Array> => call.copyIn(Int32Array.from(values));

const MISUSES: Misuse[] = [
  [
    "a read one past the end",
    /read of 4 bytes .* 0 bytes past/,
    (call) => call.kernels(graphKernels).offsetsAreValid(ids(call, 0, 1, 2), 3, 2),
  ],
  [
    "a read one before the start",
    /read of 4 bytes .* 4 bytes before/,
    (call) => call.kernels(graphKernels).offsetsAreValid((ids(call, 0, 1, 2) - 4) as Address<Int32Array>, 2, 2),
  ],
  [
    "a vector read past the spare bytes",
    /vectorRead of 16 bytes .* 16 bytes past/,
    (call) => call.kernels(graphKernels).allInRange(ids(call, 0, 0, 0, 0), 9, 0, 2 ** 31 - 1),
  ],
  [
    "a read from one section into the next",
    /read of 4 bytes .* 0 bytes past/,
    (call) => call.kernels(graphKernels).offsetsAreValid(call.addressOf(call.layout.offsets), 4, 4),
  ],
  [
    "a fill past the end",
    /bulkWrite of 4 bytes/,
    (call) => {
      const plan = { numSteps: 0, steps: undefined, stepsLength: 0, stopChances: undefined, stopChancesLength: 0 };
      const settings = call.write(WalkPlan, { ...plan, rootType: 0, restartChance: 0, p: 1, q: 1, seed: 0 });
      const tooShort = call.allocateBytes(3) as Address<Int32Array>;
      call
        .kernels(walkKernels)
        .walk(call.kernels(walkKernels).createWalker(call.graph, settings), ids(call, 0), 0, 1, tooShort, ABSENT);
    },
  ],
  [
    "a write to a finished graph",
    /write .* read-only/,
    ({ kernels, graph }) => kernels(graphKernels).numberEdgesByPosition(graph),
  ],
  [
    "a write to a finished index",
    /write .* read-only/,
    (call) => call.kernels(graphKernels).transpose(call.graph, call.find(sortedOutEdges(call.layout.relations[0]))),
  ],
  [
    "a read of scratch after its call",
    /read of 4 bytes/,
    ({ kernels, memory }) =>
      kernels(graphKernels).offsetsAreValid(
        new Call(memory).run((ended) => ids(ended, 0, 1)),
        1,
        1,
      ),
  ],
];

/** Returns how many misuses were caught, and throws if one was not. */
export function proveChecks(): number {
  const store = storeOf(Graph.fromEdges({ src: [0, 1, 2, 0], dst: [1, 2, 0, 2] }));
  for (const [what, message, run] of MISUSES) {
    assert.throws(() => store.use(run), message, `the checked build missed ${what}`);
    monitor.fault = undefined;
  }
  return MISUSES.length;
}
