// Runs every graph sampler from one root.
import { type GraphQuery, type GraphSamples, problemOf } from "../protocol.js";
import type { Dataset } from "./datasets.js";
import { findNode, type Root } from "./root.js";
import { markCommunities, pathBetween } from "./structure.js";
import { sampleSubgraphs } from "./subgraph-samples.js";
import { rankByPageRank, rankByPinSage, sampleWalks } from "./walk-samples.js";

function pathTo(dataset: Dataset, root: Root, end: string): Pick<GraphSamples, "path" | "pathProblem"> {
  try {
    return end ? { path: pathBetween(dataset, root, findNode(dataset.graph, root.type, end, "end")) } : {};
  } catch (error) {
    return { pathProblem: problemOf(error) };
  }
}

export function sampleGraph(dataset: Dataset, query: GraphQuery): GraphSamples {
  const { name, metapaths } = dataset.rootTypes[query.rootType];
  const root = findNode(dataset.graph, name, query.root, "root");
  const metapath = metapaths.at(query.metapath)?.relations;
  const key = `${name}:${root.ids[0]}`;
  if (dataset.lastRanked?.key !== key) dataset.lastRanked = { key, ranking: rankByPageRank(dataset, root) };
  const subgraphs = sampleSubgraphs(dataset, root, query);
  return {
    ...subgraphs,
    ...pathTo(dataset, root, query.end),
    communities: query.withCommunities ? markCommunities(dataset, Object.values(subgraphs)) : undefined,
    pageRank: dataset.lastRanked.ranking,
    walks: metapath && sampleWalks(dataset, root, metapath, query.seed),
    pinSage: metapath && rankByPinSage(dataset, root, metapath, query.seed),
  };
}
