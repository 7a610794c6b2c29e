// What the checked bundle exports: the public API on the checked engine, and a view of the checks.
import "./building.js";
import "./paged.js";

export * as core from "../../../src/index.js";
export * as io from "../../../src/io/index.js";
export * as loader from "../../../src/loader/node.js";
export * as paged from "../../../src/paged/index.js";
export { proveChecks } from "./proof.js";
export { monitor } from "./shadow.js";
