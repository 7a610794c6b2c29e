// The exact distribution of HGT samples, by following every branch of the paper's algorithm.
import { add, range, subsets, sum } from "../support/distribution";
import { endsOf } from "../support/graphs";

/** Nodes are written "type id". An outcome lists each hop's nodes, sorted. */
export function hgtDistribution(model, roots, { numSamples, maxNeighbors = 50, replace = false }) {
  const types = Object.keys(numSamples);
  const rootNames = [...new Set(Object.entries(roots).flatMap(([type, ids]) => ids.map((id) => `${type} ${id}`)))];
  let states = [{ chance: 1, budget: {}, sampled: rootNames, fresh: rootNames, hops: [] }];

  for (const hop of range(numSamples[types[0]].length)) {
    states = states.flatMap((state) => {
      let branches = [state];
      for (const sources of state.fresh.flatMap((node) => inNeighbors(model, node))) {
        const choices = subsets(sources, Math.min(sources.length, maxNeighbors));
        branches = branches.flatMap((branch) =>
          choices.map((choice) => {
            const budget = { ...branch.budget };
            for (const source of choice)
              if (!branch.sampled.includes(source)) budget[source] = (budget[source] ?? 0) + 1 / choice.length;
            return { ...branch, budget, chance: branch.chance / choices.length };
          }),
        );
      }
      return branches.map((branch) => ({ ...branch, fresh: [] }));
    });
    for (const type of types) {
      for (const _ of range(numSamples[type][hop])) states = states.flatMap((state) => drawOne(state, type, replace));
    }
    states = states.map((state) => ({
      ...state,
      budget: Object.fromEntries(Object.entries(state.budget).filter(([node]) => !state.fresh.includes(node))),
      sampled: [...state.sampled, ...state.fresh],
      hops: [...state.hops, state.fresh.toSorted().join()],
    }));
  }
  return states.reduce((distribution, { hops, chance }) => add(distribution, hops.join("|"), chance), new Map());
}

function inNeighbors(model, node) {
  return Object.entries(model).map(([relation, edges]) => {
    const [source, target] = endsOf(relation);
    return edges.filter(({ dst }) => `${target} ${dst}` === node).map(({ src }) => `${source} ${src}`);
  });
}

function drawOne(state, type, replace) {
  const open = Object.entries(state.budget).filter(
    ([node]) => node.startsWith(`${type} `) && (replace || !state.fresh.includes(node)),
  );
  if (open.length === 0) return [state];
  const total = sum(open.map(([, budget]) => budget ** 2));
  return open.map(([node, budget]) => ({
    ...state,
    chance: (state.chance * budget ** 2) / total,
    fresh: [...new Set([...state.fresh, node])],
  }));
}

export function hgtOutcome({ nodes, nodesPerHop }) {
  const numHops = Object.values(nodesPerHop)[0].length - 1;
  const namesAt = (hop) =>
    Object.entries(nodesPerHop).flatMap(([type, counts]) => {
      const first = sum(counts.slice(0, hop));
      return Array.from(nodes[type].subarray(first, first + counts[hop]), (id) => `${type} ${id}`);
    });
  return range(numHops)
    .map((hop) =>
      namesAt(hop + 1)
        .sort()
        .join(),
    )
    .join("|");
}
