import type { CaseResult, TimingRow } from "../results.js";

export interface Comparison {
  name: string;
  work: string;
  hopkit: TimingRow;
  rivals: TimingRow[];
  /** The rival with the lowest median. */
  fastest: TimingRow;
  /** Its median over hopkit's. */
  ratio: number;
}

/** Leaves out a case in which hopkit failed, or every rival did. */
export function comparisons(cases: CaseResult[]): Comparison[] {
  return cases.flatMap(({ name, work, timings }) => {
    const hopkit = timings.find(({ implementation }) => implementation === "hopkit");
    const rivals = timings.filter((row) => row !== hopkit).sort((a, b) => a.medianMs - b.medianMs);
    const [fastest] = rivals;
    return hopkit && fastest ? { name, work, hopkit, rivals, fastest, ratio: fastest.medianMs / hopkit.medianMs } : [];
  });
}
