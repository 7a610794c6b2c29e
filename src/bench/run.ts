import { Bench } from "tinybench";
import type { Case } from "./case.js";
import type { Inputs } from "./inputs.js";

export interface Measurement {
  case: string;
  medianMs: number;
  /** The median absolute deviation. */
  spreadMs: number;
  calls: number;
  unit: string;
  itemsPerCall: number;
  itemsPerSecond: number;
}

export async function measure(name: string, { unit, prepare }: Case, inputs: Inputs): Promise<Measurement> {
  const cleanUps: (() => Promise<void>)[] = [];
  const call = prepare(inputs, (cleanUp) => cleanUps.push(cleanUp));
  let calls = 0;
  let items = 0;
  // The warm-up also builds any lazy index.
  const bench = new Bench({ time: 600, iterations: 5, warmupTime: 150, warmupIterations: 2, throws: true });
  bench.add(name, async () => {
    items += await call(calls++);
  });
  const [{ result }] = await bench.run().finally(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));
  if (result.state !== "completed") throw new Error(`the case ${name} did not complete`);
  const { p50, mad, samplesCount } = result.latency;
  const itemsPerCall = items / calls;
  return {
    case: name,
    medianMs: p50,
    spreadMs: mad,
    calls: samplesCount,
    unit,
    itemsPerCall,
    itemsPerSecond: (1000 * itemsPerCall) / p50,
  };
}
