export { buildStretch, countByRelation, dealEdges, packEdges, sealPages } from "../paged/build";
