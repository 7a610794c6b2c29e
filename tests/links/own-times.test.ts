// Links that are sampled at their own times.
import fc from "fast-check";
import { Graph, LiveGraph, sampleLinks } from "hopkit";
import { describe, expect, test } from "vitest";
import { expectFrequencies, range, uniformOver } from "../support/distribution";
import { build, checkProperty, endsOf } from "../support/graphs";

const SIZE = 5;
// Tenths, which float32 rounds both up and down.
const anyTime = fc.oneof({ weight: 5, arbitrary: fc.nat(8).map((t) => t / 10) }, fc.constant(Number.NaN));
const anyNode = fc.nat(SIZE - 1);
const anyCase = fc.record({
  events: fc.array(fc.record({ src: anyNode, dst: anyNode, t: anyTime }), { maxLength: 30, size: "max" }),
  nodeTimes: fc.option(fc.array(anyTime, { minLength: SIZE, maxLength: SIZE })),
  hasEdgeTimes: fc.boolean(),
  isWithinType: fc.boolean(),
  Stored: fc.constantFrom(Float64Array, Float32Array),
  Given: fc.constantFrom(Float64Array, Float32Array),
  links: fc.array(fc.record({ src: anyNode, dst: anyNode, t: fc.nat(9).map((t) => t / 10) }), {
    minLength: 1,
    maxLength: 6,
  }),
  excluded: fc.array(fc.nat(), { maxLength: 2 }),
  window: fc.constantFrom(undefined, undefined, 0.35),
  isLive: fc.boolean(),
});

/** A hand-built reverse lists the events last first, so that ids do not pair its edges. */
function store({ events, nodeTimes, hasEdgeTimes, isWithinType, Stored }, reverse) {
  const target = isWithinType || reverse === "undirected" ? "a" : "b";
  const listOf = (list, isTimed) => ({
    src: list.map(({ src }) => src),
    dst: list.map(({ dst }) => dst),
    attributes: isTimed ? { t: Stored.from(list, ({ t }) => t) } : {},
  });
  const isTimed = hasEdgeTimes || !nodeTimes;
  const relation = `a:x:${target}`;
  const lists = { [relation]: isTimed ? events : events.map((event) => ({ ...event, t: Number.NaN })) };
  const relations = { [relation]: { ...listOf(events, isTimed), undirected: reverse === "undirected" } };
  const name = { rev_NAME: "rev_x", "any name": "y", untimed: "y" }[reverse];
  if (name) {
    const hasTimes = isTimed && reverse !== "untimed";
    const byPair = events.toSorted((a, b) => b.src - a.src || b.dst - a.dst);
    const turned = byPair.map((event) => ({ src: event.dst, dst: event.src, t: hasTimes ? event.t : Number.NaN }));
    relations[`${target}:${name}:a`] = listOf(turned, hasTimes);
    lists[`${target}:${name}:a`] = turned.map((edge, id) => ({ ...edge, event: events.indexOf(byPair[id]) }));
  }
  const attributes = nodeTimes ? { t: Stored.from(nodeTimes) } : {};
  const built = build(relations, {
    numNodes: { a: SIZE, b: SIZE },
    nodeAttributes: { a: attributes, b: attributes },
    addReverse: reverse === "generated",
  });
  const describeEdge = (owner, id) => {
    const { t, event = id } = (lists[owner] ?? lists[relation])[id];
    return { own: t, event, eventTime: lists[relation][event].t };
  };
  return { ...built, relation, target, describeEdge };
}

/** The edges that each root has been given, as "relation#id", in the order of `pairs`. */
function edgesByEnd({ sample, pairs }, target) {
  const byRoot = [];
  for (const [name, { dst, ids }] of Object.entries(sample.edges)) {
    for (const [i, id] of ids.entries()) {
      const [type, row] = [endsOf(name)[1], dst[i]];
      const root = sample.rootOf[type][row];
      byRoot[root] = [...(byRoot[root] ?? []), `${name}#${id}>${sample.nodes[type][row]}`];
    }
  }
  const seenBy = (type, row) => (byRoot[sample.rootOf[type][row]] ?? []).sort();
  return Array.from(pairs.src, (row, pair) => [seenBy("a", row), seenBy(target, pairs.dst[pair])]);
}

test.each(["generated", "undirected", "rev_NAME", "any name", "untimed"])(
  "a link sees all of its past and nothing else, alone or in a batch, with a reverse that is %s",
  (reverse) =>
    checkProperty(
      [anyCase],
      (given) => {
        const { events, nodeTimes, links, window } = given;
        const { graph, model, relation, target, describeEdge } = store(given, reverse);
        const excluded = events.length > 0 ? given.excluded.map((pick) => pick % events.length) : [];
        const sample = (some) =>
          sampleLinks(
            given.isLive ? new LiveGraph(graph) : graph,
            {
              relation,
              src: some.map(({ src }) => src),
              dst: some.map(({ dst }) => dst),
              times: given.Given.from(some, ({ t }) => t),
            },
            {
              sampler: "neighbors",
              options: { fanouts: [-1, -1], time: { attribute: "t", window }, exclude: { [relation]: excluded } },
            },
          );

        const timeOfNode = (node) => nodeTimes?.[node] ?? Number.NaN;
        const pastOf = (link, type, root) => {
          const areNodesEarlier = timeOfNode(link.src) < link.t && timeOfNode(link.dst) < link.t;
          const ends = [`a${link.src}`, `${target}${link.dst}`].sort().join();
          const isPast = (name, { src, dst, id }) => {
            const { own, event, eventTime } = describeEdge(name, id);
            const time = Number.isNaN(own) ? timeOfNode(src) : own;
            const isBetween = [endsOf(name)[0] + src, endsOf(name)[1] + dst].sort().join() === ends;
            if (Number.isNaN(own) && isBetween && (!areNodesEarlier || eventTime >= link.t)) return false;
            return !excluded.includes(event) && !(time >= link.t) && !(time <= link.t - window);
          };
          const edgesInto = (nodeType, node) =>
            Object.keys(model)
              .filter((name) => endsOf(name)[1] === nodeType)
              .flatMap((name) => model[name].filter((e) => e.dst === node && isPast(name, e)).map((e) => [name, e]));
          const first = edgesInto(type, root);
          const reached = new Set(first.map(([name, { src }]) => endsOf(name)[0] + src));
          reached.delete(type + root);
          const second = [...reached].flatMap((node) => edgesInto(node[0], Number(node[1])));
          return [...first, ...second].map(([name, { id, dst }]) => `${name}#${id}>${dst}`).sort();
        };

        const expected = links.map((link) => [pastOf(link, "a", link.src), pastOf(link, target, link.dst)]);
        expect(edgesByEnd(sample(links), target)).toEqual(expected);
        expect(links.map((link) => edgesByEnd(sample([link]), target)[0])).toEqual(expected);
      },
      100,
    ),
);

const timed = { sampler: "neighbors", options: { fanouts: [-1], time: { attribute: "t" } }, seed: 1 };

test("each of 200 consecutive messages sees all the earlier ones", () => {
  const ids = range(200);
  const graph = Graph.fromEdges({
    src: ids.map((id) => id % 2),
    dst: ids.map((id) => 1 - (id % 2)),
    attributes: { t: ids },
  });
  const { sample, pairs } = sampleLinks(graph, { ids }, timed);
  const degrees = new Int32Array(sample.nodes.length);
  for (const row of sample.edges.dst) degrees[row]++;
  expect(ids.map((id) => degrees[pairs.src[id]] + degrees[pairs.dst[id]])).toEqual(ids);
});

test("a link does not see itself through float32, though its time is in float64", () => {
  const times = [1_700_000_050.5, 0.7, 0.1];
  const edges = { src: [0, 2, 4], dst: [1, 3, 5] };
  const graph = Graph.fromEdges({ ...edges, attributes: { t: Float32Array.from(times) } }, { undirected: true });
  expect(sampleLinks(graph, { ...edges, times }, timed).sample.edges.ids).toHaveLength(0);
});

test("nor where a float64 attribute is listed before its own", () => {
  const attributes = { sent: [Number.NaN, 0.2], t: Float32Array.of(0.7, Number.NaN) };
  const graph = Graph.fromEdges({ src: [0, 2], dst: [1, 1], attributes });
  const options = { fanouts: [-1], time: { attribute: ["sent", "t"] } };
  const { sample } = sampleLinks(graph, { src: [0], dst: [1], times: [0.7] }, { sampler: "neighbors", options });
  expect([...sample.edges.ids]).toEqual([1]);
});

test("an undirected edge with times on its nodes does not see itself", () => {
  const edges = { src: range(20), dst: range(20).map((node) => node + 20) };
  const t = range(40).map((node) => (node * 7) % 11);
  const graph = Graph.fromEdges(edges, { undirected: true, nodeAttributes: { t } });
  expect(sampleLinks(graph, { ids: range(20) }, timed).sample.edges.ids).toHaveLength(0);
});

describe.each([
  ["a graph", (graph) => graph],
  ["a live graph", (graph) => new LiveGraph(graph)],
])("the negatives of a timed link on %s", (_, open) => {
  const drawFor = (graph, links, count) => {
    const { sample, pairs } = sampleLinks(open(graph), links, { ...timed, negatives: { count } });
    const first = (links.ids ?? links.src).length;
    return Array.from(pairs.dst.subarray(first, first + count), (row) => sample.nodes[row]);
  };

  // Many parallel edges, or many others at one time, make either way of searching the cheaper.
  test.each([
    [0, 0],
    [50, 0],
    [0, 50],
  ])("are any node not linked at that time, with %i more parallel edges and %i more ties", (numParallel, numTies) => {
    const events = [
      ...[
        [0, 1, 5],
        [0, 2, 4],
        [0, 3, 6],
        [0, 4, 5],
        [0, 5, Number.NaN],
        [6, 0, 5],
      ],
      ...range(numParallel).flatMap((t) => [
        [0, 2, 10 + t],
        [0, 4, 10 + t],
      ]),
      ...range(numTies).flatMap(() => [
        [7, 2, 5],
        [7, 4, 5],
      ]),
    ];
    const [src, dst, t] = range(3).map((column) => events.map((event) => event[column]));
    const graph = Graph.fromEdges({ src, dst, attributes: { t } }, { numNodes: 9 });
    expectFrequencies(drawFor(graph, { ids: [0] }, 2000), uniformOver([2, 3, 6, 7, 8]));
    const given = { src: [0, 0, 0], dst: [1, 7, 8], times: [5, 5, 6] };
    expectFrequencies(drawFor(graph, given, 2000), uniformOver([2, 3, 6, 8]));
  });

  test("are found among partners, where nearly all nodes are linked at that time", () => {
    const dst = range(3000).map((node) => node + 1);
    const t = Float32Array.from(dst, (node) => (node % 1000 === 0 ? 0.6 : 0.7));
    const graph = Graph.fromEdges({ src: dst.map(() => 0), dst, attributes: { t } });
    expectFrequencies(drawFor(graph, { src: [0], dst: [1], times: [0.7] }, 300), uniformOver([1000, 2000, 3000]));
  });
});
