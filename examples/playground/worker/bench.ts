// Runs the benchmark at the scale it is sent. It has a worker of its own, so the page can stop it.
import { cases } from "../../../src/bench/cases/index.js";
import { Inputs } from "../../../src/bench/inputs.js";
import { measure } from "../../../src/bench/run.js";
import { runsInOneThread } from "../bench-cases.js";
import { type BenchReport, problemOf } from "../protocol.js";

const chosen = Object.entries(cases).filter(([name]) => runsInOneThread(name));
const report = (message: BenchReport): void => self.postMessage(message);

self.addEventListener("message", async ({ data: scale }: MessageEvent<number>) => {
  const inputs = new Inputs(scale);
  try {
    for (const [i, [name, benchCase]] of chosen.entries()) {
      report({ measurement: await measure(name, benchCase, inputs), done: i + 1, total: chosen.length });
    }
  } catch (error) {
    report({ error: problemOf(error).text });
  }
});
