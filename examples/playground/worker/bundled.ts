/** Downloads a data file that the build wrote beside the worker. */
export async function fetchBundled(name: string): Promise<ArrayBuffer> {
  try {
    const response = await fetch(new URL(name, import.meta.url));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await response.arrayBuffer();
  } catch (error) {
    const reason = error instanceof TypeError ? "the connection failed" : (error as Error).message;
    throw new Error(`${name} could not be downloaded, since ${reason}`);
  }
}
