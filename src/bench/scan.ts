import { seededRandom } from "./random.js";

/** A cloud like a LiDAR frame: 64 rings on the ground that thin out with range, and some walls. */
export function scan(size: number): Float32Array {
  const random = seededRandom(4);
  const points = new Float32Array(3 * size);
  for (let i = 0; i < size; i++) {
    const ring = Math.floor((64 * i) / size);
    const angle = (2 * Math.PI * 64 * i) / size;
    const slope = 0.02 + 0.006 * ring;
    const range = Math.min(1.7 / slope, 25 + 20 * Math.sin(7 * angle)) + 0.05 * random();
    points.set([range * Math.cos(angle), range * Math.sin(angle), -range * slope], 3 * i);
  }
  return points;
}
