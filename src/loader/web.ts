// `hopkit/loader` on Web Workers.
import { runtime } from "./crew.js";
import { spawn } from "./web-spawn.js";

export * from "./index.js";

runtime.spawn = spawn;
runtime.countCores = () => navigator.hardwareConcurrency;
