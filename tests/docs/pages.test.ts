import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { isBroken, KINDS, linksIn, pages, readPage } from "./pages";

const exampleReadmes = readdirSync("examples")
  .map((name) => `examples/${name}/README.md`)
  .filter((path) => existsSync(path));

test("every fenced block is of a kind that the tests know", () => {
  const known = Object.values(KINDS).flat();
  const blocks = pages.flatMap(({ path, blocks }) => blocks.map(({ kind, line }) => ({ path, line, kind })));
  expect(blocks.length).toBeGreaterThan(0);
  expect(blocks.filter(({ kind }) => !known.includes(kind))).toEqual([]);
});

test("every relative link leads to a file, and to a heading if it names one", () => {
  const links = [...pages, ...exampleReadmes.map(readPage)].flatMap(linksIn);
  expect(links.filter(isBroken)).toEqual([]);
});

test("the README links to every page", () => {
  const [readme, ...others] = pages;
  const linked = linksIn(readme).map(({ target }) => target);
  expect(others.map(({ path }) => path).filter((path) => !linked.includes(path))).toEqual([]);
});
