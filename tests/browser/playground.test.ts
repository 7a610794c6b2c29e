import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { buildPlayground } from "../../examples/playground/build.js";
import { useBrowser } from "./support.js";

const open = useBrowser();
const PATIENCE = { timeout: 20_000 };
let page: Page;
let errors: unknown[];

const textOf = (selector: string) => expect.poll(() => page.locator(selector).allTextContents().then(String), PATIENCE);
const pixels = (card: string) => page.locator(`${card} canvas`).evaluate((c: HTMLCanvasElement) => c.toDataURL());
const choose = (section: string, name: string, text: string) =>
  page.setInputFiles(`${section} input[type=file]`, { name, mimeType: "text/plain", buffer: Buffer.from(text) });
const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

let folder: string;
beforeAll(async () => {
  folder = await buildPlayground();
}, 60_000);

async function visit(): Promise<void> {
  ({ page, errors } = await open(folder));
  await textOf("#hgt .root").toBe("star");
  await textOf("#random .gap").toMatch(/\d%/);
}

test("samples WordNet by keyboard, and says when a word is unknown", async () => {
  await visit();
  const [hgt, neighbors] = await Promise.all(["#hgt", "#neighbors"].map((id) => page.locator(`${id} .node`).count()));
  expect(hgt).toBeGreaterThan(30);
  expect(Math.abs(neighbors - hgt)).toBeLessThan(hgt / 4);
  for (const time of await page.locator(".time").allTextContents()) expect(time).toMatch(/\d (µs|ms)$/);

  await page.fill("#root", "no such word");
  await page.keyboard.press("Enter");
  await textOf("#graph .problem").toContain("has no word “no such word”");
  await page.fill("#root", "Coffee");
  await page.keyboard.press("Enter");
  await textOf("#neighbors .root").toBe("coffee");
  await textOf("#graph .problem").toBe("");
  await textOf("#walks li:first-child .step:first-child").toBe("coffee");

  await page.press("#hops", "ArrowLeft");
  await textOf("#hgt code").toContain("[10, 10]");
  const top = page.locator("#pinsage button").first();
  const word = await top.textContent();
  await top.press("Enter");
  await textOf("#hgt .root").toBe(word);
  expect(errors).toEqual([]);
}, 60_000);

test("thins and rotates the bunny, and runs the benchmark meanwhile", async () => {
  await visit();
  const [farthest, random] = (await page.locator(".gap b").allTextContents()).map(Number.parseFloat);
  expect(farthest).toBeLessThan(random);

  await page.press("#bench button", "Enter");
  const before = await pixels("#random");
  await page.press("#farthest canvas", "ArrowRight");
  await expect.poll(() => pixels("#random"), PATIENCE).not.toBe(before);
  await page.press("#count", "End");
  await textOf("#farthest code").toContain("count: 8192");

  await textOf("#bench tbody tr:first-child").toMatch(/^hgt\d.*\/s$/);
  await page.press("#bench button", "Enter");
  await textOf("#bench .source").toBe("Stopped.");
  await page.setViewportSize({ width: 375, height: 700 });
  expect(await overflow()).toBe(0);
  expect(errors).toEqual([]);
}, 60_000);

test("reads a visitor's files, keeps labels as text and explains bad files", async () => {
  await visit();
  await page.setViewportSize({ width: 375, height: 700 });
  const markup = "<img src=x onerror=alert(1)>";
  await choose("#graph", "edges.csv", `src,dst\n${markup},b\n${markup},c\n${markup},${"d".repeat(200)}\nb,c\n`);
  await textOf("#graph .source").toContain("edges.csv: 4 nodes");
  await textOf("#hgt details").toContain(markup);
  expect(await page.locator("img").count()).toBe(0);
  expect(await overflow()).toBe(0);

  await choose("#graph", "broken.parquet", "not a table");
  await textOf("#graph .problem").toMatch(/^Could not read that file: .*broken\.parquet/);
  await choose("#cloud", "broken.ply", "ply\nformat ascii 1.0\n");
  await textOf("#cloud .problem").toMatch(/^Could not read that file: .*broken\.ply/);

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["0 0 0\n1 0 0\n0 1 0\nnan 0 0\n0 0 1\n"], "corners.xyz"));
    return transfer;
  });
  await page.dispatchEvent("#cloud", "drop", { dataTransfer });
  await textOf("#cloud .source").toBe("corners.xyz: 4 points, and 1 not finite");
  await textOf("#cloud .problem").toBe("");

  await page.click("#graph .restore");
  await textOf("#hgt .root").toBe("star");
  expect(errors).toEqual([]);
}, 60_000);
