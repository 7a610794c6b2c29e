import { setUpBenchmark } from "./bench-section.js";
import { setUpCloud } from "./cloud-section.js";
import { setUpEmbedding } from "./embedding-section.js";
import { setUpGraph } from "./graph-section.js";
import { setUpPaged } from "./paged-section.js";

// A file dropped beside a section would otherwise replace the page.
for (const name of ["dragover", "drop"]) window.addEventListener(name, (event) => event.preventDefault());

const [graph, cloud] = [setUpGraph(), setUpCloud()];
graph.passFilesTo(cloud);
cloud.passFilesTo(graph);
setUpPaged();
setUpEmbedding();
setUpBenchmark();
