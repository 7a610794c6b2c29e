// Three ways to draw a batch, each with a hop for each of the model's two layers.
import { sampleHgt, sampleNeighbors } from "hopkit";
import type { Batch } from "../model.js";
import type { Task } from "./task.js";

export type Sampler = (graph: Task["graph"], sense: Int32Array, seed: number) => Batch;

export const SAMPLERS = {
  full: (graph, sense) => sampleNeighbors(graph, { sense }, { fanouts: [-1, -1] }),
  neighbours: (graph, sense, seed) => sampleNeighbors(graph, { sense }, { fanouts: [5, 3], seed }),
  hgt: (graph, sense, seed) => sampleHgt(graph, { sense }, { numSamples: [400, 400], seed }),
} satisfies Record<string, Sampler>;
