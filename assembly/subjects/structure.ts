export { findPartition, groupsOf, modularityOf, splitPartition } from "../structure/communities";
export { findComponents } from "../structure/components";
export { findPath } from "../structure/path";
export { connectNodes } from "../structure/steiner";
