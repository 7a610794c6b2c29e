// Prints the milliseconds from import to first sample. It is JavaScript so that no loader for TypeScript is timed.
const start = performance.now();
const { Graph, sampleNeighbors } = await import("hopkit");
sampleNeighbors(Graph.fromEdges({ src: [0, 1, 2], dst: [1, 2, 0] }), [0], { fanouts: [10, 10] });
const elapsed = performance.now() - start;
console.log(elapsed);
