const WARM_UP_MS = 120;
const ROUNDS = 5;
const MIN_ROUND_MS = 2;
const BUDGET_MS = 100;

const warmedUp = new Set<string>();

/** Calls at least once, and gives the last result with the time per call. */
function repeat<Result>(call: () => Result, forMs: number): { result: Result; ms: number } {
  const start = performance.now();
  for (let calls = 1; ; calls++) {
    const result = call();
    const elapsed = performance.now() - start;
    if (elapsed >= forMs) return { result, ms: elapsed / calls };
  }
}

/**
 * The time per call in the quickest of a few rounds. A round repeats a quick call, for which a browser's clock is too
 * coarse. The first calls of a `name` are not timed, since they build indexes and run before the wasm is optimised.
 */
export function timed<Result>(name: string, call: () => Result): { result: Result; ms: number } {
  if (!warmedUp.has(name)) {
    call();
    repeat(call, WARM_UP_MS);
    warmedUp.add(name);
  }
  const begin = performance.now();
  let best = repeat(call, MIN_ROUND_MS);
  for (let round = 1; round < ROUNDS && performance.now() - begin < BUDGET_MS; round++) {
    const next = repeat(call, MIN_ROUND_MS);
    if (next.ms < best.ms) best = next;
  }
  return best;
}
