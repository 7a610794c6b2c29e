import fc from "fast-check";
import { expect, test } from "vitest";
import { Pages } from "../../src/engine/pages";
import { checkProperty } from "../support/graphs";

test("pages are taken from the lowest gap that fits, and all come back as one", () => {
  checkProperty([fc.array(fc.tuple(fc.boolean(), fc.integer({ min: 1, max: 9 })), { maxLength: 60 })], (steps) => {
    const pages = new Pages(() => expect.unreachable());
    pages.give({ start: 0, end: 600 });
    const model = Array(600).fill(".");
    const held = [];
    for (const [gives, size] of steps) {
      const region = gives && held.length > 0 ? held.splice(size % held.length, 1)[0] : undefined;
      if (region) {
        pages.give(region);
        model.fill(".", region.start, region.end);
      } else {
        const start = model.join("").indexOf(".".repeat(size));
        held.push(pages.take(size));
        expect(held.at(-1)).toEqual({ start, end: start + size });
        model.fill("x", start, start + size);
      }
    }
    for (const region of held) pages.give(region);
    expect(pages.free).toEqual([{ start: 0, end: 600 }]);
  });
});
