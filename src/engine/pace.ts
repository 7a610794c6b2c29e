const LONGEST_TURN_MS = 30;

/** Returns a function to await between the steps of long work, which now and then lets timers and input through. */
export function pacer(signal?: AbortSignal): () => Promise<void> {
  let resumedAt = Date.now();
  return async () => {
    if (Date.now() - resumedAt < LONGEST_TURN_MS) return;
    await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
    resumedAt = Date.now();
  };
}

const PIECE_BYTES = 2 ** 22;

/** Calls `copy` for each piece of [start, end), without holding up the event loop. */
export async function copyInPieces(
  start: number,
  end: number,
  copy: (start: number, end: number) => void,
  pause = pacer(),
): Promise<void> {
  for (let at = start; at < end; at += PIECE_BYTES) {
    await pause();
    copy(at, Math.min(at + PIECE_BYTES, end));
  }
}
