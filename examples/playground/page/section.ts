// What the graph and cloud sections share: opening data, and sampling again.
import { type OwnFile, type Problem, problemOf, type Reading } from "../protocol.js";
import { SamplerClient } from "./client.js";
import { find, html } from "./dom.js";
import { checkFields, setUpFields } from "./fields.js";
import { ReadingPanel } from "./reading-panel.js";
import type { Setting } from "./settings.js";
import { Status } from "./status.js";

interface Behaviour {
  /** What is shown until the visitor opens a file. */
  bundledName: string;
  settings: Setting[];
  /** What to say of a file that is for the other section. */
  misplaced: [reason: string, offer: string];
  /** `size` says how much was opened. `isReread` if this file was open before, with other settings. */
  open(
    client: SamplerClient,
    own: OwnFile | undefined,
    isReread: boolean,
  ): Promise<{ size: string; reading?: Reading }>;
  /** May give a problem that left the other results whole. */
  sample(client: SamplerClient, seed: number): Promise<Problem | undefined>;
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

export class Section {
  readonly #panel: ReadingPanel;
  readonly #status: Status;
  readonly #client = new SamplerClient();
  readonly #passOn: HTMLElement;
  #file: File | undefined;
  #seed = 1;
  #wasOpen = false;

  constructor(
    private readonly element: HTMLElement,
    private readonly behaviour: Behaviour,
  ) {
    this.#panel = new ReadingPanel(this.#part(".reading"), behaviour.settings, () => this.#load());
    this.#status = new Status(element, { stop: () => this.#client.stop(), again: () => this.refresh() });
    this.#passOn = html("button", { type: "button", class: "pass-on" }, behaviour.misplaced[1]);
    this.#status.problem.append(this.#passOn);
    acceptFiles(element, (file) => this.open(file));
    this.#part(".restore").addEventListener("click", () => this.open());
    setUpFields(element, (isSubmitted) => {
      this.#seed += Number(isSubmitted);
      this.refresh();
    });
    this.#load();
  }

  get isOpen(): boolean {
    return this.element.dataset.data === "open";
  }

  /** Offers to open a file there, if it turns out to be of that section's kind. */
  passFilesTo(other: Section): void {
    this.#passOn.addEventListener("click", () => {
      other.open(this.#file);
      this.open();
      other.element.scrollIntoView();
    });
  }

  /** Without a file, opens the bundled data. */
  open(file?: File): void {
    this.#file = file;
    this.#wasOpen = false;
    void this.#panel.reset(file);
    // A file may be dropped far below the place where its summary or its error will be.
    if (file && this.element.getBoundingClientRect().top < 0) this.element.scrollIntoView();
    this.#load();
  }

  /** Samples again with the same seed. Data that is still loading will be sampled when it has come. */
  refresh(): void {
    if (this.isOpen) void this.#status.run(() => this.#sample());
    else if (!this.#status.isBusy) this.#load();
  }

  async #sample(): Promise<void> {
    checkFields(this.element);
    const problem = await this.behaviour.sample(this.#client, this.#seed);
    this.#status.markFresh();
    if (problem) throw problem;
  }

  #load(): void {
    const file = this.#file;
    const name = file?.name ?? this.behaviour.bundledName;
    this.#part(".restore").hidden = !file;
    this.#passOn.hidden = true;
    this.#enter("closed", name);
    void this.#status.run(async () => {
      const { size, reading } = await this.behaviour
        .open(this.#client, file && { file, settings: this.#panel.settings }, this.#wasOpen)
        .catch((error) => Promise.reject(this.#refuse(name, problemOf(error))));
      if (reading) this.#panel.showReading(reading);
      this.#wasOpen = true;
      this.#enter("open", `${name}: ${size}`);
      await this.#sample();
    });
  }

  /** Gives the problem in the page's terms. */
  #refuse(name: string, problem: Problem): Problem {
    this.#enter("refused", `${name} could not be opened`);
    if (!this.#file) return { text: problem.text };
    const isMisplaced = problem.option === "source";
    this.#passOn.hidden = !isMisplaced;
    return { text: isMisplaced ? this.behaviour.misplaced[0] : this.#panel.showFailure(problem), code: problem.code };
  }

  #enter(data: "closed" | "open" | "refused", summary: string): void {
    this.element.dataset.data = data;
    this.#part(".source").textContent = summary;
  }

  #part(selector: string): HTMLElement {
    return find(selector, this.element);
  }
}
