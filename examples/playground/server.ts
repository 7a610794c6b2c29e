// Serves a folder's files from memory, whole or by range, as a paged graph needs.
import { readdirSync, readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { extname, join } from "node:path";

const CONTENT_TYPES: Record<string, string | undefined> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".txt": "text/plain; charset=utf-8",
};

export function serveFolder(folder: string): RequestListener {
  const files = new Map(readdirSync(folder).map((name) => [`/${name}`, readFileSync(join(folder, name))]));
  return (request, response) => {
    const path = (request.url ?? "/").split("?")[0].replace(/^\/$/, "/index.html");
    const file = files.get(path);
    if (!file) return response.writeHead(404).end();
    const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? "");
    const first = Number(range?.[1] ?? 0);
    const body = file.subarray(first, range?.[2] ? Number(range[2]) + 1 : undefined);
    if (range && body.length === 0) return response.writeHead(416).end();
    response.writeHead(range ? 206 : 200, {
      "Content-Type": CONTENT_TYPES[extname(path)] ?? "application/octet-stream",
      "Content-Length": body.length,
      ...(range && { "Content-Range": `bytes ${first}-${first + body.length - 1}/${file.length}` }),
      // Browsers give an isolated page a finer clock.
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    });
    return response.end(body);
  };
}
