import type { PeerCase } from "./cases.js";
import type { Answer, Job } from "./job.js";
import type { Implementation } from "./libraries.js";
import { duration } from "./report/format.js";
import type { CaseResult } from "./results.js";
import { sizeProblems } from "./sizes.js";

export interface Harness {
  launch(implementation: Implementation, job: Job): Promise<Answer>;
  log(line: string): void;
}

/** Runs every implementation of a case in turn. One that fails costs only its own row. */
export async function measureCase(
  { name, work, task, libraries }: PeerCase,
  setting: Omit<Job, "task">,
  { launch, log }: Harness,
): Promise<CaseResult> {
  const result: CaseResult = { name, work, timings: [], problems: [] };
  for (const implementation of ["hopkit", ...libraries] as const) {
    try {
      const answer = await launch(implementation, { task, ...setting });
      const { medianMs, firstMs, size } = answer;
      log(`${name}, ${implementation}: ${duration(medianMs)}, first ${duration(firstMs)}, size ${size}`);
      result.timings.push({ implementation, ...answer });
    } catch (error) {
      const problem = `${implementation} failed: ${(error as Error).message}`;
      log(`${name}, ${problem}`);
      result.problems.push(problem);
    }
  }
  result.problems.push(...sizeProblems(task, result.timings));
  return result;
}
