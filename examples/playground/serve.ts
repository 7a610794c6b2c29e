// Builds the playground and serves it to this machine only: npm run playground -- [port]
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buildPlayground } from "./build.js";
import { serveFolder } from "./server.js";

const server = createServer(serveFolder(await buildPlayground()));
server.on("listening", () => {
  console.log(`The playground is at http://127.0.0.1:${(server.address() as AddressInfo).port}/ (Ctrl+C stops it)`);
});
server.once("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EADDRINUSE") throw error;
  console.log("That port is taken, so a free one is used.");
  server.listen(0, "127.0.0.1");
});
server.listen(Number(process.argv[2] ?? 8420), "127.0.0.1");
