// Draws clouds on canvases that all turn together, by pointer or arrow keys.
import type { Up } from "../protocol.js";
import { clearedContext } from "./dom.js";

const FIRST_YAW = 0.15;
/** An object is seen from the side, and the ground from above. */
const FIRST_PITCH = { y: 0.15, "-y": 0.15, z: 0.9 };
/** Turns about x, so that y is up and z comes out of the screen. */
const UPRIGHT: Record<Up, (y: number, z: number) => number[]> = {
  y: (y, z) => [y, z],
  z: (y, z) => [z, -y],
  "-y": (y, z) => [-y, -z],
};
const RADIANS_PER_PIXEL = 0.01;
const RADIANS_PER_KEY = 0.12;
const NUM_LAYERS = 24;
const KEY_TURNS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class CloudView {
  readonly #clouds = new Map<HTMLCanvasElement, Float32Array>();
  #yaw = FIRST_YAW;
  #pitch = FIRST_PITCH.y;
  #up: Up = "y";
  #isFrameDue = false;

  constructor(canvases: HTMLCanvasElement[]) {
    for (const canvas of canvases) {
      new ResizeObserver(() => this.#redraw()).observe(canvas);
      this.#listen(canvas);
    }
  }

  show(canvas: HTMLCanvasElement, points: Float32Array): void {
    this.#clouds.set(canvas, points);
    this.#redraw();
  }

  reset(up: Up): void {
    this.#up = up;
    this.#yaw = FIRST_YAW;
    this.#pitch = FIRST_PITCH[up];
    this.#redraw();
  }

  #listen(canvas: HTMLCanvasElement): void {
    let last: PointerEvent;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = event;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      this.#turn(event.clientX - last.clientX, event.clientY - last.clientY, RADIANS_PER_PIXEL);
      last = event;
    });
    canvas.addEventListener("keydown", (event) => {
      const turn = KEY_TURNS[event.key];
      if (!turn) return;
      event.preventDefault();
      this.#turn(...turn, RADIANS_PER_KEY);
    });
  }

  #turn(right: number, down: number, radians: number): void {
    this.#yaw += right * radians;
    this.#pitch += down * radians;
    this.#redraw();
  }

  #redraw(): void {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      for (const [canvas, points] of this.#clouds) this.#draw(canvas, points);
    });
  }

  #draw(canvas: HTMLCanvasElement, points: Float32Array): void {
    const context = clearedContext(canvas);
    const { width, height } = canvas;
    const scale = 0.5 * Math.min(width, height);
    const dotRadius = scale * Math.min(0.02, 0.45 / Math.sqrt(points.length / 3));
    const [sinYaw, cosYaw] = [Math.sin(this.#yaw), Math.cos(this.#yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.#pitch), Math.cos(this.#pitch)];

    // Layers by depth stand in for a sort. Far ones are small and faint, so the near surface reads as solid.
    const layers = Array.from({ length: NUM_LAYERS }, (): number[] => []);
    for (let at = 0; at < points.length; at += 3) {
      const x = points[at];
      const [y, z] = UPRIGHT[this.#up](points[at + 1], points[at + 2]);
      const right = cosYaw * x + sinYaw * z;
      const forward = cosYaw * z - sinYaw * x;
      const up = cosPitch * y - sinPitch * forward;
      const nearness = 0.5 + 0.9 * (sinPitch * y + cosPitch * forward);
      const layer = Math.max(0, Math.min(NUM_LAYERS - 1, Math.floor(nearness * NUM_LAYERS)));
      layers[layer].push(width / 2 + scale * right, height / 2 - scale * up);
    }
    context.fillStyle = getComputedStyle(canvas).color;
    for (const [layer, dots] of layers.entries()) {
      const nearness = (layer + 1) / NUM_LAYERS;
      context.globalAlpha = Math.min(1, 0.2 + 1.4 * nearness ** 2);
      for (let at = 0; at < dots.length; at += 2) {
        context.beginPath();
        context.arc(dots[at], dots[at + 1], dotRadius * (0.5 + 0.7 * nearness), 0, 2 * Math.PI);
        context.fill();
      }
    }
  }
}
