// Holds the graph and the cloud, and answers the page's calls.
import { type Calls, messageOf, type Reply, type Request } from "../protocol.js";
import { type Cloud, openCloud, sampleCloud } from "./cloud.js";
import { type Dataset, openOwnGraph, openWordNet, summarise } from "./datasets.js";
import { sampleGraph } from "./graph-samples.js";

let dataset: Dataset;
let cloud: Cloud;

const calls: Calls = {
  async openGraph(file) {
    dataset = await (file ? openOwnGraph(file) : openWordNet());
    return summarise(dataset);
  },
  sampleGraph: (query) => sampleGraph(dataset, query),
  async openCloud(file) {
    cloud = await openCloud(file);
    return { count: cloud.points.length / 3, numSkipped: cloud.numSkipped };
  },
  sampleCloud: (count, seed) => sampleCloud(cloud, count, seed),
};

async function answer({ id, name, args }: Request): Promise<Reply> {
  try {
    return { id, result: await Reflect.apply(calls[name], undefined, args) };
  } catch (error) {
    return { id, error: messageOf(error) };
  }
}

// In turn, so that a slow file cannot replace one that was chosen after it.
let queue = Promise.resolve();
self.addEventListener("message", ({ data }: MessageEvent<Request>) => {
  queue = queue.then(async () => self.postMessage(await answer(data)));
});
