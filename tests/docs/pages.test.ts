import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { KINDS, linksIn, pages, readPage } from "./pages";

const exampleReadmes = readdirSync("examples")
  .map((name) => `examples/${name}/README.md`)
  .filter((path) => existsSync(path));

/** As GitHub makes them. */
const anchorsIn = (path) =>
  (readPage(path).prose.match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );

test("every fenced block is of a kind that the tests know", () => {
  const known = Object.values(KINDS).flat();
  const blocks = pages.flatMap(({ path, blocks }) => blocks.map(({ kind, line }) => ({ path, line, kind })));
  expect(blocks.length).toBeGreaterThan(0);
  expect(blocks.filter(({ kind }) => !known.includes(kind))).toEqual([]);
});

test("every relative link leads to a file, and to a heading if it names one", () => {
  const links = [...pages, ...exampleReadmes.map(readPage)].flatMap(linksIn);
  const isBroken = ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsIn(target).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
});

test("the README links to every page", () => {
  const [readme, ...others] = pages;
  const linked = linksIn(readme).map(({ target }) => target);
  expect(others.map(({ path }) => path).filter((path) => !linked.includes(path))).toEqual([]);
});
