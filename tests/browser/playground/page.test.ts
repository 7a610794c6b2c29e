// The playground on its bundled data.
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PATIENCE, PHONE, usePlayground } from "./support.js";

const visit = usePlayground();

test("samples WordNet by keyboard, and says when a word is unknown", async () => {
  const { page, texts, textOf, sampleFrom } = await visit();
  await textOf("#hgt .root").toBe("star");
  await textOf("#graph .source").toContain("147,478 words, 117,791 senses, 414 topics and 341,956 edges");
  const [hgt, neighbors] = await Promise.all(["#hgt", "#neighbors"].map((id) => page.locator(`${id} .node`).count()));
  expect(hgt).toBeGreaterThan(30);
  expect(Math.abs(neighbors - hgt)).toBeLessThan(hgt / 4);
  expect(await texts("#graph .time")).toEqual(Array(6).fill(expect.stringMatching(/\d (µs|ms)$/)));

  await sampleFrom("no such word");
  await textOf("#graph .problem p").toContain("has no word “no such word”");
  await sampleFrom(" Coffee ");
  await textOf("#neighbors .root").toBe("coffee");
  await textOf("#graph .problem p").toBe("");
  await textOf("#walks li:first-child .step:first-child").toBe("coffee");

  const [pinSage, pageRank] = await Promise.all(["#pinsage button", "#pagerank button"].map(texts));
  expect(pageRank).toHaveLength(10);
  expect(pageRank).toContain("java");
  expect(pageRank).not.toContain("coffee");
  expect(await texts("#pagerank .shared button")).toEqual(pageRank.filter((word) => pinSage.includes(word)));

  await page.press("[type=range][aria-label=Hops]", "ArrowLeft");
  await textOf("#hgt code").toContain("[10, 10]");
  await page.locator("#pagerank button").first().press("Enter");
  await textOf("#hgt .root").toBe(pageRank[0]);
});

test("on a phone, an unknown root dims the results and offers near matches by its field", async () => {
  const { page, textOf, sampleFrom, opacityOf, isInView } = await visit((page) => page.setViewportSize(PHONE));
  await textOf("#hgt .root").toBe("star");
  await sampleFrom("dogs");
  await textOf("#graph .problem .chip").toMatch(/^dog,/);
  await page.locator("#pagerank").scrollIntoViewIfNeeded();
  await sampleFrom("cofee");
  await textOf("#graph .problem .chip").toMatch(/^coffee,/);
  expect([await isInView("#root"), await isInView("#graph .problem")]).toEqual([true, true]);
  await opacityOf("#hgt .drawing").toBeLessThan(0.5);
  await page.click("#graph .problem .chip");
  await textOf("#pagerank .figure").toBe("The top words from coffee");
  await opacityOf("#hgt .drawing").toBe(1);

  await page.fill("#end", "jaava");
  await page.press("#end", "Enter");
  await textOf("#path .problem .chip").toMatch(/^java/);
  await page.click("#path .chip");
  await textOf("#path li").toMatch(/^coffee,coffee, java: a beverage.*,java$/);
  await textOf("#path .figure").toBe("2 steps");
});

test("samples a paged graph by URL, and counts the bytes that the server sent", async () => {
  const replies = [];
  const { page, folder, errors, textOf, texts, set } = await visit((page) =>
    page.on("response", (reply) => reply.status() === 206 && replies.push(Number(reply.headers()["content-length"]))),
  );
  await page.locator("#paged .drawing").scrollIntoViewIfNeeded();
  await textOf("#paged .root").toBe("coffee");
  await textOf("#paged .source").toBe("147,478 words, 117,791 senses, 414 topics and 683,912 stored edges");
  await textOf("#paged details").toMatch(/hop 1, sense [^:]*coffee/);
  const [sent, { size }] = [
    replies.reduce((sum, bytes) => sum + bytes),
    statSync(join(folder, "wordnet-paged.hopkit")),
  ];
  const [fetched, fileSize] = (await texts("#paged .large b")).map(
    (text) => Number.parseFloat(text) * (text.endsWith("kB") ? 1e3 : 1e6),
  );
  expect(fetched / sent).toBeCloseTo(1, 2);
  expect(fileSize / size).toBeCloseTo(1, 2);
  expect(sent).toBeLessThan(size / 2);
  await textOf("#requests").toContain(`in ${replies.length} requests`);

  await set("#paged", "root", "no such word");
  await textOf("#paged .field:has(#paged-root) + .problem").toContain("no node “no such word”");
  await set("#paged", "url", "missing.hopkit");
  await textOf("#paged .field:has(#url) + .problem").toContain("the server answered 404");
  expect(errors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
});

test("training can be stopped, and after Back its slider matches its number", async () => {
  const { page, texts, textOf, stateOf } = await visit();
  await page.locator("#embedding [type=range]").fill("50");
  expect(await page.inputValue("#crossing")).toBe("50");
  await textOf("#stage").toMatch(/^\d/);
  await page.click("#embedding .progress button");
  await stateOf("#embedding").toBe("stopped");
  const stage = await texts("#stage");
  await page.waitForTimeout(1000);
  expect(await texts("#stage")).toEqual(stage);
  await page.goto("about:blank");
  await page.goBack();
  expect(await page.inputValue("#embedding [type=range]")).toBe(await page.inputValue("#crossing"));
});

test("keeps a word that is submitted while WordNet loads", async () => {
  let release = null;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const { textOf, sampleFrom } = await visit((page) =>
    page.route("**/wordnet.hopkit", (route) => released.then(() => route.continue())),
  );
  await textOf("#graph .source").toBe("WordNet");
  await textOf("#graph .progress").toBe("Working…Stop");
  await sampleFrom("jazz");
  release();
  await textOf("#hgt .root").toBe("jazz");
});

test("opens a file while WordNet's download is stalled", async () => {
  const { textOf, choose } = await visit((page) => page.route("**/wordnet.hopkit", () => {}));
  await choose("#graph", "pair.txt", "0 1\n");
  await textOf("#graph .source").toBe("pair.txt: 2 nodes and 1 edge");
});

test.each([
  ["wordnet.hopkit", "#graph", "#hgt code"],
  ["bunny.f32", "#cloud", "#voxels code"],
  ["sampler-worker.js", "#graph", "#hgt code"],
])("offers to try again when %s fails to download", async (name, section, result) => {
  const { page, errors, textOf } = await visit((page) => page.route(`**/${name}`, (route) => route.abort()));
  await textOf(`${section} .problem p`).toContain("could not be downloaded");
  await page.unrouteAll();
  await page.click(`${section} .retry`);
  await textOf(result).toMatch(/ample\(|Hgt\(/);
  expect(await page.isVisible(`${section} .problem`)).toBe(false);
  expect(errors.splice(0).filter((error) => !error.includes("ERR_FAILED"))).toEqual([]);
});

test("on a phone, labels are 12 pixels high and within their drawing", async () => {
  const { page, textOf, overflow, sampleFrom } = await visit((page) => page.setViewportSize(PHONE));
  for (const word of ["star", "coffee", "cell"]) {
    await sampleFrom(word);
    await textOf("#hgt .root").toBe(word);
    const labels = await page.locator(".node text").evaluateAll((texts) =>
      texts.map((text) => {
        const [own, frame] = [text, text.closest(".drawing")].map((element) => element.getBoundingClientRect());
        const { a, b } = text.getScreenCTM();
        return {
          size: Math.round(Number.parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b)),
          margin: Math.min(
            own.left - frame.left,
            frame.right - own.right,
            own.top - frame.top,
            frame.bottom - own.bottom,
          ),
        };
      }),
    );
    expect(labels.length).toBeGreaterThan(20);
    expect(labels.filter(({ size, margin }) => size < 12 || margin < 0)).toEqual([]);
  }
  expect(await overflow()).toBe(0);
});

test("an embedding starts mixed and ends with its groups apart", async () => {
  const { page, textOf, texts } = await visit();
  await page.locator("#vectors canvas").scrollIntoViewIfNeeded();
  await textOf("#stage").toBe("20 walks");
  expect(Number.parseFloat(await texts("#agreement").then(String))).toBeGreaterThan(95);
  const heights = await page.locator(".chart circle").evaluateAll((dots) => dots.map(({ cy }) => cy.baseVal.value));
  const chance = await page.locator(".chance").evaluate((line) => line.getBBox().y);
  expect(heights).toHaveLength(20);
  expect(Math.abs(heights[0] - chance)).toBeLessThan((chance - heights[19]) / 10);
  expect((await page.locator("#vectors canvas").evaluate((canvas) => canvas.toDataURL())).length).toBeGreaterThan(
    20_000,
  );
});

test("thins the bunny three ways, and rotates and resets it", async () => {
  const { page, textOf, texts, pixels, set, isInView } = await visit((page) => page.setViewportSize(PHONE));
  await textOf("#farthest .kept").toBe("2,048 points");
  await page.locator("#farthest").scrollIntoViewIfNeeded();
  expect([await isInView("#farthest"), await isInView("#random")]).toEqual([true, true]);
  const [farthest, random, voxels] = (await texts("#cloud .gap")).map(Number.parseFloat);
  expect(farthest).toBeLessThan(voxels);
  expect(voxels).toBeLessThan(random);
  expect(Math.abs(Number(String(await texts("#voxels .kept")).replace(/\D/g, "")) - 2048)).toBeLessThan(60);

  await page.evaluate("new Promise(requestAnimationFrame)");
  const before = await pixels("#voxels");
  await page.press("#farthest canvas", "ArrowRight");
  await expect.poll(async () => (await pixels("#voxels")) === before, PATIENCE).toBe(false);
  await page.click("#reset-view");
  await expect.poll(async () => (await pixels("#voxels")) === before, PATIENCE).toBe(true);
  await page.press("#cloud [type=range]", "End");
  await textOf("#farthest code").toContain("count: 8192");
  await set("#cloud", "count", "12345");
  await textOf("#farthest .kept").toBe("12,345 points");
  await set("#cloud", "count", "50001");
  await textOf("#cloud .problem p").toBe("“Points to keep” must be a whole number from 1 to 50000.");
});

test("runs the benchmark, says what a row is, and stops", async () => {
  const { page, textOf, overflow } = await visit((page) => page.setViewportSize(PHONE));
  await page.press("#bench .primary", "Enter");
  await textOf("#bench tbody tr:first-child").toMatch(/^HGT sample of .* hgt\d.*\/s$/);
  await page.click("#bench .progress button");
  await textOf("#bench .progress").toBe("Stopped.Run again");
  expect(await overflow()).toBe(0);
});
