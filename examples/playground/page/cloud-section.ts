import type { Up } from "../protocol.js";
import { CloudView } from "./cloud-view.js";
import { find, showCall } from "./dom.js";
import { counted, percent, whole } from "./format.js";
import { Section } from "./section.js";
import { CLOUD_SETTINGS } from "./settings.js";

const FIRST_COUNT = 2048;

export function setUpCloud(): Section {
  const element = find("#cloud");
  const [kept, size] = ["#count", "#size"].map((id) => find<HTMLInputElement>(id));
  const upAxis = find<HTMLSelectElement>("#up");
  const view = new CloudView([...element.querySelectorAll("canvas")]);
  const resetView = (): void => view.reset(upAxis.value as Up);
  upAxis.addEventListener("input", resetView);
  find("#reset-view").addEventListener("click", resetView);

  return new Section(element, {
    bundledName: "The Stanford bunny",
    settings: CLOUD_SETTINGS,
    misplaced: ["It is a saved graph, not a point cloud.", "Open it as a graph"],
    async open(client, own, isReread) {
      const { count, numSkipped, numStrays, up, reading } = await client.open("openCloud", own);
      kept.max = String(count);
      if (!isReread || kept.valueAsNumber > count) kept.valueAsNumber = Math.min(Math.ceil(count / 4), FIRST_COUNT);
      if (!isReread) size.value = "";
      upAxis.value = up;
      resetView();
      const strays = numStrays ? ` (${whole(numStrays)} far from the rest, and out of view)` : "";
      const skipped = numSkipped ? `, and ${whole(numSkipped)} not finite` : "";
      return { size: counted(count, "point") + (own ? strays + skipped : ", scattered over its mesh"), reading };
    },
    async sample(client, seed) {
      const subsets = await client.call(
        "sampleCloud",
        kept.valueAsNumber,
        size.value ? size.valueAsNumber : undefined,
        seed,
      );
      for (const [name, subset] of Object.entries(subsets)) {
        const card = find(`#${name}`);
        showCall(card, subset);
        find(".kept", card).textContent = counted(subset.count, "point");
        find(".gap", card).textContent = percent(subset.widestGap);
        view.show(find<HTMLCanvasElement>("canvas", card), subset.points);
      }
      return undefined;
    },
  });
}
