// Recommends films like a given one with PinSAGE: npm run example:films -- "Toy Story"
// Films are linked to their director, genre and so on, from the vega-datasets package.
import { readFileSync } from "node:fs";
import { Graph, samplePinSage } from "hopkit";

const TRAITS = ["Director", "Major Genre", "Creative Type", "Source", "Distributor"] as const;
type Film = Record<(typeof TRAITS)[number] | "Title" | "Release Date", string | null>;

const file = new URL("../data/movies.json", import.meta.resolve("vega-datasets"));
const films = (JSON.parse(readFileSync(file, "utf8")) as Film[]).filter((film) => film.Title !== null);

const links = films.flatMap((film, id) =>
  TRAITS.flatMap((trait) => (film[trait] ? [{ id, trait: `${trait}: ${film[trait]}` }] : [])),
);
const graph = Graph.fromRelations(
  { "film:has:trait": { src: links.map(({ id }) => id), dst: links.map(({ trait }) => trait) } },
  { numNodes: { film: films.length }, addReverse: true },
);

const title = process.argv.slice(2).join(" ") || "Toy Story";
const root = films.findIndex((film) => String(film.Title).toLowerCase() === title.toLowerCase());
if (root < 0) {
  console.error(`There is no film called ${JSON.stringify(title)}. Try "Toy Story", "Jaws" or "Annie Hall".`);
  process.exit(1);
}

const { src, counts } = samplePinSage(graph, [root], {
  metapath: ["has", "rev_has"],
  numTraversals: 2,
  stopProb: 0.5,
  numWalks: 100_000,
  numNeighbors: 10,
  excludeSelf: true,
  seed: 1,
});

console.log(`Films like ${films[root].Title}\n\nvisits  title`);
for (const [row, id] of src.entries()) {
  const shared = TRAITS.filter((trait) => films[id][trait] && films[id][trait] === films[root][trait]).map(
    (trait) => films[id][trait],
  );
  console.log(`${String(counts[row]).padStart(6)}  ${films[id].Title}  (${shared.join(", ")})`);
}
