// The errors of a paged file that describes no graph.
import { PagedFault } from "../engine/boundary.js";
import { HopkitError } from "../errors.js";

const FAULTS: Readonly<Record<number, string>> = {
  [PagedFault.Directory]: "its directory does not bound a column",
  [PagedFault.RunHeads]: "a column's runs are out of order, or do not fill it",
  [PagedFault.Edge]: "an edge's source or id is out of range",
};

export function damaged({ name }: { name: string }, reason: string): HopkitError {
  return new HopkitError("INVALID_FILE", `${name} is damaged, or was changed while it was open: ${reason}`);
}

/** Takes one of `PagedFault`. */
export function checkFault(source: { name: string }, fault: number): void {
  if (fault === PagedFault.TooManyEdges)
    throw new HopkitError("TOO_LARGE", "one hop of this call reaches more than 2^31 edges at once");
  if (fault !== PagedFault.None) throw damaged(source, FAULTS[fault]);
}
