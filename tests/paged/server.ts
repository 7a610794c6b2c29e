// A range server for faults that no real one makes on demand.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/**
 * Serves `mock.bytes` until the test ends. `mock.fault(reply, response, request)` may change the reply's `status`,
 * `headers` and `body`, or answer by itself and give true.
 */
export async function serve(bytes, fault = undefined) {
  const mock = { bytes, fault, requests: [], url: undefined };
  const etags = new Map();
  const server = createServer((request, response) => {
    mock.requests.push(request);
    const { length } = mock.bytes;
    if (!etags.has(mock.bytes)) etags.set(mock.bytes, `"${createHash("md5").update(mock.bytes).digest("hex")}"`);
    const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range) ?? ["", "0", ""];
    const [first, last] = [Number(from), Math.min(Number(to || length), length - 1)];
    const reply = {
      status: first < length ? 206 : 416,
      headers: { "content-range": `bytes ${first}-${last}/${length}`, etag: etags.get(mock.bytes) },
      body: mock.bytes.subarray(first, last + 1),
    };
    if (mock.fault?.(reply, response, request) === true) return;
    response.writeHead(reply.status, { "content-length": reply.body.length, ...reply.headers }).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  mock.url = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/graph.hopkit?signature=SECRET`);
  return mock;
}
