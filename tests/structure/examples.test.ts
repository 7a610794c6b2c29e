import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { workIn } from "../support/cli";

// Each user's fifth rating in time is held out, though it comes first in the file. Only user 1's is rated by another.
const films = { 1: [6, 1, 2, 3, 4], 2: [7, 1, 2, 3, 6] };
const rows = Object.entries(films).flatMap(([user, ids]) => ids.map((id, i) => `${user},${id},4,${i || 9}\n`));
const popular = Array.from({ length: 20 }, (_, i) => `${10 + i},${100 + (i % 10)},4,1\n`);
const { path } = workIn({ "ratings.csv": `userId,movieId,rating,timestamp\n${[...rows, ...popular].join("")}` });

test("the films example holds out the latest ratings, and scores both rankings", () => {
  const args = ["--import", "tsx", "examples/films/recommend.ts", path("ratings.csv")];
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toMatch(
    /recommend +0\.5000\n +popularity +0\.0000/,
  );
});
