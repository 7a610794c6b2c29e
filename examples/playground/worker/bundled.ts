/** Fetches a data file that the build wrote beside the worker. */
export async function fetchBundled(name: string): Promise<Response> {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} could not be fetched (HTTP ${response.status})`);
  return response;
}
