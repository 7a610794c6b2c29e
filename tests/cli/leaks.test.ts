import { describe, expect, test } from "vitest";
import { workIn } from "../support/cli";

const { attempt, run } = workIn({
  "rates.csv": "user,film,when\nann,Jaws,2024-01-01\nbob,Up,2024-01-02\nbob,Heat,2024-01-03\ncy,Alien,2024-01-04\n",
  "sees.csv": "user,film,day\ndee,Jaws,2024-01-05\n",
  "link.csv": "user,film\nann,Jaws\n",
  "held.csv": "user,film\nann,Up\nann,Heat\n",
  "turned.csv": "\ufeffFilm;User\r\nUp;ann\r\nHeat;ann\r\n",
  "stranger.csv": "user,film\nann,Rocky\n",
});
const rates = "user:rates:film=rates.csv";
const firstBatch = (args: string) => JSON.parse(run(args).split("\n")[0]);

describe("--avoid-file", () => {
  const links = `links ${rates} --links-file link.csv --fanouts 0 --negatives 60 --seed 1`;
  const negativesOf = (args: string): string[] => {
    const { nodes, pairs } = firstBatch(args);
    return [...new Set<string>(pairs.dst.slice(1).map((row: number) => nodes.film[row]))].sort();
  };

  test("keeps its pairs from being negatives, on workers and with no filter too", () => {
    expect(negativesOf(links)).toEqual(["Alien", "Heat", "Up"]);
    expect(negativesOf(`${links} --avoid-file held.csv --workers 2`)).toEqual(["Alien"]);
    expect(negativesOf(`${links} --avoid-file held.csv --no-filter`)).toEqual(["Alien", "Jaws"]);
  });

  test("is read as --links-file is", () => {
    expect(negativesOf(`${links} --avoid-file turned.csv --links-columns user,film`)).toEqual(["Alien"]);
  });

  test("names a node that the graph lacks", () => {
    const { status, stderr } = attempt(`${links} --avoid-file stranger.csv`);
    expect(status).not.toBe(0);
    expect(stderr).toContain('--avoid-file stranger.csv has "Rocky", which is not a node of film');
  });
});

describe.each([
  "neighbors --fanouts 5 --roots film:Jaws",
  "hgt --num-samples 5 --roots film:Jaws",
  "links --fanouts 5 --relation rates --links-file link.csv",
])("%s", (command) => {
  const call = `${command} ${rates} user:sees:film=sees.csv`;
  const usersOf = (flags: string): string[] => firstBatch(`${call} ${flags}`).nodes.user.sort();

  test("refuses a date that is not listed, until it is listed or ignored", () => {
    const { status, stderr } = attempt(`${call} --time when --until 2024-01-03`);
    expect(status).not.toBe(0);
    expect(stderr).toMatch(/its date "day".*--ignore-dates/);
    expect(usersOf("--time when,day --until 2024-01-03T12:00:00Z")).toEqual(["ann"]);
    expect(usersOf("--time when --ignore-dates day --until 2024-01-03")).toEqual(["ann", "dee"]);
  });

  test("refuses milliseconds", () => {
    const { status, stderr } = attempt(`${call} --time when,day --until ${Date.UTC(2024, 0, 3)}`);
    expect(status).not.toBe(0);
    expect(stderr).toMatch(/milliseconds.*--until/);
  });
});
