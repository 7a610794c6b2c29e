// Writes what categories.py trains on.
import { loadTask } from "../src/categories/task.js";
import { writeInputs } from "./write-inputs.js";

const task = loadTask();
await writeInputs("categories", task, { categories: task.categories, held_out: task.heldOut });
