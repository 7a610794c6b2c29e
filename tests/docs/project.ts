// A reader's project: hopkit installed, and the files that the examples name.
import { copyFileSync, mkdirSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { cliPath, workIn } from "../support/cli";

const NUM_POINTS = 5000;
const rows = Array.from({ length: NUM_POINTS }, (_, i) => `${i % 17} ${i % 19} ${i % 23} ${i % 256}\n`).join("");
const fields = ["x", "y", "z", "intensity"];
const cites = "source,target\n20,10\n30,20\n";

const FILES = {
  "package.json": '{ "type": "module" }',
  "edges.csv": "source,target\nann,bob\nbob,cy\n",
  "writes.csv": "author,paper\nann,10\nbob,10\nbob,20\ncy,30\n",
  "papers.csv": "id,title\n10,First\n20,Second\n30,Third\n",
  "cites.csv": cites,
  "cites.csv.gz": gzipSync(cites),
  "ratings.csv": "userId,filmId,rating\n1,10,4.5\n1,20,3\n2,10,5\n",
  "roof.obj": "v 0 0 0\nv 1 0 0\nv 1 1 1\nv 0 1 1\nf 1 2 3 4\n",
  "scan.ply": `ply\nformat ascii 1.0\nelement vertex ${NUM_POINTS}\n${fields.map((name) => `property float ${name}\n`).join("")}end_header\n${rows}`,
  "scan.pcd": `VERSION 0.7\nFIELDS ${fields.join(" ")}\nSIZE 4 4 4 4\nTYPE F F F F\nWIDTH ${NUM_POINTS + 1}\nHEIGHT 1\nPOINTS ${NUM_POINTS + 1}\nDATA ascii\nnan nan nan 0\n${rows}`,
};

export function readersProject(moreFiles = {}) {
  const project = workIn({ ...FILES, ...moreFiles });
  mkdirSync(project.path("node_modules/.bin"), { recursive: true });
  symlinkSync(resolve("."), project.path("node_modules/hopkit"));
  symlinkSync(cliPath, project.path("node_modules/.bin/hopkit"));
  copyFileSync("tests/docs/stated.js", project.path("stated.js"));
  return project;
}
