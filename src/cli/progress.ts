import { SingleBar } from "cli-progress";
import { printable } from "../io/printable.js";

export interface Progress {
  /** A new label stays. */
  update(done: number, total: number, label?: string): void;
  stop(): void;
}

/** A bar on standard error, if that is a terminal. It appears at the first update and leaves no trace. */
export function progressBar(label: string): Progress {
  const bar = new SingleBar({
    format: "{label} [{bar}] {percentage}%",
    clearOnComplete: true,
    linewrap: null,
  });
  let isStarted = false;
  return {
    update(done, total, newLabel) {
      if (!isStarted) bar.start(total, done, { label: printable(label) });
      isStarted = true;
      bar.setTotal(total);
      bar.update(done, newLabel ? { label: newLabel } : {});
    },
    stop: () => bar.stop(),
  };
}
