// What the graph and cloud sections share: their files, errors, sliders and resampling.
import { messageOf, type Timed } from "../protocol.js";
import { find } from "./dom.js";
import { duration, shorten, whole } from "./format.js";

interface Behaviour {
  /** Without a file, opens the bundled data. Returns a line that describes what was opened. */
  open(file?: File): Promise<string>;
  sample(seed: number): Promise<void>;
}

export function showCall(card: HTMLElement, timed?: Timed): void {
  find(".time", card).textContent = timed ? duration(timed.ms) : "";
  find("code", card).textContent = timed?.call ?? "";
}

function acceptFiles(section: HTMLElement, onFile: (file: File) => void): void {
  const input = find<HTMLInputElement>("input[type=file]", section);
  input.addEventListener("change", () => {
    if (input.files?.[0]) onFile(input.files[0]);
    // Lets the same file be chosen again once it is mended.
    input.value = "";
  });
  section.addEventListener("dragover", () => section.classList.add("dropping"));
  section.addEventListener("dragleave", () => section.classList.remove("dropping"));
  section.addEventListener("drop", ({ dataTransfer }) => {
    section.classList.remove("dropping");
    if (dataTransfer?.files[0]) onFile(dataTransfer.files[0]);
  });
}

/** Opens the bundled data, and returns a function that samples again with the same seed. */
export function runSection(section: HTMLElement, behaviour: Behaviour): () => void {
  const [source, problem, restore] = [".source", ".problem", ".restore"].map((name) => find(name, section));
  let seed = 1;
  let description = "";
  let isSampling = false;
  let isStale = false;

  // A dragged slider asks faster than the worker answers, so only its latest position is sampled.
  async function refresh(): Promise<void> {
    for (const slider of section.querySelectorAll<HTMLInputElement>("input[type=range]")) {
      find(`output[for=${slider.id}]`).textContent = whole(slider.valueAsNumber);
    }
    isStale = true;
    if (isSampling || !description) return;
    isSampling = true;
    while (isStale) {
      isStale = false;
      problem.textContent = await behaviour.sample(seed).then(() => "", messageOf);
    }
    isSampling = false;
  }

  async function open(file?: File): Promise<void> {
    source.textContent = file ? `Reading ${file.name}…` : "Loading…";
    try {
      description = await behaviour.open(file);
      restore.hidden = !file;
      await refresh();
    } catch (error) {
      problem.textContent = `Could not read ${file ? "that file" : "the data"}: ${shorten(messageOf(error), 400)}`;
    }
    source.textContent = description;
  }

  acceptFiles(section, open);
  restore.addEventListener("click", () => open());
  for (const control of section.querySelectorAll("input[type=range], select")) {
    control.addEventListener("input", refresh);
  }
  find("form", section).addEventListener("submit", (event) => {
    event.preventDefault();
    seed++;
    void refresh();
  });
  void open();
  return refresh;
}
