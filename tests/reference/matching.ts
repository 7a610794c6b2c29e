import { add, orders, range, sum } from "../support/distribution";

/** The exact distribution of matchings, over every visiting order. `edges` has { src, dst, weight } both ways. */
export function matchingDistribution(numNodes, edges, rule) {
  const others = edges.filter(({ src, dst }) => src !== dst);
  const degree = (node) => sum(others.filter(({ dst }) => dst === node).map(({ weight }) => weight));
  const score = ({ src, dst, weight }) => (rule === "cut" ? weight * (1 / degree(dst) + 1 / degree(src)) : weight);
  const distribution = new Map();
  const visit = ([node, ...rest], leaders, chance) => {
    if (node === undefined) return add(distribution, leaders.join(), chance);
    if (leaders[node] >= 0) return visit(rest, leaders, chance);
    const free = others.filter(({ src, dst }) => dst === node && leaders[src] < 0);
    if (free.length === 0) return visit(rest, leaders.with(node, node), chance);
    const best = free.reduce((heaviest, edge) => (score(edge) >= score(heaviest) ? edge : heaviest));
    const partners = rule === "uniform" ? [...new Set(free.map(({ src }) => src))] : [best.src];
    for (const partner of partners) {
      const leader = Math.min(node, partner);
      visit(rest, leaders.with(node, leader).with(partner, leader), chance / partners.length);
    }
  };
  const all = orders(range(numNodes));
  for (const order of all) visit(order, Array(numNodes).fill(-1), 1 / all.length);
  return distribution;
}
