// All that kernels ask of their host. They have no state and no allocator of their own.

/**
 * Takes 16-byte-aligned memory until the call ends, with 16 spare bytes behind it for vector reads and speculative
 * writes. The size is a float so that no product can wrap; the host throws if it does not fit.
 */
export declare function allocate(bytes: f64): usize;

/** Gives an allocation back before the call ends. Only a large one is really used again. */
export declare function release(address: usize): void;
