import { SamplerClient } from "./client.js";
import { CloudView } from "./cloud-view.js";
import { find } from "./dom.js";
import { counted, percent, whole } from "./format.js";
import { runSection, showCall } from "./section.js";

const MAX_COUNT = 8192;
const FIRST_COUNT = 2048;

export function setUpCloud(): void {
  const client = new SamplerClient();
  const section = find("#cloud");
  const slider = find<HTMLInputElement>("#count");
  const view = new CloudView([...section.querySelectorAll("canvas")]);

  runSection(section, {
    async open(file) {
      const { count, numSkipped } = await client.call("openCloud", file);
      slider.max = String(Math.min(count, MAX_COUNT));
      slider.value = String(Math.min(Math.ceil(count / 4), FIRST_COUNT));
      if (!file) return `The Stanford bunny: ${whole(count)} points, scattered over the triangles of its mesh`;
      return `${file.name}: ${counted(count, "point")}${numSkipped ? `, and ${whole(numSkipped)} not finite` : ""}`;
    },
    async sample(seed) {
      const subsets = await client.call("sampleCloud", slider.valueAsNumber, seed);
      for (const [name, subset] of Object.entries(subsets)) {
        const card = find(`#${name}`);
        showCall(card, subset);
        find(".gap b", card).textContent = percent(subset.widestGap);
        view.show(find<HTMLCanvasElement>("canvas", card), subset.points);
      }
    },
  });
}
