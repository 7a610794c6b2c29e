// Samples a graph that stays on its server. It is opened anew each time, so the bytes are all that one sample costs.
import { HopkitError } from "hopkit";
import { openGraph, type PagedGraph } from "hopkit/paged";
import { type PagedSample, problemOf } from "../protocol.js";
import { type Root, rootOf } from "./root.js";
import { asRecords, flatten } from "./subgraph-samples.js";

const FANOUTS = [3, 2, 2];
const BUNDLED = new URL("wordnet-paged.hopkit", import.meta.url);

async function findRoot(graph: PagedGraph, typed: string): Promise<Root> {
  if (typed === "") return rootOf(graph, graph.nodeTypes[0], 0);
  for (const label of new Set([typed, typed.trim(), typed.trim().toLowerCase()])) {
    for (const type of graph.nodeTypes) {
      const [id] = await graph.findIds([label], type);
      if (id >= 0) return rootOf(graph, type, id);
    }
  }
  const text = `this graph has no node “${typed.trim()}”. Leave the field empty to start from its first`;
  throw new HopkitError("INVALID_ARGUMENT", text, { option: "root" });
}

async function sizeOf(url: URL): Promise<number | undefined> {
  const response = await fetch(url, { method: "HEAD" }).catch(() => undefined);
  return (response?.ok && Number(response.headers.get("content-length"))) || undefined;
}

export async function samplePaged(address: string, typed: string, seed: number): Promise<PagedSample> {
  const start = performance.now();
  const url = URL.parse(address, import.meta.url);
  if (!url?.protocol.startsWith("http")) throw { text: "url must start with http:// or https://", option: "url" };
  const graph = await openGraph(url).catch((error) => Promise.reject({ ...problemOf(error), option: "url" }));
  try {
    const root = await findRoot(graph, typed);
    const sample = asRecords(graph, await graph.sampleNeighbors(root.byType, { fanouts: FANOUTS, seed }));
    const sampleBytes = graph.stats.bytesRead;
    const labels = await Promise.all(graph.nodeTypes.map((type) => graph.labelsOf(sample.nodes[type], type)));
    const drawn = flatten(root, sample, (name, _, i) => {
      const type = graph.nodeTypes.indexOf(name);
      const description = labels[type][i];
      return { type, description, label: url.href === BUNDLED.href ? description.split(/[,:]/)[0] : description };
    });
    const call = `await paged.sampleNeighbors(root, { fanouts: [${FANOUTS.join(", ")}] })`;
    return {
      sample: { ...drawn, call, ms: performance.now() - start },
      types: graph.nodeTypes.map((name) => ({ name, count: graph.numNodes(name) })),
      numEdges: graph.numEdges(),
      ...graph.stats,
      sampleBytes,
      fileBytes: await sizeOf(url),
    };
  } finally {
    await graph.close();
  }
}
