const WARM_UP_MS = 120;
const MIN_ROUND_MS = 2;
/** Another round is run while the time spent is below its entry, so only a very slow call goes without a second try. */
const BUDGETS_MS = [1000, 500, 100, 100];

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
  for (const budget of BUDGETS_MS) {
    if (performance.now() - begin >= budget) break;
    const next = repeat(call, MIN_ROUND_MS);
    if (next.ms < best.ms) best = next;
  }
  return best;
}
