/** Makes one call, told how many came before it. What it returns sizes the result, off the clock. */
export type Workload = (call: number) => Promise<() => number>;

export function workload<Result>(
  run: (call: number) => Result | Promise<Result>,
  sizeOf: (result: Result) => number,
): Workload {
  return async (call) => {
    const result = await run(call);
    return () => sizeOf(result);
  };
}

export function countWhere(values: ArrayLike<number>, counts: (value: number, index: number) => boolean): number {
  let count = 0;
  for (let index = 0; index < values.length; index++) if (counts(values[index], index)) count++;
  return count;
}

export const countVisits = (traces: Int32Array): number => countWhere(traces, (node) => node >= 0);

export const countMatched = (labels: Int32Array): number => 2 * countWhere(labels, (label, node) => label !== node);

export const lengthOf = ({ length }: ArrayLike<number>): number => length;
