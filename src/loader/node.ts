// `hopkit/loader` on worker threads.
import { Worker } from "node:worker_threads";
import type { Graph } from "../graph/graph.js";
import type { Inferring, Shape } from "../graph/shape.js";
import type { Links } from "../links/links.js";
import type { LinkSampleFor, LinkSamplerName, Pairs } from "../links/sample-links.js";
import type { PagedGraph } from "../paged/paged-graph.js";
import { LINK_LOADER, ROOT_LOADER } from "./kinds.js";
import { BaseLoader, type LinkLoaderOptions, type LoaderOptions } from "./loader.js";
import type { Spawn } from "./messages.js";
import type { FeaturesOf, SampleOf, SamplerName, Samplers } from "./samplers.js";

export type { Batch, LinkLoaderOptions, LoaderOptions } from "./loader.js";
export type { SamplerName } from "./samplers.js";

const spawn: Spawn = (onReply, onDeath) => {
  // The parent's flags are not passed on, since some, such as --input-type, stop a worker from loading its file.
  const worker = new Worker(new URL("./worker.node.js", import.meta.url), { execArgv: [] });
  worker.on("message", onReply);
  worker.on("messageerror", (error) => onDeath(error.message));
  worker.on("error", (error) => onDeath(String(error)));
  worker.on("exit", (code) => onDeath(`it exited with code ${code}`));
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    async terminate() {
      worker.ref();
      await worker.terminate();
      return true;
    },
  };
};

/** Batches of samples, the same whatever the number of workers. */
export class Loader<
  S extends Shape = Shape,
  Name extends SamplerName = SamplerName,
  const Given = unknown,
> extends BaseLoader<SampleOf<S, Name, Given>, FeaturesOf<S, Given>> {
  constructor(
    graph: Graph<S> | PagedGraph<S>,
    roots: NoInfer<Samplers<S>[Name]["roots"]>,
    options: Inferring<Given, LoaderOptions<NoInfer<S>, Name>>,
  ) {
    super(spawn, ROOT_LOADER, graph, roots, options);
  }
}

/** Batches of links with their negatives and a subgraph around them, as `sampleLinks` makes them. */
export class LinkLoader<
  S extends Shape = Shape,
  Name extends LinkSamplerName = LinkSamplerName,
  const Given = unknown,
> extends BaseLoader<LinkSampleFor<S, Name, Given>, { pairs: Pairs } & FeaturesOf<S, Given>> {
  constructor(
    graph: Graph<S> | PagedGraph<S>,
    links: NoInfer<Links<S>>,
    options: Inferring<Given, LinkLoaderOptions<NoInfer<S>, Name>>,
  ) {
    super(spawn, LINK_LOADER, graph, links, options);
  }
}
