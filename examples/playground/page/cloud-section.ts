import { CloudView } from "./cloud-view.js";
import { find, showCall } from "./dom.js";
import { counted, percent, whole } from "./format.js";
import { Section } from "./section.js";
import { CLOUD_SETTINGS } from "./settings.js";

const MAX_COUNT = 8192;
const FIRST_COUNT = 2048;

export function setUpCloud(): Section {
  const element = find("#cloud");
  const slider = find<HTMLInputElement>("#count");
  const upAxis = find<HTMLSelectElement>("#up");
  const view = new CloudView([...element.querySelectorAll("canvas")]);
  const resetView = (): void => view.reset(upAxis.value === "z");
  upAxis.addEventListener("input", resetView);
  find("#reset-view").addEventListener("click", resetView);

  return new Section(element, {
    bundledName: "The Stanford bunny",
    settings: CLOUD_SETTINGS,
    misplaced: "It is a saved graph, not a point cloud.",
    async open(client, own) {
      const { count, numSkipped, isFlat, reading } = await client.call("openCloud", own);
      slider.max = String(Math.min(count, MAX_COUNT));
      slider.value = String(Math.min(Math.ceil(count / 4), FIRST_COUNT));
      upAxis.value = isFlat ? "z" : "y";
      resetView();
      const skipped = numSkipped ? `, and ${whole(numSkipped)} not finite` : "";
      return { size: counted(count, "point") + (own ? skipped : ", scattered over its mesh"), reading };
    },
    async sample(client, seed) {
      const subsets = await client.call("sampleCloud", slider.valueAsNumber, seed);
      for (const [name, subset] of Object.entries(subsets)) {
        const card = find(`#${name}`);
        showCall(card, subset);
        find(".kept", card).textContent = counted(subset.points.length / 3, "point");
        find(".gap", card).textContent = percent(subset.widestGap);
        view.show(find<HTMLCanvasElement>("canvas", card), subset.points);
      }
    },
  });
}
