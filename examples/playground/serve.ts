// Builds the playground and serves it to this machine only: npm run playground -- [port]
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { buildPlayground } from "./build.js";

const CONTENT_TYPES: Record<string, string | undefined> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".txt": "text/plain; charset=utf-8",
};

const folder = await buildPlayground();
const files = new Map(readdirSync(folder).map((name) => [`/${name}`, readFileSync(join(folder, name))]));

const server = createServer((request, response) => {
  const path = (request.url ?? "/").split("?")[0].replace(/^\/$/, "/index.html");
  const body = files.get(path);
  response.writeHead(body ? 200 : 404, {
    "Content-Type": CONTENT_TYPES[extname(path)] ?? "application/octet-stream",
    // Browsers give an isolated page a finer clock.
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
  });
  response.end(body);
});
server.on("listening", () => {
  console.log(`The playground is at http://127.0.0.1:${(server.address() as AddressInfo).port}/ (Ctrl+C stops it)`);
});
server.once("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EADDRINUSE") throw error;
  console.log("That port is taken, so a free one is used.");
  server.listen(0, "127.0.0.1");
});
server.listen(Number(process.argv[2] ?? 8420), "127.0.0.1");
