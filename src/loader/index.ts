// `hopkit/loader`, in any runtime.
import type { Graph } from "../graph/graph.js";
import type { Inferring, Shape } from "../graph/shape.js";
import type { Links } from "../links/links.js";
import type { LinkSampleFor, LinkSamplerName, Pairs } from "../links/sample-links.js";
import type { PagedGraph } from "../paged/paged-graph.js";
import { LINK_LOADER, ROOT_LOADER } from "./kinds.js";
import { BaseLoader, type LinkLoaderOptions, type LoaderOptions } from "./loader.js";
import type { FeaturesOf, SampleOf, SamplerName, Samplers } from "./samplers.js";

export type { Batch, LinkLoaderOptions, LoaderOptions } from "./loader.js";
export { Pool, type Pooled, type PoolOptions } from "./pool.js";
export type { SamplerName } from "./samplers.js";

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
    super(ROOT_LOADER, graph, roots, options);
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
    super(LINK_LOADER, graph, links, options);
  }
}
