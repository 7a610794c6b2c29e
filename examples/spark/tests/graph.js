// Saves a seeded random graph to the path given.
import { writeFileSync } from "node:fs";
import { Graph } from "hopkit";

const NODES = 20_000;
const EDGES = 100_000;

let state = 1;
function randomNode() {
  state = (state * 48_271) % 2_147_483_647;
  return state % NODES;
}

const ends = () => Array.from({ length: EDGES }, randomNode);
writeFileSync(process.argv[2], Graph.fromEdges({ src: ends(), dst: ends() }, { undirected: true }).toBytes());
