import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { loadGraph } from "hopkit/io";
import { importGraph } from "hopkit/paged";
import { expect, test } from "vitest";
import { serve } from "../paged/server";
import { cliPath, workIn } from "../support/cli";

const { run, attempt, path } = workIn({
  "rates.csv": "user,film,stars\nann,up,5\nann,film:up,3\nbob,up,4\ncy,jaws,1\nbob,jaws,2\n",
  "pairs.csv": "user,film\nann,up\ncy,up\n",
  "strangers.csv": "user,film\nann,up\ndee,up\n",
});
run("import user:rates:film=rates.csv --add-reverse -o saved.hopkit");
await importGraph(await loadGraph(path("saved.hopkit")), path("paged.hopkit"));
writeFileSync(path("paged.hopkit.gz"), gzipSync(readFileSync(path("paged.hopkit"))));

test.each([
  "neighbors FILE --root-type film --roots film:up,film:jaws --fanouts 2,1 --exclude 2 --seed 1 --workers 1",
  "hgt FILE --root-type user --num-samples 9,9 --batch-size 2 --seed 1",
  "links FILE --links-file pairs.csv --fanouts -1,-1",
])("%s writes what it does for a saved graph", (args) => {
  const expected = run(args.replace("FILE", "saved.hopkit"));
  expect(expected).toContain('"ann"');
  expect(run(args.replace("FILE", "paged.hopkit --memory 16K"))).toBe(expected);
});

test.each(["info FILE", "neighbors FILE --roots user:bob --fanouts -1"])("%s takes a URL", async (args) => {
  const { url } = await serve(readFileSync(path("paged.hopkit")));
  const { stdout } = await promisify(execFile)(process.execPath, [cliPath, ...args.replace("FILE", url).split(" ")]);
  expect(stdout).toBe(run(args.replace("FILE", "paged.hopkit")));
});

test("info leaves it in its file, and what cannot do so loads it", () => {
  expect(run("info paged.hopkit")).toMatch(/user: 3 \(ann, bob, cy\).*user:rates:film: 5\n.*stays in its file/s);
  expect(run("info paged.hopkit.gz")).toContain("user:rates:film: 5 (at most 2");
  const walks = "--metapath rates,rev_rates --length 4 --seed 1";
  expect(run(`walks paged.hopkit ${walks}`)).toBe(run(`walks saved.hopkit ${walks}`));
});

test.each([
  ["links paged.hopkit --fanouts 1", "needs --links-file"],
  ["links paged.hopkit --fanouts 1 --links-file strangers.csv", '"dee", which is not a node of user'],
  ["neighbors paged.hopkit --fanouts 1 --roots user:dee", 'the root "user:dee" is not a node of user'],
  ["neighbors paged.hopkit --fanouts 1 --undirected", "--undirected is given"],
  ["info saved.hopkit --memory 1M", "--memory is only for a paged graph"],
  ["info paged.hopkit --memory lots", "must be a size"],
])("%s is refused", (args, message) => {
  expect(attempt(args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
});
