// Holds one section's data, and answers the page's calls.
import { type Calls, problemOf, type Reply, type Request } from "../protocol.js";
import { type Cloud, openCloud } from "./cloud.js";
import { sampleCloud } from "./cloud-samples.js";
import { type Dataset, openOwnGraph, openWordNet, summarise } from "./datasets.js";
import { CommunityGraph } from "./embedding.js";
import { sampleGraph } from "./graph-samples.js";
import { samplePaged } from "./paged.js";
import { matching } from "./root.js";

let dataset: Dataset;
let cloud: Cloud;
let communities: CommunityGraph;

const calls: Calls = {
  async openGraph(own) {
    dataset = await (own ? openOwnGraph(own) : openWordNet());
    return summarise(dataset);
  },
  sampleGraph: (query) => sampleGraph(dataset, query),
  typesWith: (label) =>
    dataset.rootTypes.map(({ name }) => name).filter((type) => matching(dataset.graph, type, label).length === 1),
  samplePaged,
  async openCloud(own) {
    cloud = await openCloud(own);
    return cloud.summary;
  },
  sampleCloud: (count, size, seed) => sampleCloud(cloud, count, size, seed),
  openCommunities(crossingShare, seed) {
    communities = new CommunityGraph(crossingShare, seed);
    return communities.summary;
  },
  embedCommunities: (walksPerNode) => communities.embed(walksPerNode),
};

async function answer({ name, args }: Request): Promise<Reply> {
  try {
    return { result: await Reflect.apply(calls[name], undefined, args) };
  } catch (error) {
    return { error: problemOf(error) };
  }
}

self.addEventListener("message", async ({ data }: MessageEvent<Request>) => self.postMessage(await answer(data)));
