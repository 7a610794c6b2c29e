import { setUpBenchmark } from "./bench-section.js";
import { setUpCloud } from "./cloud-section.js";
import { setUpGraph } from "./graph-section.js";

// A file dropped beside a section would otherwise replace the page.
for (const name of ["dragover", "drop"]) window.addEventListener(name, (event) => event.preventDefault());

setUpGraph();
setUpCloud();
setUpBenchmark();
