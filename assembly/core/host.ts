/**
 * Takes 16-byte-aligned memory from the caller's arena, with 16 spare bytes behind it for vector reads and
 * speculative writes. The size is a float so that no product can wrap; the host throws if it does not fit.
 */
export declare function allocate(bytes: f64): usize;
