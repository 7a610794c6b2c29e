// Finds the manual's pages, and the fenced blocks and links in them.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** A fence at any depth of list or quotation, up to its twin or the end of the page. */
const FENCE = /^([ \t>]*)(`{3,}|~{3,})(.*)\n([\s\S]*?)(?:^[ \t>]*\2[ \t]*$|(?![\s\S]))/gm;

export function readPage(path) {
  const text = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  const blocks = [...text.matchAll(FENCE)].map(({ 1: indent, 3: kind, 4: code, index }) => ({
    kind: kind.trim(),
    code: code.replace(new RegExp(`^${indent}`, "gm"), ""),
    line: text.slice(0, index).split("\n").length,
  }));
  return { path, text, blocks, prose: text.replace(FENCE, "") };
}

export const pages = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
].map(readPage);

/** What a fence may be labelled, by who runs it. */
export const KINDS = {
  script: ["js", "ts", "json"],
  shell: ["sh", "console"],
  // tests/browser/docs.test.ts runs these.
  browser: ["html", "http", "js workerd"],
  diagram: ["text"],
};

export const blocksOf = ({ blocks }, kinds) => blocks.filter(({ kind }) => kinds.includes(kind));

export const linksIn = ({ path, prose }) =>
  (prose.match(/(?<=\]\()[^)\s]+|(?<=^\[[^\]]+\]: )\S+/gm) ?? [])
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => {
      const [file, anchor] = link.split("#");
      return { from: path, target: file ? join(dirname(path), file) : path, anchor };
    });
