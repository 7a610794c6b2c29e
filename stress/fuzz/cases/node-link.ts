import assert from "node:assert/strict";
import { inspect } from "node:util";
import type { FromNodeLinkOptions } from "hopkit/io";
import type { PlainCase } from "../case.js";
import { times } from "../dice.js";
import { contentsOfEdges } from "../oracle/contents.js";
import { readSaved } from "../oracle/read-saved.js";
import { assertHolds } from "./constructors.js";

/** What the latest generated call should give, by its arguments as text, which a mutated call does not match. */
const expected = new Map<string, Parameters<typeof contentsOfEdges>>();

const describe = (args: unknown[]): string => inspect(args, { depth: null, maxArrayLength: null });

export const fromNodeLink: PlainCase<[object, FromNodeLinkOptions], Uint8Array> = {
  name: "fromNodeLink",
  generate(dice) {
    const labels = dice.shuffled(times(1 + dice.size(40), (i) => `n${i}`));
    const count = 1 + dice.size(100);
    const bulk = dice.bulk();
    const [src, dst, weight] = times(3, () => times(count, () => bulk.below(labels.length)));
    const isUndirected = dice.chance();
    const nodes = labels.map((id) => ({ id }));
    const links = (end: (node: number) => unknown) =>
      times(count, (i) => ({ source: end(src[i]), target: end(dst[i]), weight: weight[i] }));
    const byLabel = links((node) => labels[node]);
    const object = dice.pick([
      { nodes, directed: !isUndirected, edges: byLabel },
      { nodes, directed: !isUndirected, links: links((node) => node) },
      { nodes, directed: !isUndirected, links: links((node) => nodes[node]) },
      {
        options: { type: isUndirected ? "undirected" : "directed" },
        nodes: labels.map((key) => ({ key })),
        edges: byLabel.map(({ source, target, ...attributes }) => ({ source, target, attributes })),
      },
    ]);
    const options = { undirected: dice.maybe(() => dice.chance()) };
    expected.clear();
    expected.set(describe([object, options]), [
      { src, dst, attributes: { weight } },
      { labels, undirected: options.undirected ?? isUndirected },
    ]);
    return [object, options];
  },
  verify(saved, args) {
    const edges = expected.get(describe(args));
    if (edges) assertHolds(saved, contentsOfEdges(...edges));
    else assert.equal(readSaved(saved).types[0].count, (args[0] as { nodes: unknown[] }).nodes.length);
  },
};
