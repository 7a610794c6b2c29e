export { createRandom } from "../core/random";
export * from "../points/exports";
export { sampleSurface } from "../points/surface";
export {
  addToVoxels,
  averageVoxels,
  createVoxelGrid,
  measureInVoxels,
  narrowVoxelMeans,
  widen,
} from "../points/voxels";
