import { expect } from "vitest";

/** Adds probability to an outcome of an exact distribution. */
export function add(distribution, outcome, probability) {
  if (probability > 0) distribution.set(outcome, (distribution.get(outcome) ?? 0) + probability);
  return distribution;
}

export function uniformOver(outcomes) {
  return outcomes.reduce((distribution, outcome) => add(distribution, outcome, 1 / outcomes.length), new Map());
}

export function subsets(items, size) {
  if (size === 0) return [[]];
  if (size > items.length) return [];
  return items.flatMap((item, i) => subsets(items.slice(i + 1), size - 1).map((rest) => [item, ...rest]));
}

export function orders(items) {
  if (items.length === 0) return [[]];
  return items.flatMap((item, i) => orders(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));
}

export const range = (length) => Array.from({ length }, (_, i) => i);
export const sorted = (values) => [...values].sort((a, b) => a - b);
export const sum = (values) => [...values].reduce((total, value) => total + value, 0);

/**
 * Pearson's test of outcomes against exact probabilities. A correct sampler fails it for about one seed in a
 * million, and an outcome that should be impossible fails it at once.
 */
export function expectFrequencies(outcomes, exact) {
  expect(sum(exact.values())).toBeCloseTo(1, 9);
  const counts = new Map();
  for (const outcome of outcomes) add(counts, outcome, 1);
  expect([...counts.keys()].filter((outcome) => !exact.has(outcome))).toEqual([]);

  // Rare outcomes share a cell, since the test needs several expected in each.
  const cells = [];
  let cell = { seen: 0, expected: 0 };
  for (const [outcome, probability] of [...exact].sort((a, b) => a[1] - b[1])) {
    cell.seen += counts.get(outcome) ?? 0;
    cell.expected += probability * outcomes.length;
    if (cell.expected < 10) continue;
    cells.push(cell);
    cell = { seen: 0, expected: 0 };
  }
  const statistic = sum(cells.map(({ seen, expected }) => (seen - expected) ** 2 / expected));
  const freedom = Math.max(1, cells.length - 1);
  // Wilson and Hilferty's approximation of the chi-squared quantile.
  const limit = freedom * (1 - 2 / (9 * freedom) + 4.75 * Math.sqrt(2 / (9 * freedom))) ** 3;
  expect(statistic).toBeLessThan(limit);
}

/** Calls `draw` with the seeds 0, 1, 2, ... */
export function expectDistribution(draw, exact, trials = 20_000) {
  expectFrequencies(
    range(trials).map((seed) => draw(seed)),
    exact,
  );
}
