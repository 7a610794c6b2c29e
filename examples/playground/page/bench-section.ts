import type { Measurement } from "../../../src/bench/run.js";
import { DESCRIPTIONS } from "../bench-cases.js";
import type { BenchReport } from "../protocol.js";
import { find, html } from "./dom.js";
import { duration, percent, throughput } from "./format.js";

const SCALE = 0.05;

function row({ case: name, medianMs, spreadMs, itemsPerSecond, unit }: Measurement): HTMLElement {
  // A call can be quicker than the browser's clock ticks.
  const cells =
    medianMs > 0
      ? [duration(medianMs), `±${percent(spreadMs / medianMs)}`, throughput(itemsPerSecond, unit)]
      : ["under one tick", "", ""];
  const title = html("th", { scope: "row" }, DESCRIPTIONS[name] ?? "", " ", html("code", { class: "case" }, name));
  return html("tr", {}, title, ...cells.map((text) => html("td", {}, text)));
}

export function setUpBenchmark(): void {
  const [toggle, status, table, rows] = ["button", ".source", "table", "tbody"].map((name) => find(`#bench ${name}`));
  let worker: Worker | undefined;

  function stop(message: string): void {
    worker?.terminate();
    worker = undefined;
    toggle.textContent = "Run the benchmark";
    status.textContent = message;
  }

  function show(report: BenchReport): void {
    if ("error" in report) {
      stop(`The benchmark failed: ${report.error}`);
      return;
    }
    table.hidden = false;
    rows.append(row(report.measurement));
    if (report.done === report.total) stop(`Finished all ${report.total} cases.`);
    else status.textContent = `Measured ${report.done} of ${report.total} cases…`;
  }

  function start(): void {
    rows.replaceChildren();
    toggle.textContent = "Stop";
    status.textContent = "Making the inputs…";
    worker = new Worker(new URL("bench-worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<BenchReport>) => show(data));
    worker.addEventListener("error", () => show({ error: "its worker could not be downloaded, or it stopped" }));
    worker.postMessage(SCALE);
  }

  toggle.addEventListener("click", () => (worker ? stop("Stopped.") : start()));
}
