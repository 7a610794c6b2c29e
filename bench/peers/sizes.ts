// Nobody may win by doing less, so every result's size is compared with hopkit's.
import type { Task } from "./job.js";
import type { Implementation } from "./libraries.js";

interface Sized {
  implementation: Implementation;
  size: number;
}

const ROUNDING_TOLERANCE = 0.002;
const MODULARITY_TOLERANCE = 0.005;
const RANDOM_TOLERANCE = 0.1;
/** Most of HGT's edges come from a few hubs, so their number varies more. */
const HGT_TOLERANCE = 0.25;
/** torch_sparse's HGT looks at only 50 in-edges of a node when it collects edges. */
const LEAST_SHARE_OF_CAPPED_HGT = 0.25;

function allowedShares(task: Task): [least: number, most: number] {
  switch (task.sampler) {
    case "hgt":
      return [LEAST_SHARE_OF_CAPPED_HGT, 1 + HGT_TOLERANCE];
    case "relabel":
    case "build":
    case "read_text":
    case "fps":
    case "knn":
    case "shuffle":
    case "components":
    case "paths":
    case "recommend":
      return [1, 1];
    case "communities":
      return [1 - MODULARITY_TOLERANCE, 1 + MODULARITY_TOLERANCE];
    case "pagerank":
    case "voxels":
    case "embed":
      return [1 - ROUNDING_TOLERANCE, 1 + ROUNDING_TOLERANCE];
    default:
      return [1 - RANDOM_TOLERANCE, 1 + RANDOM_TOLERANCE];
  }
}

export function sizeProblems(task: Task, rows: Sized[]): string[] {
  const expected = rows.find(({ implementation }) => implementation === "hopkit")?.size;
  if (expected === undefined) return [];
  return rows.flatMap(({ implementation, size }) => {
    const [least, most] = allowedShares(task);
    if (size >= least * expected && size <= most * expected) return [];
    return `${implementation} returned ${size} items, but hopkit ${expected}`;
  });
}
