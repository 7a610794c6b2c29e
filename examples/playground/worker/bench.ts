// Runs the benchmark at the scale it is sent. It has a worker of its own, so the page can stop it.
import { graphCases } from "../../../src/bench/cases/graph.js";
import { pointCases } from "../../../src/bench/cases/points.js";
import { subgraphCases } from "../../../src/bench/cases/subgraphs.js";
import { walkCases } from "../../../src/bench/cases/walks.js";
import { Inputs } from "../../../src/bench/inputs.js";
import { measure } from "../../../src/bench/run.js";
import { type BenchReport, messageOf } from "../protocol.js";

const cases = Object.entries({ ...subgraphCases, ...walkCases, ...pointCases, ...graphCases });
const report = (message: BenchReport): void => self.postMessage(message);

self.addEventListener("message", async ({ data: scale }: MessageEvent<number>) => {
  const inputs = new Inputs(scale);
  try {
    for (const [i, [name, benchCase]] of cases.entries()) {
      report({ measurement: await measure(name, benchCase, inputs), done: i + 1, total: cases.length });
    }
  } catch (error) {
    report({ error: messageOf(error) });
  }
});
