import { Graph } from "hopkit";
import { readArrays, readGraph, saveGraph } from "hopkit/io";
import { LinkLoader } from "hopkit/loader";
import { describe, expect, test } from "vitest";
import { workIn } from "../support/cli";
import { range } from "../support/distribution";

const { attempt, run, path } = workIn({
  "ring.txt": range(30)
    .flatMap((i) => [1, 7].map((step) => `${i} ${(i + step) % 30}\n`))
    .join(""),
  "star.csv": "source,target,t\nb,a,1\nc,a,2\nd,a,3\ne,a,4\n",
  "rates.csv": "user,film,when\nann,Jaws,2024-01-01\nbob,Jaws,2024-01-02\nann,Up,2024-01-03\ncy,Heat,2024-01-04\n",
  "sees.csv": "user,film,day\ndee,Jaws,2024-01-05\n",
  "wishes.csv": "\ufeffWhen;Film;User\r\n2024-01-02;Jaws;cy\r\n2024-01-09;Up;bob\r\n",
  "untimed.csv": "user,film,stars\ncy,Jaws,5\n",
  "gap.csv": "user,film,when\ncy,Up,2024-01-02\ncy,Jaws,\n",
  "stranger.csv": "user,film\ncy,Alien\n",
  "none.csv": "user,film,when\n",
  "held.txt": "0\r\n\r\n2\r\n",
});
const films = "user:rates:film=rates.csv --add-reverse";

const batches = (args, input) =>
  run(args, input)
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const arraysOf = (name) => readArrays(path(name), { onNote() {} });
const edgeIds = (args) => batches(args)[0].edges.ids.sort();
function labelledPairs({ nodes, pairs }) {
  const [sources, targets] = Array.isArray(nodes) ? [nodes, nodes] : [nodes.user, nodes.film];
  return pairs.src.map((src, i) => `${sources[src]} ${targets[pairs.dst[i]]} ${pairs.labels[i]}`);
}

describe("links", () => {
  test("predicts a relation's own edges, which it hides both ways unless told not to", () => {
    const args = `links ${films} --fanouts -1 --batch-size 1`;
    const hidden = batches(args);
    expect(hidden.flatMap(labelledPairs)).toEqual(["ann Jaws 1", "bob Jaws 1", "ann Up 1", "cy Heat 1"]);
    const shown = ({ edges }) => ["user:rates:film", "film:rev_rates:user"].map((relation) => edges[relation].ids);
    expect(shown(hidden[0])).toEqual([[1], [2]]);
    expect(shown(batches(`${args} --no-hide`)[0])).toEqual([
      [0, 1],
      [0, 2],
    ]);
  });

  test("takes an undirected edge once, and an excluded one never", () => {
    const [batch] = batches("links star.csv --undirected --fanouts -1 --exclude 1");
    expect(labelledPairs(batch).map((pair) => pair.replace(/[a 1]/g, ""))).toEqual(["b", "d", "e"]);
    expect(batch.edges.ids).toEqual([]);
  });

  test("gives LinkLoader's batches with HGT, in NPZ", async () => {
    const graph = (await readGraph(path("ring.txt"))).withAttributes({ nodes: { size: range(30) } });
    await saveGraph(graph, path("ring.hopkit"));
    const negatives = "--negatives 3 --corrupt either --negatives-weights size --no-filter";
    run(`links ring.hopkit --num-samples 4,4 ${negatives} --batch-size 25 --shuffle --seed 5 -o out.npz`);
    const arrays = await arraysOf("out.npz");
    const loader = new LinkLoader(
      graph,
      { ids: range(60) },
      {
        sampler: "hgt",
        options: { numSamples: [4, 4] },
        negatives: { count: 3, corrupt: "either", weights: "size", filter: false },
        batchSize: 25,
        shuffle: true,
        seed: 5,
      },
    );
    expect(loader.length).toBe(3);
    for await (const { index, positions, sample, pairs } of loader.epoch(0)) {
      const names = ["positions", "nodes", "edges/ids", "pairs/src", "pairs/dst", "pairs/labels"];
      expect(names.map((name) => arrays[`${index}/${name}`].values)).toEqual([
        positions,
        sample.nodes,
        sample.edges.ids,
        pairs.src,
        pairs.dst,
        pairs.labels,
      ]);
    }
  });

  test("is the same for any workers, and shards concatenate", () => {
    const args = "links ring.txt --fanouts 1,1 --negatives 2 --batch-size 8 --shuffle --seed 1";
    const whole = run(args);
    expect(whole.trim().split("\n")).toHaveLength(8);
    expect(run(`${args} --shard 0/2 --workers 2`) + run(`${args} --shard 1/2`)).toBe(whole);
  });

  test("reads pairs by id, in their order", () => {
    const [batch] = batches("links ring.txt --links-file - --fanouts 0", "9 3\n2 20\n9 3\n");
    expect(labelledPairs(batch)).toEqual(["9 3 1", "2 20 1", "9 3 1"]);
  });

  test("samples each link before its own time: an edge's, or a file's", () => {
    const seen = (args) =>
      batches(`links ${films} --fanouts -1 --time when --batch-size 1 ${args}`.trim()).map(
        ({ edges }) => edges["user:rates:film"].ids,
      );
    expect(seen("")).toEqual([[], [0], [], []]);
    expect(seen("--links-file wishes.csv")).toEqual([[0], [2]]);
    expect(seen("--links-file untimed.csv --links-columns 0,1,stars")).toEqual([[]]);
    expect(seen("--links-file untimed.csv --until 2024-01-02")[0].sort()).toEqual([0, 1]);
    expect(seen("--links-file none.csv")).toEqual([]);
  });
});

describe("neighbors and hgt", () => {
  const star = "neighbors star.csv --roots a --fanouts -1";

  test("exclude edges by id", () => {
    expect(edgeIds(`${star} --exclude 3 --exclude-file held.txt`)).toEqual([1]);
    const [{ nodes }] = batches(`hgt ${films} --roots user:ann --num-samples 9 --exclude rates=0`);
    expect(nodes.film).toEqual(["Up"]);
  });

  test("take --strict, --window and --shared, and no limit without --until", () => {
    expect(batches(`${star} --time t`)[0]).toMatchObject({ edgesPerHop: [4], rootOf: [0, 0, 0, 0, 0] });
    const [batch] = batches(`${star} --time t --until 4 --strict --window 3 --shared`);
    expect([batch.edges.ids.sort(), batch.rootOf]).toEqual([[1, 2], undefined]);
  });

  test("take several time attributes, or one with a comma in its name", async () => {
    const args = "--roots film:Jaws --fanouts -1 --until 2024-01-01 --time";
    expect(batches(`neighbors ${films} user:sees:film=sees.csv ${args} when,day`)[0].nodes.user).toEqual(["ann"]);
    await saveGraph(Graph.fromEdges({ src: [1, 2], dst: [0, 0], attributes: { "a,b": [1, 2] } }), path("comma.hopkit"));
    expect(edgeIds("neighbors comma.hopkit --roots 0 --fanouts -1 --until 1 --time a,b")).toEqual([0]);
  });

  test("sample afresh for every node with --frontier all", async () => {
    expect(batches(`${star},-1 --frontier all`)[0]).toMatchObject({ edgesPerHop: [4, 4], frontier: "all" });
    run(`${star},-1 --frontier all -o all.npz`);
    expect([...(await arraysOf("all.npz"))["0/edgesPerHop"].values]).toEqual([4, 4]);
  });
});

test.each([
  ["links star.csv", "give --fanouts"],
  ["links star.csv --fanouts 1 --num-samples 1", "cannot be used with"],
  ["links star.csv --num-samples 1 --time t", "--time needs --until"],
  [`links ${films} user:sees:film=sees.csv --fanouts 1`, "--relation is missing"],
  [`links ${films} --fanouts 1 --links-file stranger.csv`, '"Alien", which is not a node of film'],
  [`links ${films} --fanouts 1 --links-file untimed.csv --time when`, 'no column of times called "when"'],
  [`links ${films} --fanouts 1 --links-file gap.csv --time when`, "no time in row 2"],
  [`links ${films} --fanouts 1 --links-file gap.csv --links-columns user,movie`, '--links-columns names "movie"'],
  ["neighbors star.csv --fanouts 1 --strict", "--strict needs --time"],
  ["neighbors star.csv --fanouts 1 --exclude 4", "--exclude[0] is 4"],
  ["neighbors star.csv --fanouts 1 --exclude-file star.csv", "line 1, which is not an edge id"],
])("%s is refused in one line", (args, message) => {
  const { status, stdout, stderr } = attempt(args);
  expect([status, stdout, stderr.trim().split("\n")]).toEqual([1, "", [expect.stringContaining(message)]]);
});
