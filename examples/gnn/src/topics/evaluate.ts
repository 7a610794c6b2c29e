// Looks for each held-out link in its sense's list.
import { recommend, type Scorer } from "./recommend.js";
import type { Task } from "./task.js";

/** Means over the held-out links. */
export interface Evaluation {
  isFirst: number;
  isListed: number;
  /** 1 / rank, and 0 for a topic that is not listed. */
  reciprocalRank: number;
}

export async function evaluate(task: Task, score: Scorer): Promise<Evaluation> {
  const { src, dst } = task.heldOut;
  const ranks = (await recommend(task, score, src)).map((list, i) => list.indexOf(dst[i]) + 1);
  const mean = (value: (rank: number) => number): number =>
    ranks.reduce((sum, rank) => sum + (rank > 0 ? value(rank) : 0), 0) / ranks.length;
  return {
    isFirst: mean((rank) => Number(rank === 1)),
    isListed: mean(() => 1),
    reciprocalRank: mean((rank) => 1 / rank),
  };
}
