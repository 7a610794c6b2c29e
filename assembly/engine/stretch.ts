/**
 * V8 optimizes a function only for its next call, so a loop that is called once runs unoptimized to its end. A pass
 * over a whole graph therefore calls a function for each stretch of this many nodes.
 */
export const STRETCH: i32 = 256;
