import fc from "fast-check";
import { Graph, sampleLinks } from "hopkit";
import { describe, expect, test } from "vitest";
import { range, sorted } from "../support/distribution";
import { expectError } from "../support/errors";
import { build, checkProperty, endsOf } from "../support/graphs";

const SIZE = 7;
const anyTime = fc.nat(5);
const anyCase = fc.record({
  // Node 5 and node 6 have no edges, so there is always a negative.
  events: fc.array(fc.record({ src: fc.nat(4), dst: fc.nat(4), t: anyTime }), {
    minLength: 1,
    maxLength: 25,
    size: "max",
  }),
  isWithinType: fc.boolean(),
  picks: fc.array(fc.nat(), { minLength: 1, maxLength: 4 }),
  isById: fc.boolean(),
  mode: fc.constantFrom("joint", "disjoint", "timed", "timed", "hgt"),
  method: fc.constantFrom("uniform", "labor"),
  fanout: fc.constantFrom(1, 2, 99),
  negatives: fc.record({ count: fc.nat(2), corrupt: fc.constantFrom("dst", "src", "either") }),
  seed: fc.nat(),
});

/** Stores each event both ways. `eventOf` says which event a stored edge is. */
function store({ events, isWithinType }, reverse) {
  const target = isWithinType || reverse === "undirected" || reverse === "listed both ways" ? "a" : "b";
  const turned = events.map(({ src, dst, t }) => ({ src: dst, dst: src, t })).reverse();
  const listOf = (list) => ({
    src: list.map(({ src }) => src),
    dst: list.map(({ dst }) => dst),
    attributes: { t: list.map(({ t }) => t) },
  });
  const relation = `a:x:${target}`;
  const relations = {
    [relation]: {
      ...listOf(reverse === "listed both ways" ? [...events, ...turned] : events),
      undirected: reverse === "undirected",
    },
  };
  if (reverse === "built by hand") relations[`${target}:rev_x:a`] = listOf(turned);
  const built = build(relations, {
    numNodes: { a: SIZE, b: SIZE },
    addReverse: reverse === "generated",
  });
  const eventOf = (name, id) => {
    const isTurned = id >= events.length || (reverse === "built by hand" && name !== relation);
    return events[isTurned ? events.length - 1 - (id % events.length) : id];
  };
  const timeOf = (name, { id }) => eventOf(name, id).t;
  return { ...built, relation, target, eventOf, timeOf };
}

test.each(["generated", "listed both ways", "undirected", "built by hand"])(
  "no batch holds a link, its reverse or its future, and no fanout is short, with reverses %s",
  (reverse) =>
    checkProperty(
      [anyCase],
      (given) => {
        const { events, picks, mode, method, fanout, negatives, seed } = given;
        const { graph, model, relation, target, eventOf, timeOf } = store(given, reverse);
        const ids = picks.map((pick) => pick % events.length);
        const { src, dst } = graph.endpoints(ids, relation);
        const times = ids.map((id) => timeOf(relation, { id }));
        const isTimed = mode === "timed";
        const time = isTimed ? { attribute: "t" } : undefined;
        const { sample, pairs } = sampleLinks(
          graph,
          given.isById ? { relation, ids } : { relation, src, dst, times: time && times },
          mode === "hgt"
            ? { sampler: "hgt", options: { numSamples: [fanout, fanout] }, negatives, seed }
            : {
                sampler: "neighbors",
                options: { fanouts: [fanout, fanout], method, disjoint: mode === "disjoint", time },
                negatives,
                seed,
              },
        );

        const numRoots = sample.nodesPerHop.a[0] + sample.nodesPerHop.b[0];
        const untilByRoot = [];
        const ends = new Set();
        expect([...pairs.labels]).toEqual([...ids.map(() => 1), ...Array(ids.length * negatives.count).fill(0)]);
        for (const [pair, label] of pairs.labels.entries()) {
          const link = label ? pair : Math.floor((pair - ids.length) / negatives.count);
          const [from, to] = [sample.nodes.a[pairs.src[pair]], sample.nodes[target][pairs.dst[pair]]];
          expect(Number(from === src[link]) + Number(to === dst[link])).toBe(1 + label);
          const between = model[relation].filter((edge) => edge.src === from && edge.dst === to);
          expect(between.some((edge) => !isTimed || timeOf(relation, edge) === times[link])).toBe(label === 1);
          ends.add(`a${from}`).add(`${target}${to}`);
          if (!sample.rootOf) continue;
          for (const root of [sample.rootOf.a[pairs.src[pair]], sample.rootOf[target][pairs.dst[pair]]]) {
            expect(untilByRoot[root] ?? times[link]).toBe(times[link]);
            untilByRoot[root] = times[link];
          }
        }
        expect(numRoots).toBe(sample.rootOf ? ids.length * (2 + negatives.count) : ends.size);

        const isHidden = (event) =>
          ids.some((_, i) => {
            const isSame = event.src === src[i] && event.dst === dst[i];
            const isTurned = target === "a" && event.src === dst[i] && event.dst === src[i];
            return (isSame || isTurned) && !isTimed;
          });
        for (const [name, edges] of Object.entries(sample.edges)) {
          const [sourceType, type] = endsOf(name);
          const numExpanded = sample.nodes[type].length - (mode === "hgt" ? 0 : sample.nodesPerHop[type][2]);
          for (const row of range(numExpanded)) {
            const until = isTimed ? untilByRoot[sample.rootOf[type][row]] : Number.POSITIVE_INFINITY;
            const eligible = model[name]
              .filter((edge) => edge.dst === sample.nodes[type][row] && timeOf(name, edge) < until)
              .filter((edge) => !isHidden(eventOf(name, edge.id)))
              .filter((edge) => mode !== "hgt" || sample.nodes[sourceType].includes(edge.src))
              .map(({ id }) => id);
            const picked = [...edges.ids].filter((_, i) => edges.dst[i] === row);
            expect(eligible.filter((id) => picked.includes(id))).toEqual(sorted(picked));
            expect(picked.length).toBe(Math.min(eligible.length, mode === "hgt" ? 99 : fanout));
          }
        }
      },
      120,
    ),
);

describe("between one user and one film", () => {
  const rated = { src: [0, 0, 0], dst: [0, 0, 0], attributes: { t: [1, 5, 9] } };
  const numNodes = { user: 2, film: 2 };
  const graph = Graph.fromRelations(
    { "user:rated:film": rated, "user:saw:film": rated },
    { addReverse: true, numNodes },
  );
  const link = { relation: "rated", ids: [1] };
  const idsIn = (from, links, options, more) => {
    const { edges } = sampleLinks(from, links, {
      sampler: "neighbors",
      options: { fanouts: [-1], ...options },
      ...more,
    }).sample;
    return Object.values(edges).map(({ ids }) => sorted(ids).join(""));
  };

  // The relations are rated, saw, rev_rated and rev_saw.
  test.each([
    [link, {}, {}, ["", "012", "", "012"]],
    [{ relation: "rev_rated", ids: [1] }, {}, {}, ["", "012", "", "012"]],
    [link, {}, { hide: false }, ["012", "012", "012", "012"]],
    [link, { exclude: { saw: [0] } }, {}, ["", "12", "", "12"]],
    [link, { time: { attribute: "t" } }, {}, ["0", "0", "0", "0"]],
    [link, { time: { attribute: "t" } }, { hide: false }, ["0", "0", "0", "0"]],
    [link, { time: { attribute: "t", window: 4 } }, {}, ["", "", "", ""]],
    [link, { time: { attribute: "t", until: 5 } }, {}, ["", "01", "", "01"]],
    [link, { time: { attribute: "t", until: 5, shared: true } }, {}, ["", "01", "", "01"]],
    [{ relation: "rated", src: [0], dst: [0], times: [7] }, { time: { attribute: "t" } }, {}, ["01", "01", "01", "01"]],
  ])("%j with %j and %j", (links, options, more, expected) => {
    expect(idsIn(graph, links, options, more)).toEqual(expected);
  });

  test("a reverse that was built by hand hides its original, and with no times is not the past of a link", () => {
    const byHand = Graph.fromRelations({ "user:rated:film": rated, "film:rev_rated:user": { src: [0], dst: [0] } });
    const time = { attribute: "t" };
    expect(idsIn(byHand, { relation: "rev_rated", ids: [0] })).toEqual(["", ""]);
    expect(idsIn(byHand, link, { time })).toEqual(["0", ""]);
    expect(idsIn(byHand, { relation: "rated", src: [0], dst: [0], times: [10] }, { time })).toEqual(["012", ""]);
    expect(idsIn(byHand, { relation: "rated", ids: [1, 1] }, { time })).toEqual(["00", ""]);
    expectError(() => idsIn(byHand, { relation: "rev_rated", ids: [0] }, { time }), "that edge has no time");
  });

  test("an excluded edge is still no negative", () => {
    const { sample, pairs } = sampleLinks(
      Graph.fromEdges({ src: [0, 0], dst: [1, 2] }, { numNodes: 4 }),
      { ids: [0] },
      { sampler: "neighbors", options: { fanouts: [1], exclude: [1] }, negatives: { count: 20 } },
    );
    expect(Array.from(pairs.dst, (row) => sample.nodes[row])).toEqual([1, ...Array(20).fill(3)]);
  });

  test.each([
    ["neighbors", { fanouts: [1] }],
    ["neighbors", { fanouts: [1], time: { attribute: "t" } }],
    ["hgt", { numSamples: [1] }],
  ])("no links are ordinary for %s with %j", (sampler, options) => {
    const { sample, pairs } = sampleLinks(graph, { ...link, ids: [] }, { sampler, options, negatives: {} });
    expect(pairs).toEqual({ src: new Int32Array(), dst: new Int32Array(), labels: new Float32Array() });
    expect(sample.nodesPerHop).toEqual({ user: [0, 0], film: [0, 0] });
  });

  const pair = { relation: "rated", src: [0], dst: [0] };
  const timed = (time) => ({ options: { fanouts: [1], time: { attribute: "t", ...time } } });
  test.each([
    [{ ids: [0] }, {}, "links.relation"],
    [{ ...link, ids: [3] }, {}, "links.ids[0] is 3"],
    [{ ...pair, dst: [] }, {}, "links.dst has length 0"],
    [{ ...pair, times: [1, 2] }, timed(), "links.times has length 2"],
    [{ ...pair, times: [Number.NaN] }, timed(), "links.times[0] is NaN"],
    [{ ...pair, times: [Number.POSITIVE_INFINITY] }, timed({ window: 1 }), "needs a finite time"],
    [pair, timed(), "links.times is missing"],
    [{ ...pair, times: [1] }, {}, "would go unused"],
    [{ ...pair, times: [1] }, timed({ until: 1 }), "would go unused"],
    [link, timed({ until: { user: [1] } }), "links take one for all"],
    [link, timed({ strict: false }), "always strict"],
    [link, timed({ shared: true }), "needs one time.until"],
    [link, { sampler: "hgt", options: { numSamples: [1], time: { attribute: "born" } } }, "time.until is missing"],
    [undefined, {}, "links is missing"],
    [link, { sampler: undefined }, "sampler is missing"],
    [link, { options: undefined }, "options is missing"],
    [link, { sampler: "walks" }, "must be one of"],
    [link, { options: { fanouts: [1], seed: 1 } }, "options.seed"],
    [link, { negatives: { seed: 1 } }, 'unknown option "seed"'],
    [link, { hide: null }, "hide is null"],
  ])("bad input is named: %j, %j", (links, more, message) => {
    const withBirths = graph.withAttributes({ nodes: { user: { born: [0, 0] } } });
    expectError(() => idsIn(withBirths, links, {}, more), message);
  });
});

test("links may share a pair that has very many edges", () => {
  const graph = Graph.fromEdges({ src: new Int32Array(20_001).fill(2, 20_000), dst: new Int32Array(20_001).fill(1) });
  const { sample } = sampleLinks(graph, { ids: range(500) }, { sampler: "neighbors", options: { fanouts: [5] } });
  expect([...sample.edges.ids]).toEqual([20_000]);
});
