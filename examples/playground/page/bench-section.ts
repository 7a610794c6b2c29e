import type { Measurement } from "../../../src/bench/run.js";
import { DESCRIPTIONS } from "../bench-cases.js";
import type { BenchReport } from "../protocol.js";
import { find, html } from "./dom.js";
import { duration, percent, throughput } from "./format.js";
import { Status } from "./status.js";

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
  const [run, progress, table, rows] = [".primary", ".source", "table", "tbody"].map((name) => find(`#bench ${name}`));
  let worker: Worker | undefined;
  const stop = (): void => worker?.terminate();
  const status = new Status(find("#bench"), { stop, again: start });

  function measure(onEnd: () => void, onError: (text: string) => void): void {
    worker = new Worker(new URL("bench-worker.js", import.meta.url), { type: "module" });
    worker.onerror = () => onError("the benchmark could not be downloaded, or it stopped");
    worker.onmessage = ({ data }: MessageEvent<BenchReport>) => {
      if ("error" in data) return onError(data.error);
      table.hidden = false;
      rows.append(row(data.measurement));
      status.markFresh();
      progress.textContent = `Measured ${data.done} of ${data.total} cases.`;
      if (data.done === data.total) onEnd();
    };
    worker.postMessage(SCALE);
  }

  function start(): void {
    stop();
    rows.replaceChildren();
    void status.run(() => new Promise<void>(measure).finally(stop));
  }

  run.addEventListener("click", start);
}
