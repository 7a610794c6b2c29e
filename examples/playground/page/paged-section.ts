import { SamplerClient } from "./client.js";
import { bar, find, whenSeen } from "./dom.js";
import { checkFields, setUpFields } from "./fields.js";
import { bytes, counted, finePercent } from "./format.js";
import { SubgraphCard } from "./graph-cards.js";
import { Status } from "./status.js";

export function setUpPaged(): void {
  const section = find("#paged");
  const [url, root] = ["#url", "#paged-root"].map((id) => find<HTMLInputElement>(id));
  const client = new SamplerClient();
  const status = new Status(section, { stop: () => client.stop(), again: sample });
  const card = new SubgraphCard(find("#paged-sample"), ({ description }) => {
    root.value = description;
    sample();
  });
  let seed = 1;

  function sample(): void {
    void status.run(async () => {
      checkFields(section);
      const found = await client.call("samplePaged", url.value.trim(), root.value, seed);
      const { bytesRead, sampleBytes, fileBytes, reads, types, numEdges } = found;
      const nodes = types.map(({ name, count }) => counted(count, name)).join(", ");
      find(".source", section).textContent = `${nodes} and ${counted(numEdges, "stored edge")}`;
      card.show(found.sample, types);
      find("#fetched").textContent = bytes(bytesRead);
      find("#file-size").textContent = fileBytes ? bytes(fileBytes) : "a size that the server does not tell";
      const share = fileBytes ? `${finePercent(bytesRead / fileBytes)} of the file, in` : "In";
      const parts = `${bytes(sampleBytes)} to sample, and ${bytes(bytesRead - sampleBytes)} for the drawing's labels`;
      find("#requests").textContent = `${share} ${counted(reads, "request")}: ${parts}`;
      find(".gauge", section).replaceChildren(fileBytes ? bar(Math.min(1, bytesRead / fileBytes), "type-0") : "");
    });
  }

  setUpFields(section, () => {
    seed++;
    sample();
  });
  whenSeen(find(".drawing", section), () => section.dataset.state || sample());
}
