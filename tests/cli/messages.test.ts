import { readdirSync } from "node:fs";
import { build } from "esbuild";
import ts from "typescript";
import { expect, test } from "vitest";
import { builtProgram, workIn } from "../support/cli";

// Only Python hears the messages of `pyg`, which has no flags.
const commands = (await builtProgram()).commands.filter((command) => command.name() !== "pyg");
const { attempt } = workIn({
  "row-names.txt": "x y z\n1 5 6 7\n2 6 7 8\n3 7 8 9\n",
  "writes.csv": "author,paper\nann,10\n",
  "edges.csv": "src,dst\na,b\nb,c\n",
  "triples.txt": "a knows b\nb knows c\nc knows a\n",
  "unsure.csv": "actor,film\nann,up\nbob,jaws\n",
  header: "actor,film\nann,up\nbob,jaws\n",
  "unsure-nodes.csv": "a;b,c\nd;a,c\n",
  "mixed.txt": "a;b,c\na;a,c\n",
});

const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*[a-z](?![a-z-])/g) ?? [];
const flagsOf = (name) => commands.find((command) => command.name() === name).options.map(({ long }) => long);

/** Calls whose text is help, and no message. */
const HELP = /(^Option\d*|^example|\.(option|requiredOption|optionsGroup))$/;

/** The text of every string in a module and in what it uses. */
async function stringsOf(file) {
  const { outputFiles } = await build({
    entryPoints: [`src/cli/commands/${file}`],
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    packages: "external",
    external: ["*.wasm"],
  });
  const strings = [];
  const source = ts.createSourceFile(file, outputFiles[0].text, ts.ScriptTarget.Latest);
  const visit = (node) => {
    if (ts.isCallOrNewExpression(node) && HELP.test(source.text.slice(node.expression.pos, node.expression.end).trim()))
      visit(node.expression);
    else if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) strings.push(node.text);
    else ts.forEachChild(node, visit);
  };
  visit(source);
  return strings;
}

/** Flags in code that a command shares but cannot reach, as the last test shows. */
const OUT_OF_REACH = {
  hgt: ["--window"],
  walks: ["--root-type"],
  pinsage: ["--root-type"],
  recommend: ["--root-type"],
};
const NODE_FLAGS = ["--disable-wasm-trap-handler"];

test.each(commands.map((command) => command.name()))("no message of %s names a flag that it lacks", async (name) => {
  const file = readdirSync("src/cli/commands").includes(`${name}.ts`) ? `${name}.ts` : "subgraphs.ts";
  // Advice may name another command with its flag.
  const strings = (await stringsOf(file)).map((text) => text.replace("hopkit import --paged", ""));
  const allowed = [...flagsOf(name), ...NODE_FLAGS, ...(OUT_OF_REACH[name] ?? [])];
  expect(strings.flatMap(flagsIn)).toContain(name === "join" ? NODE_FLAGS[0] : "--encoding");
  expect(strings.filter((text) => flagsIn(text).some((flag) => !allowed.includes(flag)))).toEqual([]);
});

test.each([
  ["fps row-names.txt --count 1", "row names; if so, add the name"],
  ["voxels row-names.txt --size 1", "row names; if so, add the name"],
  ["walks row-names.txt --length 1", "row names; if so, give columns: [1, 2] (--columns 1,2)"],
  ["hgt writes.csv --num-samples 1 --time t --window 1", "unknown option"],
  ["walks author:writes:paper=writes.csv --add-reverse --length 1", "--metapath"],
  ["walks author:writes:paper=writes.csv --length 1 --roots 10", "not a node of author"],
  ["pinsage author:writes:paper=writes.csv --add-reverse", "--metapath"],
  ["embed author:writes:paper=writes.csv --add-reverse", "--metapath"],
  ["rank author:writes:paper=writes.csv --roots ann", "--root-type"],
])("%s gives advice that the command can take", (args, advice) => {
  const { stderr } = attempt(args);
  const allowed = [...flagsOf(args.split(" ")[0]), ...flagsIn(args)];
  expect(stderr).toContain(advice);
  expect(flagsIn(stderr).filter((flag) => !allowed.includes(flag))).toEqual([]);
});

test.each([
  ["info triples.txt", "(--relation-column 1 or --columns 0,2 or --columns 0,1)"],
  ["info x:to:y=triples.txt", "(--columns 0,2 or --columns 0,1)"],
  ["links edges.csv --fanouts 1 --links-file triples.txt", "(--links-columns 0,2 or --links-columns 0,1)"],
  ["links edges.csv --fanouts 1 --links-file edges.csv --links-columns src,to", 'error: --links-columns names "to"'],
  ["info mixed.txt", "give delimiter (--delimiter)"],
  ["info edges.csv --nodes unsure-nodes.csv", "true or false (no flag does that for this file)"],
  ["info header", "error: header: line 1"],
  ["info unsure.csv", "(--header or --no-header)"],
  ["links edges.csv --fanouts 1 --exclude 9", "error: --exclude[0] is 9"],
  ["neighbors edges.csv --fanouts 1 --exclude 4294967296", "error: --exclude[0] is 4294967296"],
  ["neighbors edges.csv --fanouts 1 --exclude cites=0", "error: --exclude names the unknown relation"],
])("%s names the flags that apply to the file at fault", (args, advice) => {
  expect(attempt(args).stderr).toContain(advice);
});
