import { add, range, sorted, sum } from "../support/distribution";

/** The exact distribution of `fanout` draws in proportion to `weights`. An outcome is the sorted edge ids. */
export function pickDistribution(weights, fanout, replace) {
  const distribution = new Map();
  const draw = (picked, chance) => {
    const open = range(weights.length).filter((id) => weights[id] > 0 && (replace || !picked.includes(id)));
    if (picked.length === fanout || open.length === 0) return add(distribution, sorted(picked).join(), chance);
    const total = sum(open.map((id) => weights[id]));
    for (const id of open) draw([...picked, id], (chance * weights[id]) / total);
  };
  draw([], 1);
  return distribution;
}
