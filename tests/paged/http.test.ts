import { getEventListeners, once } from "node:events";
import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { Graph, sampleNeighbors } from "hopkit";
import { importGraph, openGraph } from "hopkit/paged";
import { beforeAll, describe, expect, test } from "vitest";
import { serve } from "./server";
import { pagedFolder, skewedGraph } from "./support";

const { newPath } = pagedFolder();
const graph = skewedGraph(20_000, 100_000);
const [roots, options] = [[0, 7919, 12_345], { fanouts: [10, 10], seed: 1 }];
const expected = sampleNeighbors(graph, roots, options);
const headers = { "x-api-key": "SECRET" };

async function bytesOf(source) {
  const path = newPath();
  await importGraph(source, path);
  return readFileSync(path);
}
let bytes = null;
beforeAll(async () => {
  bytes = await bytesOf(graph);
});

const sample = async (url, given = { headers }) => (await openGraph(url, given)).sampleNeighbors(roots, options);

/** Nothing that logging the error would print has a secret. */
async function expectRefusal(promise, code, words) {
  const error = await promise.then(
    () => undefined,
    (error) => error,
  );
  expect(error).toMatchObject({ name: "HopkitError", code, message: expect.stringContaining(words) });
  expect(inspect(error, { depth: 9 })).not.toMatch(/secret/i);
}

const redirectTo = (location) => (reply) =>
  void Object.assign(reply, { status: 302, headers: { location: location() } });

describe("a setback is tried again", () => {
  test.each([
    ["a dropped connection", (_, response) => Boolean(response.destroy())],
    ["429", (reply) => Object.assign(reply, { status: 429 })],
    ["503", (reply) => Object.assign(reply, { status: 503, headers: { etag: '"of an error page"' } })],
    ["a short body", (reply) => Object.assign(reply, { body: reply.body.subarray(0, 100) })],
    [
      "a connection cut within the body",
      ({ status, headers, body }, response) => {
        response.writeHead(status, headers).write(body.subarray(0, 100), () => response.destroy());
        return true;
      },
    ],
  ])("%s", async (_, fault: (reply, response) => unknown) => {
    const mock = await serve(
      bytes,
      (reply, response) => [1, 3].includes(mock.requests.length) && fault(reply, response),
    );
    const paged = await openGraph(mock.url, { headers });
    expect(await paged.sampleNeighbors(roots, options)).toEqual(expected);
    expect(paged.stats.reads).toBe(mock.requests.length);
    const seen = mock.requests.map(({ method, headers }) => [method, headers["x-api-key"], headers["accept-encoding"]]);
    expect(new Set(seen.map(String))).toEqual(new Set(["GET,SECRET,identity"]));
  });

  test("five times in all, after which the graph is still usable", async () => {
    const mock = await serve(bytes);
    const paged = await openGraph(mock.url, { headers });
    mock.fault = (_, response) => Boolean(response.destroy());
    await expectRefusal(paged.sampleNeighbors([12_345], options), "INVALID_FILE", "the connection failed");
    expect(mock.requests.length).toBe(1 + 5);
    mock.fault = undefined;
    expect(await paged.sampleNeighbors(roots, options)).toEqual(expected);
  });

  test("but a refusal is not", async () => {
    const mock = await serve(bytes, (reply) => Object.assign(reply, { status: 403 }));
    await expectRefusal(sample(mock.url), "INVALID_FILE", "graph.hopkit cannot be read: the server answered 403");
    expect(mock.requests.length).toBe(1);
  });
});

test("a server that caps its ranges is asked for the rest, and stats count what it sent", async () => {
  let bytesRead = 0;
  const mock = await serve(bytes, (reply) => {
    const first = Number(/\d+/.exec(reply.headers["content-range"]));
    reply.body = reply.body.subarray(0, 3000);
    reply.headers["content-range"] = `bytes ${first}-${first + reply.body.length - 1}/${bytes.length}`;
    bytesRead += reply.body.length;
  });
  const paged = await openGraph(mock.url.href);
  expect(await paged.sampleNeighbors(roots, options)).toEqual(expected);
  expect(paged.stats).toEqual({ reads: mock.requests.length, bytesRead });
});

test("a server that ignores Range is hung up on", async () => {
  let closed = null;
  const mock = await serve(bytes, (_, response) => {
    closed = once(response, "close");
    response.writeHead(200).write(bytes.subarray(0, 4096));
    return true;
  });
  await expectRefusal(sample(mock.url), "UNSUPPORTED", "ignores Range");
  await closed;
});

test.each([
  ["UNSUPPORTED", "compressed copy", (reply) => (reply.headers["content-encoding"] = "gzip"), true],
  ["UNSUPPORTED", "other bytes", (reply) => (reply.headers["content-range"] = "bytes 1-9/99999"), false],
  ["UNSUPPORTED", "other bytes", (reply) => (reply.headers = {}), false],
  ["UNSUPPORTED", "other bytes", (reply) => (reply.body = bytes), false],
  ["INVALID_FILE", "more than 10 times", redirectTo(() => "/again?SECRET"), false],
  ["INVALID_FILE", "redirects to something other", redirectTo(() => "data:,SECRET"), false],
])("%s: %s", async (code, words, fault, isZipped) => {
  await expectRefusal(sample((await serve(isZipped ? gzipSync(bytes) : bytes, fault)).url), code, words);
});

test("an empty file is not a graph", async () => {
  await expectRefusal(sample((await serve(Buffer.alloc(0))).url), "INVALID_FILE", "is not a paged graph");
});

describe("a file that changes is an error", () => {
  const untagged = (reply) => delete reply.headers.etag && undefined;
  const dated = (date) => (reply) => Object.assign(reply.headers, { etag: "", "last-modified": date });
  test.each([
    ["its ETag", undefined, (mock) => (mock.fault = (reply) => (reply.headers.etag = '"new"'))],
    [
      "its time",
      dated("Mon, 01 Jan 2024 00:00:00 GMT"),
      (mock) => (mock.fault = dated("Tue, 02 Jan 2024 00:00:00 GMT")),
    ],
    ["its length", untagged, (mock) => (mock.bytes = Buffer.concat([bytes, bytes]))],
    ["its end", untagged, (mock) => (mock.bytes = bytes.subarray(0, 4096))],
    ["only its checksums", untagged, async (mock) => (mock.bytes = await bytesOf(graph))],
  ])("by %s", async (_, fault, change) => {
    const mock = await serve(bytes, fault);
    const paged = await openGraph(mock.url, { headers });
    await change(mock);
    await expectRefusal(paged.sampleNeighbors(roots, options), "INVALID_FILE", "changed while it was open");
  });
});

describe("headers", () => {
  test("follow a redirect within the origin, and no further. An expired target is asked for again", async () => {
    let token = 1;
    const store = await serve(
      bytes,
      (reply, _, { url }) => url !== `/${token}` && Object.assign(reply, { status: 403 }),
    );
    const front = await serve(bytes, (reply, _, { url }) =>
      redirectTo(() => (url === "/moved" ? `${store.url.origin}/${token}` : "/moved"))(reply),
    );
    const paged = await openGraph(front.url, { headers });
    await paged.sampleNeighbors([12_345], options);
    expect(front.requests.map((request) => request.headers["x-api-key"])).toEqual(["SECRET", "SECRET"]);
    token++;
    expect(await paged.sampleNeighbors(roots, options)).toEqual(expected);
    expect(JSON.stringify(store.requests.map((request) => request.rawHeaders))).not.toContain("SECRET");
    expect(paged.stats.reads).toBe(front.requests.length + store.requests.length);
  });

  test.each([
    ["Bearer SECRET", "must be a plain object"],
    [{ "Authorization: SECRET": "" }, "has a name that HTTP does not allow"],
    [{ authorization: "SECRET\r\nx: y" }, "headers.authorization must be a string of one line"],
    [{ authorization: undefined }, "headers.authorization must be a string"],
    [{ Range: "SECRET" }, "may not set Range"],
  ])("are checked: %j", async (given, words) => {
    await expectRefusal(sample((await serve(bytes)).url, { headers: given as never }), "INVALID_ARGUMENT", words);
  });
});

test("a URL that cannot be used is not quoted", async () => {
  const { url } = await serve(bytes);
  await expectRefusal(sample(url.href.replace("//", "//me:SECRET@")), "INVALID_ARGUMENT", "user name or a password");
  await expectRefusal(sample("s3://bucket/graph?SECRET"), "INVALID_ARGUMENT", "presign");
  await expectRefusal(sample("http://[?SECRET"), "INVALID_ARGUMENT", "not a valid URL");
});

describe.each([
  ["a server that hangs", () => true],
  ["a Retry-After", (reply) => Object.assign(reply, { status: 429, headers: { "retry-after": "3600" } })],
])("while waiting for %s", (_, fault) => {
  async function waiting() {
    const [mock, controller] = [await serve(bytes), new AbortController()];
    const paged = await openGraph(mock.url, { signal: controller.signal });
    expect(getEventListeners(controller.signal, "abort")).toEqual([]);
    mock.fault = fault;
    const outcome = paged.sampleNeighbors([12_345], options).catch((error) => error);
    // Longer than the first delay, had there been no Retry-After.
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect(mock.requests.length).toBeLessThanOrEqual(2);
    return { paged, controller, outcome };
  }

  test("an abort gives its reason", { timeout: 8000 }, async () => {
    const { controller, outcome } = await waiting();
    controller.abort("enough");
    expect(await outcome).toBe("enough");
  });

  test("close ends the call", { timeout: 8000 }, async () => {
    const { paged, outcome } = await waiting();
    await paged.close();
    expect((await outcome).message).toMatch(/is closed$/);
  });
});

test("a uniform pick on a hub reads a small share of it", async () => {
  const numEdges = 1_000_000;
  const star = Graph.fromEdges({ src: new Int32Array(numEdges).map((_, i) => i % 100), dst: new Int32Array(numEdges) });
  const { url } = await serve(await bytesOf(star));
  for (let seed = 0; seed < 5; seed++) {
    const paged = await openGraph(url);
    await paged.sampleNeighbors([0], { fanouts: [10], seed });
    expect(paged.stats.bytesRead).toBeLessThan((8 * numEdges) / 10);
  }
});
