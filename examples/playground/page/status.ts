// The one way in which a section is busy, stale, stopped or in error.
import { type Problem, problemOf } from "../protocol.js";
import { sentence } from "./advice.js";
import { button, find, html } from "./dom.js";
import { shorten } from "./format.js";

const LONGEST_ERROR = 600;

interface Actions {
  /** Ends the work that is under way. */
  stop(): void;
  /** Starts it again, with the fields as they now are. */
  again(): void;
}

export class Status {
  readonly problem = html("div", { class: "problem", role: "alert", hidden: "" }, html("p"), html("span"));
  readonly #sign = html("span", { role: "status" });
  readonly #toggle = button("", "", () => (this.isBusy ? this.#stop() : this.actions.again()));
  #job = new AbortController();

  constructor(
    private readonly section: HTMLElement,
    private readonly actions: Actions,
  ) {
    find(".results", section).before(html("div", { class: "progress" }, html("div", {}, this.#sign, this.#toggle)));
    find(".heading", section).after(this.problem);
  }

  get isBusy(): boolean {
    return this.section.dataset.state === "busy";
  }

  /** Takes over from the last job, whose signal is aborted. The results are stale until this one ends well. */
  async run(job: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#job.abort();
    this.#job = new AbortController();
    const { signal } = this.#job;
    this.#enter("busy");
    this.section.classList.add("stale");
    try {
      await job(signal);
      signal.throwIfAborted();
      this.markFresh();
      this.#enter("ready");
    } catch (error) {
      if (!signal.aborted) this.#fail(problemOf(error));
    }
  }

  /** For a job that shows results as it goes. */
  markFresh(): void {
    this.section.classList.remove("stale");
  }

  #stop(): void {
    this.#job.abort();
    this.actions.stop();
    this.#enter("stopped");
  }

  #enter(state: "busy" | "ready" | "stopped" | "failed"): void {
    this.section.dataset.state = state;
    this.#sign.textContent = this.isBusy ? "Working…" : state === "stopped" ? "Stopped." : "";
    this.#toggle.textContent = this.isBusy ? "Stop" : "Run again";
    this.problem.hidden = state !== "failed";
    find("p", this.problem).textContent = "";
    this.section.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
  }

  /** A problem with an option goes by the field of that name, under that field's label. */
  #fail({ text, code, option, settledBy = [] }: Problem): void {
    const field = [...this.section.querySelectorAll<HTMLInputElement>("input[id]")].find(({ name }) => name === option);
    const label = field && text.startsWith(`${option} `) && `“${field.labels?.[0].textContent}”`;
    const ways = settledBy.flatMap(({ option, value }) => {
      if (option !== field?.name || typeof value !== "string") return [];
      return button(shorten(value, 40), "chip", () => {
        field.value = value;
        this.actions.again();
      });
    });
    // What hopkit refuses, it would refuse again. Anything else may be a failed download.
    if (!code && !field) ways.push(button("Try again", "retry", this.actions.again));
    this.#enter("failed");
    field?.setAttribute("aria-invalid", "true");
    (field?.closest(".field") ?? find(".heading", this.section)).after(this.problem);
    find("p", this.problem).textContent = shorten(
      sentence(label ? label + text.slice(option?.length) : text),
      LONGEST_ERROR,
    );
    find("span", this.problem).replaceChildren(...ways);
    // A card's own field may be far from the one that was just changed.
    if (field ? !field.closest(".card") || field === document.activeElement : code)
      this.problem.scrollIntoView({ block: "nearest" });
  }
}
