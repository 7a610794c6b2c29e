// How many threads a command uses.
import { Option } from "commander";
import { checkInteger } from "../check/values.js";
import { MOST_WORKERS } from "../loader/crew.js";
import { Pool } from "../loader/node.js";
import { parseNumber } from "./flags.js";

export interface WorkerFlags {
  workers?: number;
}

/** Below this, starting threads and sharing the graph with them cost more than they save. */
const LEAST_POOLED_SECONDS = 0.4;

export const workersOption = (): Option =>
  new Option("--workers <n>", "threads to work on, or 0 for none (default: one a core, for a large job)").argParser(
    parseNumber,
  );

/** For a job that would take about `seconds` on one thread. */
export function countWorkers({ workers }: WorkerFlags, seconds: number): number {
  if (workers !== undefined) return checkInteger(workers, "workers", 0, MOST_WORKERS);
  const numCores = new Pool().workers;
  return numCores > 1 && seconds >= LEAST_POOLED_SECONDS ? numCores : 0;
}

/** Gives `use` no pool if the job is to stay on this thread. */
export async function withPool<Result>(
  flags: WorkerFlags,
  seconds: number,
  use: (pool: Pool | undefined) => Promise<Result>,
): Promise<Result> {
  const workers = countWorkers(flags, seconds);
  const pool = workers > 0 ? new Pool({ workers }) : undefined;
  try {
    return await use(pool);
  } finally {
    await pool?.close();
  }
}
