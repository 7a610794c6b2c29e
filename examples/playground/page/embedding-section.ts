import { messageOf } from "../protocol.js";
import { drawAgreement } from "./agreement-chart.js";
import { SamplerClient } from "./client.js";
import { find, showCall, showSliderValues } from "./dom.js";
import { counted, percent } from "./format.js";
import { ScatterView } from "./scatter-view.js";

const NUM_STAGES = 20;

export function setUpEmbedding(): void {
  const section = find("#embedding");
  const [status, chart] = [".source", ".chart"].map((name) => find(name, section));
  const crossing = find<HTMLInputElement>("#crossing");
  const view = new ScatterView(find<HTMLCanvasElement>("canvas", section));
  let client: SamplerClient | undefined;
  let seed = 0;
  let drawChart: (() => void) | undefined;

  async function train(trainer: SamplerClient): Promise<void> {
    const { groups, numGroups, numEdges } = await trainer.call("openCommunities", crossing.valueAsNumber / 100, ++seed);
    const size = `${counted(groups.length, "node")} in ${numGroups} groups, and ${counted(numEdges, "edge")}`;
    status.textContent = `A random graph: ${size}`;
    const agreements: number[] = [];
    drawChart = () => chart.replaceChildren(drawAgreement(agreements, NUM_STAGES, 1 / numGroups, chart));
    let glide = Promise.resolve();
    for (let walksPerNode = 1; walksPerNode <= NUM_STAGES; walksPerNode++) {
      // The next stage trains while the dots move to the last.
      const [embedding] = await Promise.all([trainer.call("embedCommunities", walksPerNode), glide]);
      if (trainer !== client) return;
      agreements.push(embedding.agreement);
      showCall(find("#vectors"), embedding);
      find("#stage").textContent = counted(walksPerNode, "walk");
      find("#agreement").textContent = percent(embedding.agreement);
      drawChart();
      glide = view.glideTo(embedding.places, groups);
    }
  }

  function start(): void {
    client?.close();
    const trainer = new SamplerClient();
    client = trainer;
    train(trainer).catch((error) => {
      if (trainer === client) status.textContent = `Training failed: ${messageOf(error)}.`;
    });
  }

  showSliderValues(section);
  crossing.addEventListener("input", () => showSliderValues(section));
  crossing.addEventListener("change", start);
  find("form", section).addEventListener("submit", (event) => {
    event.preventDefault();
    start();
  });
  new ResizeObserver(() => drawChart?.()).observe(chart);
  // The first run waits until there is someone to see it.
  const startOnceSeen = (entries: IntersectionObserverEntry[]): void => {
    if (!client && entries.some(({ intersectionRatio }) => intersectionRatio >= 0.5)) start();
  };
  new IntersectionObserver(startOnceSeen, { threshold: 0.5 }).observe(find("canvas", section));
}
