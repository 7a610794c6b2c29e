import { afterEach, beforeAll, expect } from "vitest";
import { buildPlayground } from "../../../examples/playground/build.js";
import { serveFolder } from "../../../examples/playground/server.js";
import { useBrowser } from "../support.js";

export const PATIENCE = { timeout: 60_000 };
export const PHONE = { width: 375, height: 700 };

/** Returns `visit(prepare?)`, which opens the playground and gives the means to use it. No page may log an error. */
export function usePlayground() {
  const open = useBrowser();
  let folder = "";
  let serve = null;
  let visited = null;
  beforeAll(async () => {
    folder = await buildPlayground();
    serve = serveFolder(folder);
  });
  afterEach(async () => {
    const { page, errors } = visited ?? {};
    visited = null;
    await page?.close();
    expect(errors ?? []).toEqual([]);
  });

  return async (prepare = undefined) => {
    visited = await open(folder, { prepare, serve });
    const { page } = visited;
    const texts = (selector) => page.locator(selector).allTextContents();
    return {
      ...visited,
      folder,
      texts,
      stateOf: (section) => expect.poll(() => page.getAttribute(section, "data-state"), PATIENCE),
      opacityOf: (selector) =>
        expect.poll(() => page.locator(selector).evaluate((it) => Number(getComputedStyle(it).opacity)), PATIENCE),
      async isInView(selector) {
        const { y, height } = await page.locator(selector).boundingBox();
        return y >= 0 && y + height <= page.viewportSize().height;
      },
      textOf: (selector) => expect.poll(() => texts(selector).then(String), PATIENCE),
      pixels: (card) => page.locator(`${card} canvas`).evaluate((canvas) => canvas.toDataURL()),
      overflow: () => page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth"),
      choose: (section, name, contents) =>
        page.setInputFiles(`${section} input[type=file]`, { name, mimeType: "", buffer: Buffer.from(contents) }),
      async drop(section, name, text) {
        const dataTransfer = await page.evaluateHandle(
          ([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
          },
          [name, text],
        );
        await page.dispatchEvent(section, "drop", { dataTransfer });
      },
      async set(section, name, value) {
        const control = page.locator(`${section} [name=${name}]`);
        if (await control.evaluate(({ tagName }) => tagName === "SELECT")) return control.selectOption(value);
        await control.fill(value);
        await control.press("Enter");
      },
      async sampleFrom(root) {
        await page.fill("#root", root);
        await page.press("#root", "Enter");
      },
    };
  };
}
