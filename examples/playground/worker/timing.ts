const ROUNDS = 5;
const MIN_ROUND_MS = 2;
const BUDGET_MS = 200;

/**
 * The time per call in the quickest of a few rounds, since the first ones compile the wasm and build indexes.
 * A round repeats a quick call, for which a browser's clock is too coarse.
 */
export function timed<Result>(call: () => Result): { result: Result; ms: number } {
  const begin = performance.now();
  let result: Result;
  let ms = Number.POSITIVE_INFINITY;
  let rounds = 0;
  do {
    const start = performance.now();
    let calls = 0;
    do {
      result = call();
      calls++;
    } while (performance.now() - start < MIN_ROUND_MS);
    ms = Math.min(ms, (performance.now() - start) / calls);
  } while (++rounds < ROUNDS && performance.now() - begin < BUDGET_MS);
  return { result, ms };
}
