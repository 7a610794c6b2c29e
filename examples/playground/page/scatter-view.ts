// Draws dots in their groups' colours, and moves them smoothly to new places.
import { clearedContext, typeColours } from "./dom.js";

const GLIDE_MS = 300;

export class ScatterView {
  #places: Float32Array = new Float32Array();
  #groups: Uint8Array = new Uint8Array();
  #numGlides = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  /** `places` has an x and a y for each dot, within the unit disc. A later call takes over from this one. */
  async glideTo(places: Float32Array, groups: Uint8Array): Promise<void> {
    const glide = ++this.#numGlides;
    const isStill = this.#places.length === 0 || matchMedia("(prefers-reduced-motion)").matches;
    const from = isStill ? places : this.#places;
    const start = performance.now();
    this.#groups = groups;
    for (let along = 0; along < 1 && glide === this.#numGlides; await new Promise(requestAnimationFrame)) {
      along = Math.min(1, (performance.now() - start) / GLIDE_MS);
      this.#places = places.map((to, at) => from[at] + along * (to - from[at]));
      this.#draw();
    }
  }

  #draw(): void {
    const context = clearedContext(this.canvas);
    const { width, height } = this.canvas;
    const scale = 0.48 * Math.min(width, height);
    const colours = typeColours();
    context.globalAlpha = 0.85;
    for (const [dot, group] of this.#groups.entries()) {
      const [x, y] = this.#places.subarray(2 * dot);
      context.fillStyle = colours[group];
      context.beginPath();
      context.arc(width / 2 + scale * x, height / 2 - scale * y, scale / 75, 0, 2 * Math.PI);
      context.fill();
    }
  }
}
