import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll } from "vitest";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

export const ISOLATED = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser"].map((name) => join(folder, name)),
  );
  const path = process.env.HOPKIT_CHROMIUM ?? onPath.find(existsSync);
  if (!path) throw new Error("these tests need chromium on PATH, or its path in HOPKIT_CHROMIUM");
  return path;
}

/**
 * Returns `open(folder, { path, headers, prepare, serve })`, which serves a folder and gives a page on it with its errors.
 * `prepare` gets the page before it loads. `serve` answers the requests in place of the plain server.
 */
export function useBrowser() {
  const servers = [];
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-background-networking", "--disable-component-update"],
    });
  });
  afterAll(async () => {
    await browser?.close();
    for (const server of servers) server.close();
  });

  return async (folder, { path = "/", headers = {}, prepare = undefined, serve = undefined } = {}) => {
    const plainly = ({ url }, response) => {
      const file = join(folder, new URL(url, "http://localhost").pathname.replace(/\/$/, "/index.html"));
      if (!statSync(file, { throwIfNoEntry: false })?.isFile())
        return response.writeHead(url === "/favicon.ico" ? 204 : 404).end();
      response
        .writeHead(200, { ...headers, "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" })
        .end(readFileSync(file));
    };
    const server = createServer(serve ?? plainly);
    servers.push(server.listen(0, "127.0.0.1"));
    await once(server, "listening");
    const page = await browser.newPage();
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(String(error)));
    await prepare?.(page);
    await page.goto(`http://127.0.0.1:${server.address().port}${path}`);
    return { page, errors };
  };
}
