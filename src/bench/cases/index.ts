import type { Case } from "../case.js";
import { graphCases } from "./graph.js";
import { linkCases } from "./links.js";
import { liveCases } from "./live.js";
import { loaderCases } from "./loader.js";
import { pointCases } from "./points.js";
import { relevanceCases } from "./relevance.js";
import { structureCases } from "./structure.js";
import { subgraphCases } from "./subgraphs.js";
import { walkCases } from "./walks.js";

export const cases: Readonly<Record<string, Case>> = {
  ...subgraphCases,
  ...linkCases,
  ...walkCases,
  ...relevanceCases,
  ...structureCases,
  ...pointCases,
  ...graphCases,
  ...liveCases,
  ...loaderCases,
};
