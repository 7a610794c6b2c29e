// Figures that bench:peers cannot repeat, from a virtual Intel Xeon. A separate harness did the same work there.

export interface XeonRatio {
  /** One figure, or the least and the most of several runs. */
  ratios: number[];
  /** Measured on a build from before the sampler was last tuned. */
  isOlderBuild?: boolean;
}

/** How many times faster hopkit was than the same libraries. */
export const ON_XEON: Readonly<Record<string, XeonRatio | undefined>> = {
  hgt: { ratios: [33], isOlderBuild: true },
  "hgt-small": { ratios: [37], isOlderBuild: true },
  neighbors: { ratios: [5.8], isOlderBuild: true },
  "neighbors-hetero": { ratios: [2.8, 4.2], isOlderBuild: true },
  labor: { ratios: [3.3, 6.5], isOlderBuild: true },
  pinsage: { ratios: [5, 7], isOlderBuild: true },
  matching: { ratios: [1.9], isOlderBuild: true },
  temporal: { ratios: [4.1] },
  blocks: { ratios: [4.4] },
  links: { ratios: [5.1] },
  "read-text": { ratios: [1.3] },
};

/** Rivals that conda-forge lacks, built from source. Each ratio is its time over that of an older build of hopkit. */
export const STRONGER_RIVALS: Readonly<Record<string, { rival: string; ratio: number } | undefined>> = {
  "fps-batch": { rival: "QuickFPS", ratio: 28 / 12 },
  "fps-50k": { rival: "QuickFPS", ratio: 51 / 15 },
  "fps-lidar": { rival: "QuickFPS", ratio: 80 / 27 },
  walks: { rival: "ThunderRW", ratio: 83 / 97 },
};
