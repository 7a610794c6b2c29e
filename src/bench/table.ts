import type { Measurement } from "./run.js";

const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });

function line(name: string, median: string, spread: string, throughput: string): string {
  return `${name.padEnd(20)}${median.padStart(12)}${spread.padStart(9)}   ${throughput}`;
}

export const TABLE_HEAD = line("case", "median", "spread", "throughput");

export function tableRow({ case: name, medianMs, spreadMs, itemsPerSecond, unit }: Measurement): string {
  const median = medianMs < 1 ? `${precise.format(1000 * medianMs)} µs` : `${precise.format(medianMs)} ms`;
  const throughput =
    unit === "bytes" ? `${precise.format(itemsPerSecond / 1e6)} MB/s` : `${compact.format(itemsPerSecond)} ${unit}/s`;
  return line(name, median, `±${((100 * spreadMs) / medianMs).toFixed(1)}%`, throughput);
}
