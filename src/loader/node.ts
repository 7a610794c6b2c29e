// `hopkit/loader` on worker threads.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { runtime } from "./crew.js";

export * from "./index.js";

/** The files with a container's quota of processor time and its period, under cgroups 2 and 1. */
const QUOTA_FILES = [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]];

function coresInQuota(files: string[]): number {
  try {
    const [quota, period] = files
      .flatMap((file) => readFileSync(`/sys/fs/cgroup/${file}`, "utf8").split(" "))
      .map(Number);
    return quota > 0 ? Math.ceil(quota / period) : Number.POSITIVE_INFINITY;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

// Node 20 counts the cores that the process may run on, but ignores a quota.
runtime.countCores = () => Math.min(availableParallelism(), ...QUOTA_FILES.map(coresInQuota));

runtime.spawn = (onReply, onDeath) => {
  // The parent's flags are not passed on, since some, such as --input-type, stop a worker from loading its file.
  const worker = new Worker(new URL("./worker.node.js", import.meta.url), { execArgv: [] });
  worker.on("message", onReply);
  worker.on("messageerror", (error) => onDeath(error.message));
  worker.on("error", (error) => onDeath(String(error)));
  worker.on("exit", (code) => onDeath(`it exited with code ${code}`));
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    async terminate() {
      worker.ref();
      await worker.terminate();
      return true;
    },
  };
};
