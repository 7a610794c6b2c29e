import { getEventListeners, once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { PassThrough } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { Graph } from "hopkit";
import { loadGraph, readGraph, readPoints, saveGraph } from "hopkit/io";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { workIn } from "../support/cli";
import { range } from "../support/distribution";
import { randomEdges } from "../support/graphs";

const rows = (count) =>
  Buffer.from(
    range(count)
      .map((i) => `${i} ${i + 1}\n`)
      .join(""),
  );
const text = rows(200_000);
const gzipped = gzipSync(text);
const { path } = workIn({});
const edgesIn = async (source, options = {}) => (await readGraph(source, options)).numEdges();

async function serve(respond) {
  const server = createServer(respond).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

async function* throughOneBuffer(bytes, size) {
  const buffer = Buffer.alloc(size);
  for (let at = 0; at < bytes.length; at += size) yield buffer.subarray(0, bytes.copy(buffer, 0, at));
}

test.each([1000, 100_000, 300_000])("a stream may refill one buffer of %i bytes", async (size) => {
  const floats = Float32Array.from(range(200_000));
  const bytes = Buffer.from(floats.buffer);
  const expected = Buffer.from(floats.filter((_, i) => i % 4 < 3).buffer);
  for (const stored of [bytes, gzipSync(bytes)]) {
    // `ReadableStream.from` asks for a chunk only when one is read.
    for (const source of [throughOneBuffer(stored, size), ReadableStream.from(throughOneBuffer(stored, size))]) {
      const { points } = await readPoints(source, { format: "kitti" });
      expect(expected.equals(Buffer.from(points.buffer))).toBe(true);
    }
  }
});

describe("a file", () => {
  test.each([
    ["cut", (file) => fs.truncateSync(file, text.indexOf("\n", 1_500_000) + 1)],
    ["grown", (file) => fs.appendFileSync(file, "1 2\n")],
    ["overwritten", (file) => fs.writeFileSync(file, "9", { flag: "r+" })],
  ])("that is %s while it is read is refused", async (name, change) => {
    fs.writeFileSync(path(name), text);
    fs.utimesSync(path(name), 1, 1);
    const pending = [change];
    const onProgress = () => pending.pop()?.(path(name));
    await expect(edgesIn(path(name), { onProgress })).rejects.toThrow("changed while it was being read");
  });

  test("that is replaced while it is loaded gives the old graph", async () => {
    await saveGraph(Graph.fromEdges(randomEdges(500, 90_000)), path("live"));
    await saveGraph(Graph.fromEdges(randomEdges(5, 8)), path("next"));
    const onNote = () => fs.renameSync(path("next"), path("live"));
    expect((await loadGraph(path("live"), { onNote })).numEdges()).toBe(90_000);
    expect((await loadGraph(path("live"))).numEdges()).toBe(8);
  });

  test("keeps its mode, whatever the umask", async () => {
    const umask = process.umask(0o077);
    onTestFinished(() => void process.umask(umask));
    fs.writeFileSync(path("shared"), "");
    fs.chmodSync(path("shared"), 0o664);
    await saveGraph(Graph.fromEdges(randomEdges(5, 8)), path("shared"));
    expect(fs.statSync(path("shared")).mode & 0o777).toBe(0o664);
  });

  test("is saved through dangling links and under the longest name, but not through a circle", async () => {
    const graph = Graph.fromEdges(randomEdges(5, 8));
    const long = "n".repeat(255);
    for (const [link, target] of Object.entries({ first: "second", second: long, circle: "circle" }))
      fs.symlinkSync(target, path(link));
    await saveGraph(graph, path("first"));
    expect([fs.readlinkSync(path("first")), (await loadGraph(path(long))).numEdges()]).toEqual(["second", 8]);
    await expect(saveGraph(graph, path("circle"))).rejects.toThrow("cannot be written");
  });
});

describe("gzip", () => {
  const small = rows(40);
  const members = [gzipSync(small.subarray(0, 101)), gzipSync(small.subarray(101)), gzipSync("")];
  const joined = Buffer.concat(members);

  test("is read whatever its members, padding and chunks", () => {
    const whole = rows(3000);
    const cuts = fc.array(fc.nat(whole.length), { maxLength: 6 });
    const padding = fc.constantFrom(0, 1, 3, 4, 512, 20_000);
    return fc.assert(
      fc.asyncProperty(cuts, fc.nat(9), padding, fc.integer({ min: 7, max: 5000 }), async (at, level, zeros, size) => {
        const ends = [...at.sort((a, b) => a - b), whole.length];
        const parts = ends.map((end, i) => gzipSync(whole.subarray(ends[i - 1] ?? 0, end), { level }));
        expect(await edgesIn(throughOneBuffer(Buffer.concat([...parts, Buffer.alloc(zeros)]), size))).toBe(3000);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test("is refused wherever it is cut within a member", async () => {
    const boundaries = [members[0].length, members[0].length + members[1].length];
    for (const length of range(joined.length).filter((at) => at >= 2 && !boundaries.includes(at)))
      await expect(edgesIn(joined.subarray(0, length)), `${length}`).rejects.toThrow("damaged or cut short");
  });

  test.each([
    ["a wrong checksum in its first member", joined.map((byte, i) => (i === members[0].length - 6 ? ~byte : byte))],
    ["a changed digit", gzipSync(small, { level: 0 }).map((byte, i) => (i === 15 ? byte + 1 : byte))],
    ["rows after it", Buffer.concat([joined, small])],
    ["rows after its padding", Buffer.concat([joined, Buffer.alloc(50_000), small])],
    ["rows after one zero", Buffer.concat([joined, Buffer.alloc(1), small])],
    ["a member after one zero", Buffer.concat([members[0], Buffer.alloc(1), members[1]])],
    ["an endless name", Buffer.concat([Buffer.of(0x1f, 0x8b, 8, 8), text])],
  ])("is refused with %s", async (_, bytes) => {
    for (const source of [bytes, throughOneBuffer(Buffer.from(bytes), bytes.length < 1000 ? 1 : 9999)])
      await expect(edgesIn(source)).rejects.toThrow("damaged or cut short");
  });

  test("is read and checked without node:zlib, as in a browser", async () => {
    const noBuiltins = vi.spyOn(process, "getBuiltinModule").mockReturnValue(undefined);
    onTestFinished(() => noBuiltins.mockRestore());
    expect(await edgesIn(throughOneBuffer(gzipped, 50_000))).toBe(200_000);
    for (const bytes of [
      members[0].subarray(0, -1),
      members[0].map((byte, i, all) => (i === all.length - 6 ? ~byte : byte)),
    ])
      await expect(edgesIn(bytes)).rejects.toThrow("damaged or cut short, or has several members");
  });

  test("is not seen in raw floats that start with its magic bytes", async () => {
    const bytes = Buffer.from(Float32Array.of(10, 1, 2, 0.5).buffer);
    bytes.set([0x1f, 0x8b]);
    expect([...(await readPoints(bytes, { format: "kitti" })).points]).toEqual([bytes.readFloatLE(), 1, 2]);
  });
});

describe("a download", () => {
  test("with Content-Encoding: gzip is read whole or refused", async () => {
    const bodies = { "/whole": gzipped, "/twice": gzipSync(gzipped), "/cut": gzipped.subarray(0, 400_000) };
    const origin = await serve(({ url }, response) =>
      response.writeHead(200, { "content-encoding": "gzip" }).end(bodies[url]),
    );
    for (const name of ["/whole", "/twice"]) expect(await edgesIn(new URL(name, origin))).toBe(200_000);
    await expect(edgesIn(new URL("/cut", origin))).rejects.toThrow("damaged or cut short");
  });

  test("that fails names the host and the cause, and no secret", async () => {
    const origin = await serve(({ url, socket }, response) => {
      if (url.startsWith("/denied")) response.writeHead(403).end();
      else if (url.startsWith("/dropped")) socket.end();
      else response.writeHead(200, { "content-length": 9999 }).write("1 2\n", () => socket.end());
    });
    for (const [from, name, reason] of [
      [origin, "denied", "403 Forbidden"],
      [origin, "dropped", "other side closed"],
      [origin, "short", "other side closed"],
      [origin.replace("//", "//ann:secret@"), "denied", "password"],
    ]) {
      const { message } = await edgesIn(new URL(`${from}/${name}?token=secret`)).catch((error) => error);
      expect(message).toContain(`${origin}/${name} cannot be read: `);
      expect(message).toContain(reason);
      expect(message).not.toContain("secret");
    }
  });
});

test("a server can still answer an upload that is refused halfway", async () => {
  const origin = await serve((request, response) => edgesIn(request).catch(({ code }) => response.end(code)));
  const body = Buffer.concat([Buffer.from("PK\x03\x04"), text.subarray(0, 200_000)]);
  expect(await (await fetch(origin, { method: "POST", body })).text()).toMatch(/INVALID_FILE|UNSUPPORTED/);
});

describe("a signal", () => {
  const reason = new Error("enough");

  test("that is already aborted stops every reader", async () => {
    for (const read of [readGraph, readPoints, loadGraph])
      await expect(read(path("missing"), { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  });

  test.each(["before its headers", "in its body"])("hangs up on a download that stalls %s", async (where) => {
    const controller = new AbortController();
    const abort = () => controller.abort(reason);
    let hungUp = null;
    const origin = await serve((_, response) => {
      hungUp = once(response, "close");
      if (where === "in its body") response.write("1 2\n");
      else abort();
    });
    await expect(edgesIn(new URL(origin), { signal: controller.signal, onProgress: abort })).rejects.toBe(reason);
    await hungUp;
  });

  test("ends a stalled stream, and lets go of it", async () => {
    const cancelled = [];
    const node = new PassThrough();
    for (const stream of [node, new ReadableStream({ cancel: () => void cancelled.push(true) })]) {
      const signal = AbortSignal.timeout(5);
      expect(await edgesIn(stream, { signal }).catch((error) => error)).toBe(signal.reason);
    }
    expect([node.destroyed, cancelled]).toEqual([true, [true]]);
  });

  test.each([text, gzipped])("is heard from a timer while bytes in memory are read (%#)", async (bytes) => {
    const controller = new AbortController();
    const onProgress = () => {
      setTimeout(() => controller.abort(reason));
      // Stands for slow parsing, which holds the thread.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
    };
    await expect(edgesIn(bytes, { signal: controller.signal, onProgress })).rejects.toBe(reason);
  });

  test("is left with no listener", async () => {
    const { signal } = new AbortController();
    expect([await edgesIn(gzipped, { signal }), getEventListeners(signal, "abort")]).toEqual([200_000, []]);
  });
});
