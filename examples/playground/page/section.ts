// What the graph and cloud sections share: opening data, saying what went wrong, and sampling again.
import { messageOf, type OwnFile, type Problem, problemOf, type Reading } from "../protocol.js";
import { SamplerClient } from "./client.js";
import { find, showSliderValues } from "./dom.js";
import { shorten } from "./format.js";
import { ReadingPanel } from "./reading-panel.js";
import type { Setting } from "./settings.js";

const LONGEST_ERROR = 600;

interface Behaviour {
  /** What is shown until the visitor opens a file. */
  bundledName: string;
  settings: Setting[];
  /** What to say of a file that is for the other section. */
  misplaced: string;
  /** `size` says how much was opened. */
  open(client: SamplerClient, own?: OwnFile): Promise<{ size: string; reading?: Reading }>;
  sample(client: SamplerClient, seed: number): Promise<void>;
}

type State = "loading" | "ready" | "failed";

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

export class Section {
  readonly #panel: ReadingPanel;
  #client: SamplerClient | undefined;
  #file: File | undefined;
  #seed = 1;
  #isSampling = false;
  #isStale = false;

  constructor(
    private readonly element: HTMLElement,
    private readonly behaviour: Behaviour,
  ) {
    this.#panel = new ReadingPanel(this.#part(".reading"), behaviour.settings, () => this.#load());
    acceptFiles(element, (file) => this.open(file));
    this.#part(".restore").addEventListener("click", () => this.open());
    this.#part(".retry").addEventListener("click", () => this.#load());
    for (const control of element.querySelectorAll("[data-resamples]"))
      control.addEventListener("input", () => this.refresh());
    this.#part("form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#seed++;
      void this.refresh();
    });
    void this.#load();
  }

  get isReady(): boolean {
    return this.element.dataset.state === "ready";
  }

  /** Offers to open a file there, if it turns out to be of that section's kind. */
  passFilesTo(other: Section): void {
    this.#part(".pass-on").addEventListener("click", () => {
      other.open(this.#file);
      this.open();
      other.element.scrollIntoView();
    });
  }

  /** Without a file, opens the bundled data. */
  open(file?: File): void {
    this.#file = file;
    void this.#panel.reset(file);
    // A file may be dropped far below the place where its summary or its error will be.
    if (file && this.element.getBoundingClientRect().top < 0) this.element.scrollIntoView();
    void this.#load();
  }

  /** Samples again with the same seed. A dragged slider outruns the worker, so only its latest position is sampled. */
  async refresh(): Promise<void> {
    showSliderValues(this.element);
    this.#isStale = true;
    if (this.#isSampling) return;
    this.#isSampling = true;
    while (this.#isStale && this.#client && this.isReady) {
      this.#isStale = false;
      const client = this.#client;
      const problem = await this.behaviour.sample(client, this.#seed).then(() => "", messageOf);
      if (client !== this.#client) continue;
      this.#showProblem(problem);
      if (!problem) this.#part(".results").classList.remove("outdated");
    }
    this.#isSampling = false;
  }

  /** A new worker each time ends a slow read or a stalled download, and frees the memory of the last data. */
  async #load(): Promise<void> {
    this.#client?.close();
    const client = new SamplerClient();
    this.#client = client;
    const file = this.#file;
    const name = file?.name ?? this.behaviour.bundledName;
    this.#part(".restore").hidden = !file;
    this.#part(".results").classList.add("outdated");
    this.#showProblem("");
    this.#enter("loading", `${name}: loading…`);
    try {
      const { size, reading } = await this.behaviour.open(client, file && { file, settings: this.#panel.settings });
      if (reading) this.#panel.showReading(reading);
      this.#enter("ready", `${name}: ${size}`);
      await this.refresh();
    } catch (error) {
      if (client === this.#client) this.#fail(name, problemOf(error));
    }
  }

  #fail(name: string, problem: Problem): void {
    const isMisplaced = problem.option === "source";
    const reason = this.#file ? this.#panel.showFailure(problem) : `${problem.text}.`;
    if (isMisplaced) this.#part(".reading").hidden = true;
    this.#part(".pass-on").hidden = !isMisplaced;
    // A file's decoder is downloaded too, but any other fault in reading it would only come again.
    this.#part(".retry").hidden = this.#file !== undefined && problem.code !== undefined;
    this.#enter("failed", `${name} could not be opened`);
    this.#showProblem(isMisplaced ? this.behaviour.misplaced : shorten(reason, LONGEST_ERROR));
    if (this.#file) this.#part(".problem").scrollIntoView({ block: "nearest" });
  }

  #enter(state: State, status: string): void {
    this.element.dataset.state = state;
    this.#part(".source").textContent = status;
  }

  #showProblem(text: string): void {
    this.#part(".problem").hidden = !text;
    this.#part(".problem p").textContent = text;
  }

  #part(selector: string): HTMLElement {
    return find(selector, this.element);
  }
}
