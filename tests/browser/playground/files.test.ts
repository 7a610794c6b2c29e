// The playground on a visitor's files.
import { join } from "node:path";
import { Graph } from "hopkit";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../src/bench/random.js";
import { las } from "../../io/las-support";
import { dataFolder, readData } from "../../support/data";
import { PATIENCE, PHONE, usePlayground } from "./support.js";

const visit = usePlayground();
/** Spares these tests the work on data that they replace at once. */
const withoutBundledData = (page) => page.route(/wordnet\.hopkit|bunny\.f32/, () => {});

const PCD =
  "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH 2\nHEIGHT 1\nPOINTS 2\nDATA ascii\n0 0 0\n1 2 3\n";

/** Every step of every walk that is shown must be a row of the file, with a user at one end and a movie at the other. */
async function expectWalksAlong(ratings, { page, textOf }) {
  await textOf("#metapath").toBe("movie → user → movie");
  await expect.poll(() => page.locator(".step").count(), PATIENCE).toBe(45);
  const rows = new Set(ratings.match(/^\d+,\d+/gm));
  const walks = await page
    .locator("#walks li")
    .evaluateAll((items) => items.map((item) => Array.from(item.children, (step) => step.textContent)));
  const steps = walks.flatMap((walk) =>
    walk.slice(1).map((to, i) => (i % 2 ? `${walk[i]},${to}` : `${to},${walk[i]}`)),
  );
  expect(steps.filter((step) => !rows.has(step))).toEqual([]);
}

test("keeps users and movies apart though their ids are equal, unless told that they are one type", async () => {
  const tab = await visit(withoutBundledData);
  const { page, textOf, choose, set, sampleFrom } = tab;
  const ratings = "userId,movieId,rating\n1,1,4.5\n1,3,2.5\n2,1,3.5\n2,2,1.5\n3,4,5.0\n3,1,0.5\n";
  await choose("#graph", "ratings.csv", ratings);
  await textOf("#graph .source").toBe("ratings.csv: 3 users, 4 movies and 6 edges (12 counting each direction)");
  await textOf("#graph .notes").toMatch(/header on line 1.*from "userId" to "movieId".*read as two node types/);
  await textOf("#graph pre").toContain("userId,movieId,rating\n1,1,4.5");
  await expectWalksAlong(ratings, tab);
  await sampleFrom("4 ");
  await textOf("#hgt .root").toBe("4");
  await page.selectOption("#root-type", "user");
  await textOf("#metapath").toBe("user → movie → user");

  await set("#graph", "from", "movieId");
  await textOf("#graph .source").toContain("4 movies, 3 users");
  await set("#graph", "to", "1");
  await textOf("#graph .problem p").toMatch(/^Both ends are the same column.* “From column” and “To column”\.$/);
  await set("#graph", "to", "userId");
  await textOf("#graph .source").toContain("4 movies, 3 users");
  await set("#graph", "from", "");
  await set("#graph", "to", "");

  await set("#graph", "direction", "one");
  await textOf("#graph .source").toBe("ratings.csv: 3 users, 4 movies and 6 edges");
  await textOf("#walks ol").toContain("No walk");
  await set("#graph", "types", "one");
  await textOf("#graph .source").toBe("ratings.csv: 4 nodes and 6 edges");
  await textOf("#graph .warning").toMatch(
    /equal ids are merged\. To change that, set “Node types”, or “From column” and “To column”\.$/,
  );
});

test("PageRank on a dense graph of two types is that of power iteration", async () => {
  const { page, textOf, texts, choose, sampleFrom } = await visit(withoutBundledData);
  const [numUsers, numFilms, root] = [200, 1500, 7];
  const random = seededRandom(1);
  const links = Array.from({ length: numUsers + numFilms }, () => []);
  let csv = "userId,filmId\n";
  for (let user = 0; user < numUsers; user++) {
    const appetite = 0.05 + 0.6 * random() ** 3;
    for (let film = 0; film < numFilms; film++) {
      if (random() > appetite) continue;
      links[user].push(numUsers + film);
      links[numUsers + film].push(user);
      csv += `${user},${film}\n`;
    }
  }
  let scores = new Float64Array(links.length);
  for (let round = 0; round < 100; round++) {
    const next = new Float64Array(links.length);
    next[root] = 0.15;
    for (const [node, ends] of links.entries())
      for (const end of ends) next[end] += (0.85 * scores[node]) / ends.length;
    scores = next;
  }
  const others = [...Array(numUsers).keys()].filter((user) => user !== root);
  const best = others.sort((a, b) => scores[b] - scores[a]).slice(0, 10);

  await choose("#graph", "seen.csv", csv);
  await textOf("#graph .source").toContain("200 users, 1,500 films");
  await page.selectOption("#root-type", "user");
  await sampleFrom(String(root));
  await textOf("#hgt .root").toBe(String(root));
  expect((await texts("#pagerank button")).map((text) => Number(text.replace("user", "")))).toEqual(best);
  for (const [i, text] of (await texts("#pagerank .score")).entries())
    expect(Number.parseFloat(text) / 100 / scores[best[i]]).toBeCloseTo(1, 2);
});

test("takes edges as the file has them, until a direction, other columns or two types are chosen", async () => {
  const { textOf, choose, set } = await visit(withoutBundledData);
  await choose("#graph", "mail.txt", "0 1 70\n1 0 70\n1 2 80\n2 1 80\n");
  await textOf("#graph .source").toBe("mail.txt: 3 nodes and 4 edges");
  // On a path of three, a walk from the middle is there 1 / 1.85 of the time, and at each end half of the rest.
  await textOf("#pagerank .score").toMatch(/^23\.0%,23\.0%$/);
  await set("#graph", "direction", "both");
  await textOf("#graph .source").toBe("mail.txt: 3 nodes and 4 edges");
  await textOf("#graph .notes").toContain("symmetric already");
  await set("#graph", "to", "2");
  await textOf("#graph .source").toBe("mail.txt: 5 nodes and 4 edges (8 counting each direction)");
  await textOf("#graph .warning").toMatch(/taken as one node.* set “Node types”/);
  await set("#graph", "types", "two");
  await textOf("#graph .source").toContain("mail.txt: 3 sources, 2 targets");
  await set("#graph", "toType", "size");
  await textOf("#graph .source").toContain("mail.txt: 3 sources, 2 sizes");

  await choose("#graph", "next.txt", "% sym\n0 1\n1 2\n");
  await textOf("#graph .source").toBe("next.txt: 3 nodes and 2 edges (4 counting each direction)");
  await textOf("#graph [name=direction] :checked").toBe("Both ways (auto)");
});

test("an error that an option would settle points to the control for it", async () => {
  const { page, textOf, choose, set } = await visit(withoutBundledData);
  const advised = () => page.locator(".advised:visible [name]").evaluateAll((all) => all.map(({ name }) => name));
  await choose("#graph", "cast.csv", "actor,film\nAnn,Up\nBob,Up\nBob,Heat\nCy,Heat\n");
  await textOf("#graph .problem p").toMatch(
    /^Line 1 is "actor,film", which could be a header or data.* set “First row”\.$/,
  );
  expect(await advised()).toEqual(["header"]);
  await set("#graph", "header", "true");
  await textOf("#graph .source").toContain("cast.csv: 3 actors, 2 films and 4 edges");
  await set("#graph", "from", "actress");
  await textOf("#graph .problem p").toContain('"actress"');

  await choose("#graph", "facts.tsv", "a\tknows\tb\nb\tknows\tc\nc\tlikes\ta\n");
  await textOf("#graph .problem p").toMatch(/set “Relation column”, or “From column” and “To column”\.$/);
  expect(await advised()).toEqual(["from", "to", "relationColumn"]);
  await set("#graph", "relationColumn", "1");
  await textOf("#metapath option").toBe("node → knows → node,node → likes → node");

  await choose("#graph", "old.csv", Buffer.from("from,to\nZoë,Ann\nAnn,Zoë\n", "latin1"));
  await textOf("#graph .problem p").toMatch(/set “Encoding”\.$/);
  await set("#graph", "encoding", "windows-1252");
  await textOf("#suggestions").toContain("Zoë");

  await choose("#cloud", "plan.csv", "x,y\n0,0\n4,0\n0,3\n");
  await textOf("#cloud .problem p").toMatch(/set “Separator”, or “Coordinates”\.$/);
  await set("#cloud", "dim", "2");
  await textOf("#cloud .source").toBe("plan.csv: 3 points");
});

test("says when a file is not a list of edges, and passes a cloud or a graph to its own section", async () => {
  const { page, textOf, choose } = await visit(withoutBundledData);
  await choose("#graph", "movies.csv", "movieId,title,genres\n1,Up,Comedy\n2,Heat,Crime\n5,Big,Comedy\n");
  await textOf("#graph .warning").toContain("may be a table of things and not a list of edges");
  await choose("#graph", "line.txt", '{"name": "Ann", "pets": []}\n');
  await textOf("#graph .problem p").toContain("It is JSON, but not node-link JSON");
  expect(await page.isVisible("#hgt")).toBe(false);

  await choose("#graph", "scan.pcd", PCD);
  await textOf("#graph .problem p").toBe("It holds points or a mesh, not a graph.");
  await page.click("#graph .pass-on");
  await textOf("#cloud .source").toBe("scan.pcd: 2 points");

  await choose("#cloud", "g.hopkit", Graph.fromEdges({ src: [0], dst: [1] }, { undirected: true }).toBytes());
  await page.click("#cloud .pass-on");
  await textOf("#graph .source").toBe("g.hopkit: 2 nodes and 1 edge (2 counting each direction)");
  await page.selectOption("#graph [name=direction]", "one");
  await textOf("#graph .warning").toContain("has no effect");
});

test("keeps labels as text, and brings a dropped file's error into view", async () => {
  const { page, textOf, choose, drop, overflow } = await visit((page) => page.setViewportSize(PHONE));
  const markup = "<img src=x onerror=alert(1)>";
  await choose("#graph", "edges.csv", `src,dst\nb,${markup}\n${markup},c\n${markup},${"d".repeat(200)}\nb,c\n`);
  await textOf("#graph .source").toContain("edges.csv: 4 nodes");
  await textOf("#hgt details").toContain(markup);
  expect(await page.locator("img").count()).toBe(0);
  expect(await overflow()).toBe(0);

  for (const [section, lastCard, name, text] of [
    ["#graph", "#pagerank", "broken.parquet", "not a table"],
    ["#cloud", "#random", "broken.ply", "ply\nformat ascii 1.0\n"],
  ]) {
    await page.locator(lastCard).scrollIntoViewIfNeeded();
    await drop(section, name, text);
    await textOf(`${section} .source`).toBe(`${name} could not be opened`);
    const { y, height } = await page.locator(`${section} .problem`).boundingBox();
    expect(y).toBeGreaterThanOrEqual(0);
    expect(y + height).toBeLessThanOrEqual(PHONE.height);
  }
  await drop("#cloud", "corners.xyz", "0 0 0\n1 0 0\n0 1 0\nnan 0 0\n0 0 1\n");
  await textOf("#cloud .source").toBe("corners.xyz: 4 points, and 1 not finite");
  await textOf("#cloud .problem p").toBe("");
  await page.click("#graph .restore");
  await textOf("#hgt .root").toBe("star");
  expect(await page.isVisible("#graph .reading")).toBe(false);
});

test("thins a LAZ survey, with z up", async () => {
  const { page, textOf, choose } = await visit(withoutBundledData);
  const rows = [0, 1, 2, 3].map((corner) => [400 * (corner & 1), 200 * (corner & 2), corner, 9]);
  await choose("#cloud", "field.laz", las(rows, { format: 7, isCompressed: true, repeats: 4 }));
  await textOf("#cloud .source").toBe("field.laz: 16 points");
  await textOf("#cloud .notes").toContain("LAZ 1.4, point format 7");
  await textOf("#cloud .kept").toBe("4 points,4 points,4 points");
  await textOf("#farthest .gap, #voxels .gap").toBe("0.0%,0.0%");
  expect(await page.inputValue("#up")).toBe("z");
});

test("keeps the root when a setting changes, whatever its capitals, and says which way samples go", async () => {
  const { textOf, choose, set, sampleFrom } = await visit(withoutBundledData);
  await choose("#graph", "mail.csv", "from,to\nAlice Smith,Bo\nBo,Cy\nCy,Di\nDi,Bo\n");
  await textOf("#graph .notes").toMatch(/Samples follow them into the root.* set “Direction”/);
  await sampleFrom("alice smith");
  await textOf("#hgt .node text").toBe("Alice Smith");
  await set("#graph", "direction", "both");
  await textOf("#hgt .total").toBe("4 in all");
  await textOf("#hgt .root").toBe("Alice Smith");
});

test("colours two cliques as two communities, and finds the path over their bridge", async () => {
  const { page, textOf, choose, sampleFrom } = await visit(withoutBundledData);
  const clique = (names) => names.flatMap((a, i) => names.slice(i + 1).map((b) => `${a},${b}\n`)).join("");
  await choose("#graph", "two.csv", `from,to\n${clique([..."abcde"])}${clique([..."wxyz"])}e,w\nq,r\n`);
  await page.selectOption("#graph [name=direction]", "both");
  await textOf("#graph .source").toContain("36 counting");
  await page.fill("#end", "z");
  await sampleFrom("a");
  await textOf("#path li").toBe("a,e,w,z");
  await page.selectOption("#colours", "community");
  // 17/18 - (21² + 13² + 2²) / 36²
  await textOf("#communities").toContain("3 communities, with a modularity of 0.471");
  const lettersIn = (colour) => page.locator(`#hgt .node.${colour} title`).allTextContents();
  expect((await lettersIn("type-0")).sort().join("")).toBe("abcde");
  expect((await lettersIn("type-1")).sort().join("")).toBe("wxyz");
  await sampleFrom("q");
  await textOf("#path .figure").toBe("No path joins the two.");
});

test("a stray row leaves a survey in view, voxels take a size, and a camera's scene is upright", async () => {
  const { page, textOf, choose, set } = await visit(withoutBundledData);
  const grid = (row) => Array.from({ length: 1600 }, (_, i) => row(i % 40, Math.floor(i / 40)).join(" ")).join("\n");
  await choose("#cloud", "survey.xyz", `0 0 0\n${grid((x, y) => [636000 + x, 849000 + y, 430 + (x % 2)])}\n`);
  await textOf("#cloud .source").toBe("survey.xyz: 1,601 points (1 far from the rest, and out of view)");
  await textOf("#voxels .kept").toMatch(/^(39|40)\d points$/);
  expect(await page.inputValue("#up")).toBe("z");
  await set("#cloud", "size", "5");
  await textOf("#voxels .kept").toBe("65 points");
  await set("#cloud", "size", "0");
  await textOf("#cloud .problem p").toMatch(/^“Voxel size” is 0, but must be a positive/);

  await choose(
    "#cloud",
    "room.xyz",
    grid((x, y) => [x / 20 - 1, y / 20 - 1, 2 + x / 100]),
  );
  await textOf("#cloud .source").toBe("room.xyz: 1,600 points");
  expect(await page.inputValue("#up")).toBe("-y");
});

test("a long job shows that it is busy, can be stopped, and gives way to the next", async () => {
  const { page, textOf, choose, set, stateOf, opacityOf } = await visit(withoutBundledData);
  const random = seededRandom(1);
  await choose("#cloud", "cube.bin", new Float32Array(4 * 500_000).map(random).buffer);
  await textOf("#farthest .kept").toBe("2,048 points");
  await page.evaluate(() => {
    const kept = document.querySelector("#farthest .kept");
    window.shown = [];
    new MutationObserver(() => window.shown.push(kept.textContent)).observe(kept, { childList: true });
  });
  await set("#cloud", "count", "500000");
  await opacityOf("#farthest canvas").toBeLessThan(0.5);
  await page.click("#cloud .progress button");
  await stateOf("#cloud").toBe("stopped");
  await opacityOf("#farthest canvas").toBeLessThan(0.5);

  await page.click("#cloud .progress button");
  await stateOf("#cloud").toBe("busy");
  await set("#cloud", "count", "100");
  await stateOf("#cloud").toBe("ready");
  expect(await page.evaluate("shown")).toEqual(["100 points"]);
});

test("offers to try again when a file's decoder fails to download, but not when the file is at fault", async () => {
  const { page, errors, textOf, choose } = await visit(withoutBundledData);
  await page.route("**/laz-decoder-*.js", (route) => route.abort());
  await choose("#cloud", "field.laz", las([[1, 2, 3, 9]], { format: 7, isCompressed: true }));
  await textOf("#cloud .source").toContain("could not be opened");
  await page.unroute("**/laz-decoder-*.js");
  await page.click("#cloud .retry");
  await textOf("#cloud .source").toBe("field.laz: 1 point");
  await choose("#cloud", "fetch.csv", "import,download\nfetch,import\n");
  await textOf("#cloud .source").toContain("could not be opened");
  expect(await page.isVisible("#cloud .retry")).toBe(false);
  expect(errors.splice(0).filter((error) => !error.includes("ERR_FAILED"))).toEqual([]);
});

describe.skipIf(!dataFolder)("public data", () => {
  test("graphs have their known sizes", async () => {
    const tab = await visit(withoutBundledData);
    const { page, textOf, sampleFrom } = tab;
    const open = (name) => page.setInputFiles("#graph input[type=file]", join(dataFolder, name));
    await open("movielens/ratings.csv");
    await textOf("#graph .source").toContain("610 users, 9,724 movies and 100,836 edges");
    await expectWalksAlong(String(readData("movielens/ratings.csv")), tab);
    await page.selectOption("#root-type", "user");
    await sampleFrom("414");
    await textOf("#pagerank button").toMatch(/^\D*599,\D*474,\D*448,/);
    await tab.set("#graph", "from", "movieId");
    await tab.set("#graph", "to", "userId");
    await textOf("#graph .source").toContain("9,724 movies, 610 users");
    await open("enron/Email-Enron.txt");
    await textOf("#graph .source").toBe("Email-Enron.txt: 36,692 nodes and 367,662 edges");
    await tab.set("#graph", "direction", "both");
    await textOf("#graph .source").toBe("Email-Enron.txt: 36,692 nodes and 367,662 edges");
    await textOf("#graph .notes").toContain("symmetric already");
    await sampleFrom("273 ");
    await textOf("#hgt .root").toBe("273");
    await open("acm/pa.txt");
    await textOf("#graph .source").toContain("4,019 sources, 7,167 targets and 13,407 edges");
    await open("formats/lp_afiro.mtx");
    await textOf("#graph .source").toContain("27 rows, 51 columns and 102 edges");
    await open("movielens/movies.csv");
    await textOf("#graph .warning").toContain("not a list of edges");
  });

  test("a LAZ survey has its known size and cells, and a camera's scene is upright", async () => {
    const { page, textOf, set } = await visit(withoutBundledData);
    await page.setInputFiles("#cloud input[type=file]", join(dataFolder, "clouds/autzen_trim.laz"));
    await textOf("#cloud .source").toBe("autzen_trim.laz: 110,000 points");
    await textOf("#cloud .kept").toMatch(/^2,048 points,2,048 points,2,0\d\d points$/);
    await set("#cloud", "size", "5");
    await textOf("#voxels .kept").toBe("25,968 points");
    await page.setInputFiles("#cloud input[type=file]", join(dataFolder, "clouds/capture0001.pcd"));
    await textOf("#cloud .source").toContain("249,647 points");
    expect(await page.inputValue("#up")).toBe("-y");
  });
});
