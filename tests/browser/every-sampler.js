// Runs in any runtime, so that their results can be compared.

function digest(value) {
  const text = JSON.stringify(value, (_, part) =>
    ArrayBuffer.isView(part) ? new Uint8Array(part.buffer).join() : part,
  );
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `${text.length}:${hash}`;
}

const digestEach = (results) =>
  Object.fromEntries(Object.entries(results).map(([name, result]) => [name, digest(result)]));

function numbers(Type, length, limit, seed) {
  let state = seed;
  return new Type(length).map(() => {
    state = (state * 48271) % 2147483647;
    return (limit * state) / 2147483647;
  });
}

function makeGraph({ Graph }, numEdges) {
  const [src, dst] = [1, 2].map((seed) => numbers(Int32Array, numEdges, 2000, seed));
  return Graph.fromEdges(
    { src, dst, attributes: { w: numbers(Float32Array, numEdges, 9, 3) } },
    { undirected: true, numNodes: 2000 },
  );
}

/** Samples before and after changes, which its indexes must follow. */
function liveResults(hopkit, graph, roots, seed) {
  const live = new hopkit.LiveGraph(graph);
  const sample = () => [
    hopkit.sampleNeighbors(live, roots, { fanouts: [5, 5], method: "last", time: { attribute: "w", until: 5 } }),
    hopkit.sampleNeighbors(live, roots, { fanouts: [5, 5], method: "labor", weights: "w", seed }),
    hopkit.randomWalk(live, roots, { length: 20, weights: "w", seed }),
    hopkit.personalizedPageRank(live, roots),
    hopkit.findComponents(live),
    hopkit.connectNodes(live, roots),
  ];
  const before = sample();
  live.addNodes(100);
  const [src, dst] = [8, 9].map((state) => numbers(Int32Array, 5000, 2100, state));
  live.addEdges({ src, dst, attributes: { w: numbers(Float64Array, 5000, 9, 10) } });
  live.removeEdges(numbers(Int32Array, 3000, 25_000, 11));
  live.removeNodes(roots.subarray(0, 5));
  return [before, sample(), live.toBytes()];
}

export async function everySampler(hopkit) {
  const graph = makeGraph(hopkit, 20_000);
  const roots = numbers(Int32Array, 50, 2000, 4);
  const [singles, doubles] = [Float32Array, Float64Array].map((Type) => numbers(Type, 48_000, 1, 5));
  const seed = 7;
  const neighbors = (options) => hopkit.sampleNeighbors(graph, roots, { fanouts: [5, 5], ...options, seed });
  const results = {
    saved: graph.toBytes(),
    hgt: hopkit.sampleHgt(graph, roots, { numSamples: [99, 99], maxNeighbors: 9, replace: true, seed }),
    neighbors: [
      {},
      { weights: "w" },
      { weights: "w", method: "labor" },
      { method: "last", time: { attribute: "w", until: 5 } },
    ].map(neighbors),
    blocks: hopkit.toBlocks(
      neighbors({ frontier: "all", exclude: roots, time: { attribute: "w", until: 7, window: 3 } }),
    ),
    negatives: hopkit.sampleNegatives(graph, { ids: roots }, { count: 3, corrupt: "either", seed }),
    links: [{}, { time: { attribute: "w" } }].map((options) =>
      hopkit.sampleLinks(
        graph.withAttributes({ nodes: { size: singles.subarray(0, 2000) } }),
        { ids: roots },
        {
          sampler: "neighbors",
          options: { fanouts: [5, 5], ...options },
          negatives: { weights: "size" },
          seed,
        },
      ),
    ),
    found: [graph.endpoints(roots), graph.hasEdges({ src: roots, dst: roots.toReversed() })],
    induced: hopkit.inducedSubgraph(graph, roots),
    relabel: hopkit.relabelOneHop(graph, roots),
    walks: [{}, { weights: "w", p: 0.5, q: 50, stopProb: 0.02 }].map((options) =>
      hopkit.randomWalk(graph, roots, { length: 40, ...options, seed }),
    ),
    pinsage: hopkit.samplePinSage(graph, roots, {
      numTraversals: 3,
      stopProb: 0.5,
      numWalks: 50,
      numNeighbors: 5,
      seed,
    }),
    selection: hopkit.selectPinSageNeighbors({ src: roots, dst: roots }, { blockSize: 10, numNeighbors: 3 }),
    pagerank: [{}, { weights: "w", tolerance: 1e-12 }].map((options) =>
      hopkit.personalizedPageRank(graph, roots, options),
    ),
    recommend: [{}, { weights: "w", popularity: 0.3 }].map((options) =>
      hopkit.recommend(graph, roots, { metapath: ["edge", "edge", "edge"], ...options }),
    ),
    communities: [{}, { weights: "w", maxSize: 40 }].map((options) =>
      hopkit.findCommunities(graph, { ...options, seed }),
    ),
    components: hopkit.findComponents(makeGraph(hopkit, 1500)),
    paths: [{}, { lengths: "w" }].map((options) => [
      hopkit.findPath(graph, [roots[8]], [roots[9]], options),
      hopkit.connectNodes(graph, roots, options),
    ]),
    lookups: [graph.findEdges(graph.endpoints(roots)), graph.findIds(["7", "x"])],
    embed: await hopkit.embedNodes(graph, { dim: 10, walk: { length: 8 }, walksPerNode: 1, normalize: true, seed }),
    farthest: [
      hopkit.farthestPointSample(singles, { count: 500, start: "random", seed }),
      hopkit.farthestPointSample(doubles, { count: 50, dim: 16 }),
      hopkit.farthestPointSample(singles, { minDistance: 0.2, include: [5, 3] }),
    ],
    nearest: hopkit.nearestPoints(singles, singles.subarray(0, 150), { k: 8, radius: 0.05 }),
    surface: hopkit.sampleSurface({ points: doubles, faces: roots.subarray(2) }, { count: 500, seed }),
    nearestEdges: [
      hopkit.nearestEdges(new hopkit.PointIndex(singles), { k: 4, radius: 0.05 }),
      hopkit.nearestEdges(doubles, { k: 4, dim: 16 }),
    ],
    voxels: hopkit.voxelSample(singles, { size: 0.1 }),
    split: [{ seed }, { time: "w" }].map((options) => hopkit.splitEdges(graph, { shares: [0.8, 0.2], ...options })),
    derived: graph.withoutEdges(roots).toHomogeneous().toBytes(),
    features: hopkit.gatherFeatures(graph, neighbors({}), { nodes: { singles, doubles } }),
    live: liveResults(hopkit, graph, roots, seed),
    filled: hopkit.gatherRows(doubles, 3, [7, -1, 2], { fill: 0.5 }),
    shuffle: hopkit.shuffle(roots, { seed }),
    permutation: hopkit.permutation(140_000, { seed }),
    matching: hopkit.matchNeighbors(graph, { seed }),
    coarsen: hopkit
      .coarsen(graph, { levels: 2, weights: "w", normalizedCut: true, seed })
      .map(({ parents }) => parents),
  };
  return digestEach(results);
}

/** `files` has the bytes, as lists, of the formats that are not text. */
export async function everyReader(io, files) {
  const text = (contents) => new Blob([contents]);
  const nodeLink = { nodes: [{ id: "é", size: 0.1 }, { id: "b" }], links: [{ source: "b", target: "é", w: 3 }] };
  const graphs = {
    nodeLink: io.fromNodeLink(nodeLink),
    json: await io.readGraph(text(JSON.stringify(nodeLink))),
    jsonl: await io.readGraph(text('{"source":9007199254740993,"target":"é","at":"2024-03-25"}\n')),
    graphml: await io.readGraph(text('<graphml><graph><node id="é"/><edge source="é" target="é"/></graph></graphml>')),
    ntriples: await io.readGraph(text('<a> <knows> <é> .\n<a> <name> "Ann" .\n')),
    adjlist: await io.readGraph(text("a b c\nc a\nd\n"), { format: "adjlist" }),
    triples: await io.readGraph(text("a::knows::b\nb::likes::c\n"), {
      delimiter: "::",
      relationColumn: 1,
      header: false,
    }),
    encoded: await io.readGraph(Uint8Array.of(0x80, 44, 0xe9, 10), { encoding: "windows-1252", header: false }),
    tables: await io.readTables({
      user: { source: text("id,joined\n7,2024-03-25\n9,2024-03-26T01:30:00\n"), key: "id" },
      order: { source: text("user_id,total\n9,0.1\n7,3\n"), references: { user_id: "user" } },
    }),
  };
  return digestEach({
    ...Object.fromEntries(Object.entries(graphs).map(([name, graph]) => [name, graph.toBytes()])),
    mesh: await io.readMesh(text("v 0 0 0\nv 2 1 0\nv 4 0 0.1\nv 2 4 0\nf 1 2 3 4")),
    laz: await io.readPoints(Uint8Array.from(files.laz)),
    arrays: await io.readArrays(Uint8Array.from(files.npz)),
  });
}

/** On a graph large enough to be shared. */
export async function loaderBatches(hopkit, { Loader, LinkLoader }, workers, hasFeatures = false) {
  const settings = {
    sampler: "neighbors",
    options: { fanouts: [20, 20], weights: "w" },
    batchSize: 16,
    shuffle: true,
    seed: 1,
    workers,
    features: hasFeatures ? { nodes: { x: numbers(Float32Array, 20_000, 1, 6) } } : undefined,
  };
  const [graph, ids] = [makeGraph(hopkit, 200_000), numbers(Int32Array, 64, 2000, 4)];
  const digests = [];
  for (const loader of [
    new Loader(graph, ids, settings),
    new LinkLoader(graph, { ids: ids.slice(32) }, { ...settings, negatives: {} }),
  ]) {
    for await (const batch of loader.epoch(0)) digests.push(digest(batch));
    await loader.close();
  }
  return digests;
}

/** `on` is a pool, or hopkit itself. */
export async function pooledCalls(hopkit, on) {
  const [graph, roots] = [makeGraph(hopkit, 200_000), numbers(Int32Array, 600, 2000, 4)];
  const points = numbers(Float32Array, 3 * 220_000, 1, 5);
  const few = points.subarray(0, 3 * 5000);
  const pinSage = { numTraversals: 2, stopProb: 0.5, numWalks: 5, numNeighbors: 5, seed: 1 };
  const calls = {
    randomWalk: on.randomWalk(graph, roots, { length: 5, weights: "w", seed: 1 }),
    samplePinSage: on.samplePinSage(graph, roots, pinSage),
    recommend: on.recommend(graph, roots, { metapath: graph.relations, known: true }),
    embedNodes: on.embedNodes(graph, { dim: 8, walk: { length: 5 }, walksPerNode: 1, seed: 1 }),
    nearestPoints: on.nearestPoints(new hopkit.PointIndex(points), few, { k: 3 }),
    nearestEdges: on.nearestEdges(few, { k: 3 }),
    farthestPointSample: on.farthestPointSample(few, { numClouds: 10, count: 9, start: "random", seed: 1 }),
  };
  const results = await Promise.all(Object.values(calls));
  return Object.fromEntries(Object.keys(calls).map((name, i) => [name, digest(results[i])]));
}
