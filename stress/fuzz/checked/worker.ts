// A loader's worker on the checked engine.
import "./building.js";
import "../../../src/loader/node-worker.js";
