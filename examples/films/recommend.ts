// Scores `recommend` against popularity on MovieLens: npm run example:recommend -- path/to/ratings.csv
// The file is GroupLens's, from ml-latest-small: userId,movieId,rating,timestamp.
import { HopkitError, nodeIds, recommend } from "hopkit";
import { readGraph } from "hopkit/io";

const HELD_OUT_SHARE = 0.2;
const COUNT = 10;

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

const file = process.argv[2] ?? fail("Name MovieLens's ratings.csv, from https://grouplens.org/datasets/movielens/");
const ratings = await readGraph(
  { "user:rates:film": file },
  { columns: ["userId", "movieId"], attributes: ["timestamp"], ids: "label", addReverse: true },
).catch((error) => (error instanceof HopkitError ? fail(error.message) : Promise.reject(error)));

const users = nodeIds(ratings, "user");
const times = ratings.edgeAttribute("timestamp", "rates");
const { src, dst, ids } = ratings.edges("rates");
const histories = Array.from(users, () => [] as { id: number; film: number }[]);
for (const [at, user] of src.entries()) histories[user].push({ id: ids[at], film: dst[at] });

// Each user's latest ratings leave the history, and the graph.
const heldOut = histories.map((history) => {
  history.sort((a, b) => times[a.id] - times[b.id] || a.id - b.id);
  return history.splice(history.length - Math.floor(HELD_OUT_SHARE * history.length));
});
const past = ratings.withoutEdges({ rates: heldOut.flat().map(({ id }) => id) });

/** The share of a user's held-out films that are suggested, averaged over the users who have any. */
function recall(suggest: (user: number) => Int32Array): string {
  const shares = heldOut.flatMap((latest, user) => {
    const suggested = suggest(user);
    return latest.length > 0 ? latest.filter(({ film }) => suggested.includes(film)).length / latest.length : [];
  });
  return (shares.reduce((sum, share) => sum + share, 0) / shares.length).toFixed(4);
}

const { nodes, offsets } = recommend(past, users, { metapath: ["rates", "rev_rates", "rates"], count: COUNT });

const degrees = past.inDegrees("rates");
const byPopularity = nodeIds(past, "film").sort((a, b) => degrees[b] - degrees[a] || a - b);
function mostPopularUnseen(user: number): Int32Array {
  const seen = new Set(histories[user].map(({ film }) => film));
  return byPopularity
    .subarray(0, COUNT + seen.size)
    .filter((film) => !seen.has(film))
    .subarray(0, COUNT);
}

console.log(`${users.length} users, ${ids.length} ratings; each user's latest ${100 * HELD_OUT_SHARE}% are held out`);
console.log(`\nrecall at ${COUNT}`);
console.log(`  recommend   ${recall((user) => nodes.subarray(offsets[user], offsets[user + 1]))}`);
console.log(`  popularity  ${recall(mostPopularUnseen)}`);
