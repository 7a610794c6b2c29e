import { expect } from "vitest";
import { sum } from "./distribution";
import { edgeKeys, endsOf } from "./graphs";

/** What holds for every `Subgraph`. With `induced`, every edge among its nodes must be there. */
export function expectValidSubgraph({ graph, model, roots }, sample, { induced }) {
  expect(Object.keys(sample.nodes)).toEqual(graph.nodeTypes);
  expect(Object.keys(sample.edges)).toEqual(graph.relations);
  const nameOf = (type, row) => `${sample.rootOf?.[type][row]}/${sample.nodes[type][row]}`;

  for (const [type, nodes] of Object.entries(sample.nodes)) {
    const typeRoots = roots[type] ?? [];
    expect([...nodes.subarray(0, typeRoots.length)]).toEqual([...typeRoots]);
    expect(sample.nodesPerHop[type][0]).toBe(typeRoots.length);
    expect(sum(sample.nodesPerHop[type])).toBe(nodes.length);
    const names = Array.from(nodes, (_, row) => nameOf(type, row));
    const repeats = names.filter((name, row) => row >= typeRoots.length && names.indexOf(name) < row);
    expect(repeats).toEqual([]);
  }

  for (const [relation, edges] of Object.entries(sample.edges)) {
    const [sourceType, targetType] = endsOf(relation);
    const lastRows = new Map(Array.from(sample.nodes[sourceType], (_, row) => [nameOf(sourceType, row), row]));
    const possible = [...sample.nodes[targetType]].flatMap((node, row) =>
      model[relation].flatMap(({ src, dst, id }) => {
        const sourceRow = lastRows.get(`${sample.rootOf?.[targetType][row]}/${src}`);
        return dst === node && sourceRow !== undefined ? [`${sourceRow}>${row}#${id}`] : [];
      }),
    );
    if (induced) expect(edgeKeys(edges).sort()).toEqual(possible.sort());
    else expect(edgeKeys(edges).filter((key) => !possible.includes(key))).toEqual([]);
  }
}
