// The playground on its bundled data.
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
  expect(await texts("#graph .time")).toEqual(Array(5).fill(expect.stringMatching(/\d (µs|ms)$/)));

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

  await page.press("#hops", "ArrowLeft");
  await textOf("#hgt code").toContain("[10, 10]");
  await page.locator("#pagerank button").first().press("Enter");
  await textOf("#hgt .root").toBe(pageRank[0]);
});

test("keeps a word that is submitted while WordNet loads", async () => {
  let release = null;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const { textOf, sampleFrom } = await visit((page) =>
    page.route("**/wordnet.hopkit", (route) => released.then(() => route.continue())),
  );
  await textOf("#graph .source").toBe("WordNet: loading…");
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
  const { page, textOf, texts, pixels } = await visit();
  await textOf("#farthest .kept").toBe("2,048 points");
  const [farthest, voxels, random] = (await texts("#cloud .gap")).map(Number.parseFloat);
  expect(farthest).toBeLessThan(voxels);
  expect(voxels).toBeLessThan(random);
  expect(Math.abs(Number(String(await texts("#voxels .kept")).replace(/\D/g, "")) - 2048)).toBeLessThan(60);

  await page.evaluate("new Promise(requestAnimationFrame)");
  const before = await pixels("#voxels");
  await page.press("#farthest canvas", "ArrowRight");
  await expect.poll(async () => (await pixels("#voxels")) === before, PATIENCE).toBe(false);
  await page.click("#reset-view");
  await expect.poll(async () => (await pixels("#voxels")) === before, PATIENCE).toBe(true);
  await page.press("#count", "End");
  await textOf("#farthest code").toContain("count: 8192");
});

test("runs the benchmark, says what a row is, and stops", async () => {
  const { page, textOf, overflow } = await visit((page) => page.setViewportSize(PHONE));
  await page.press("#bench button", "Enter");
  await textOf("#bench tbody tr:first-child").toMatch(/^HGT sample of .* hgt\d.*\/s$/);
  await page.press("#bench button", "Enter");
  await textOf("#bench .source").toBe("Stopped.");
  expect(await overflow()).toBe(0);
});
