const MIN_SPAN_MS = 4;
const SLOW_MS = 100;

/** A browser's clock is too coarse for one quick call, so this gives the mean of repeats after a warm-up. */
export function timed<Result>(call: () => Result): { result: Result; ms: number } {
  let start = performance.now();
  const result = call();
  let elapsed = performance.now() - start;
  if (elapsed > SLOW_MS) return { result, ms: elapsed };
  let repeats = 0;
  start = performance.now();
  do {
    call();
    repeats++;
    elapsed = performance.now() - start;
  } while (elapsed < MIN_SPAN_MS);
  return { result, ms: elapsed / repeats };
}
