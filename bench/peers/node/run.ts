// Times hopkit on one case: node run.js JOB
import type { Answer, Job } from "../job.js";
import { timeCalls } from "./stopwatch.js";
import { workloadOf } from "./workloads.js";

const { task, folder, seconds }: Job = JSON.parse(process.argv[2]);
const timing = await timeCalls(await workloadOf(task, folder), seconds);
console.log(JSON.stringify({ ...timing, versions: { Node: process.versions.node } } satisfies Answer));
