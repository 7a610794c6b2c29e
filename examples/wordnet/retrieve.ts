// From a few words to their communities and the tree that joins them: npm run example:retrieve -- coffee tea milk
import { connectNodes, findCommunities, personalizedPageRank } from "hopkit";
import { loadWordNet } from "./graph.js";

const given = process.argv.slice(2).map((word) => word.toLowerCase());
const words = given.length > 0 ? [...new Set(given)] : ["espresso", "teapot", "violin"];
const { graph, descriptions } = loadWordNet();
const roots = graph.findIds(words, "word");
if (roots.includes(-1)) {
  const word = JSON.stringify(words[roots.indexOf(-1)]);
  console.error(`WordNet has no word ${word}. Try a dictionary form, such as "coffee" or "ice cream".`);
  process.exit(1);
}

const { communities, count } = findCommunities(graph, { maxSize: 200, seed: 1 });
console.log(`WordNet has ${count} communities. Those of the words, nearest members first:\n`);
for (const [i, root] of roots.entries()) {
  const isMember = (word: number): boolean => communities.word[word] === communities.word[root];
  const size = communities.word.filter((_, word) => isMember(word)).length;
  const nearest = personalizedPageRank(graph, { word: [root] }, { tolerance: 1e-6 }).nodes.word.filter(isMember);
  console.log(`${words[i]} (${size} words): ${graph.labelsOf(nearest.subarray(0, 10), "word").join(", ")}`);
}

// A node of the tree is known by its type and its row in `nodes`.
const { nodes, edges } = connectNodes(graph, { word: roots });
type NodeType = keyof typeof nodes;
const links = Object.entries(edges).flatMap(([relation, { src, dst }]) => {
  const [source, name, target] = relation.split(":");
  const turned = name.startsWith("rev_") ? name.slice(4) : `rev_${name}`;
  return Array.from(src).flatMap((row, i) => [
    { from: `${source} ${row}`, name, type: target as NodeType, row: dst[i] },
    { from: `${target} ${dst[i]}`, name: turned, type: source as NodeType, row },
  ]);
});

const printed = new Set<string>();
function printBranch(type: NodeType, row: number, depth: number, via: string): void {
  const key = `${type} ${row}`;
  if (printed.has(key)) return;
  printed.add(key);
  const id = nodes[type][row];
  const text = type === "sense" ? descriptions[id] : `${type} "${graph.labelsOf([id], type)[0]}"`;
  console.log(`${"  ".repeat(depth)}${via}${text}`.replace(/(?<=^.{107}).{4,}/, "..."));
  for (const link of links) if (link.from === key) printBranch(link.type, link.row, depth + 1, `${link.name} > `);
}

console.log("\nThe tree that joins them:\n");
// The given words are the first rows. One that no path reaches starts a tree of its own.
for (const row of roots.keys()) printBranch("word", row, 0, "");
