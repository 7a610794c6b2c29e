/** A shadow belongs to one thread, so workers are made to fall back on copies of the graph. */
export async function share(): Promise<undefined> {}
