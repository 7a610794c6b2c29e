import { drawAgreement } from "./agreement-chart.js";
import { SamplerClient } from "./client.js";
import { find, showCall, whenSeen } from "./dom.js";
import { checkFields, setUpFields } from "./fields.js";
import { counted, percent } from "./format.js";
import { ScatterView } from "./scatter-view.js";
import { Status } from "./status.js";

const NUM_STAGES = 20;

export function setUpEmbedding(): void {
  const section = find("#embedding");
  const [source, chart] = [".source", ".chart"].map((name) => find(name, section));
  const crossing = find<HTMLInputElement>("#crossing");
  const view = new ScatterView(find<HTMLCanvasElement>("canvas", section));
  const client = new SamplerClient();
  const start = (): void => void status.run(train);
  const status: Status = new Status(section, { stop: () => client.stop(), again: start });
  let seed = 0;
  let drawChart: (() => void) | undefined;

  async function train(signal: AbortSignal): Promise<void> {
    checkFields(section);
    const { groups, numGroups, numEdges } = await client.call("openCommunities", crossing.valueAsNumber / 100, ++seed);
    const size = `${counted(groups.length, "node")} in ${numGroups} groups, and ${counted(numEdges, "edge")}`;
    source.textContent = `A random graph: ${size}`;
    const agreements: number[] = [];
    drawChart = () => chart.replaceChildren(drawAgreement(agreements, NUM_STAGES, 1 / numGroups, chart));
    let glide = Promise.resolve();
    for (let walksPerNode = 1; walksPerNode <= NUM_STAGES; walksPerNode++) {
      // The next stage trains while the dots move to the last.
      const [embedding] = await Promise.all([client.call("embedCommunities", walksPerNode), glide]);
      signal.throwIfAborted();
      status.markFresh();
      agreements.push(embedding.agreement);
      showCall(find("#vectors"), embedding);
      find("#stage").textContent = counted(walksPerNode, "walk");
      find("#agreement").textContent = percent(embedding.agreement);
      drawChart();
      glide = view.glideTo(embedding.places, groups);
    }
  }

  setUpFields(section, start);
  new ResizeObserver(() => drawChart?.()).observe(chart);
  // The first run waits until there is someone to see it.
  whenSeen(find("canvas", section), () => section.dataset.state || start());
}
