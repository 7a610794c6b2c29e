// One call's use of a pool's workers.
import type { Memory } from "../engine/memory.js";
import type { Crew, Setting } from "./crew.js";
import type { InputOf, Piece, ResultOf, TaskName } from "./tasks.js";

/** Enough that workers end at about the same time, and few enough that messages cost little. */
const PIECES_PER_WORKER = 8;
/** A worker has its next pieces at hand while the calling thread takes in its last. */
const AHEAD_PER_WORKER = 3;

/** Cuts `count` items into at least one piece. Each but the last has a multiple of `unit`, and about `most` at most. */
export function cut(count: number, numWorkers: number, unit: number, most: number): Piece[] {
  const size = unit * Math.ceil(Math.max(Math.min(count / (PIECES_PER_WORKER * numWorkers), most), 1) / unit);
  return Array.from({ length: Math.ceil(count / size) || 1 }, (_, i) => ({
    first: i * size,
    last: Math.min((i + 1) * size, count),
  }));
}

export class Session {
  readonly size: number;

  constructor(
    private readonly crew: Crew,
    /** Gives an empty memory, once a call. */
    readonly scratch: () => Memory,
    /** Throws if the call has been aborted, or the pool closed. */
    readonly check: () => void,
    private readonly onProgress: ((progress: { done: number; total: number }) => void) | undefined,
  ) {
    this.size = crew.size;
  }

  async prepare(setting: Setting): Promise<void> {
    this.check();
    await this.crew.prepare(setting);
  }

  async run<Task extends TaskName>(
    task: Task,
    input: InputOf<Task>,
    transfer?: ArrayBuffer[],
  ): Promise<ResultOf<Task>> {
    this.check();
    return this.crew.run(task, input, transfer);
  }

  report(done: number, total: number): void {
    this.check();
    this.onProgress?.({ done, total });
  }

  /** Keeps some items under way, and takes their results in order. So the error, if any, is that of the first to have one. */
  async inOrder<Item, Result>(
    items: Iterable<Item> | AsyncIterable<Item>,
    start: (item: Item) => Promise<Result>,
    take: (result: Result, item: Item) => void | Promise<void>,
  ): Promise<void> {
    const ahead: [Promise<Result>, Item][] = [];
    const takeDownTo = async (length: number): Promise<void> => {
      while (ahead.length > length) {
        const [[result, item]] = ahead.splice(0, 1);
        await take(await result, item);
      }
    };
    for await (const item of items) {
      const result = start(item);
      // Its failure is reported when its turn comes, if that ever does.
      result.catch(() => {});
      ahead.push([result, item]);
      await takeDownTo(AHEAD_PER_WORKER * this.size - 1);
    }
    await takeDownTo(0);
  }
}

/** @internal How a reader takes its turn at a pool. */
export const sessions = new WeakMap<
  object,
  <Result>(options: { signal?: unknown }, work: (session: Session) => Promise<Result>) => Promise<Result>
>();
