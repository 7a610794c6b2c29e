// Shows how a visitor's file was read, with controls to read it another way.
import type { Note, Problem, Reading, SettingName, Settings } from "../protocol.js";
import { adviceFor } from "./advice.js";
import { html } from "./dom.js";
import { shorten } from "./format.js";
import type { Setting } from "./settings.js";

const PREVIEW_BYTES = 4096;
const PREVIEW_LINES = 6;

/** Empty for a file that is not text. */
async function firstLines(file: File): Promise<string> {
  // The reader reports a file that cannot be read.
  const text = await file
    .slice(0, PREVIEW_BYTES)
    .text()
    .catch(() => "");
  if (text.includes("\0")) return "";
  const lines = text.trimEnd().split(/\r\n?|\n/, PREVIEW_LINES);
  return lines.map((line) => shorten(line, 200)).join("\n");
}

class Control {
  readonly element: HTMLElement;
  readonly #input: HTMLInputElement | HTMLSelectElement;
  readonly #automatic = html("option", { value: "" });

  constructor(
    readonly setting: Setting,
    columnList: string,
  ) {
    const { name, label, choices, isColumn } = setting;
    const options = Object.entries(choices ?? {}).map(([value, text]) => html("option", { value }, text));
    this.#input = choices
      ? html("select", { name }, this.#automatic, ...options)
      : html("input", { name, type: "text", autocomplete: "off", ...(isColumn && { list: columnList }) });
    this.element = html("label", { class: "field" }, label, this.#input);
  }

  get value(): string {
    return this.setting.choices ? this.#input.value : this.#input.value.trim();
  }

  clear(): void {
    this.#input.value = "";
  }

  /** `reading` is missing if the file could not be read. */
  show(reading: Reading | undefined, isAdvised: boolean): void {
    const { name, choices, isColumn, needs } = this.setting;
    const found = this.value ? undefined : reading?.found[name];
    this.#automatic.textContent = found ? `${choices?.[found]} (auto)` : "Auto";
    if (!choices)
      this.#input.setAttribute("placeholder", found ? `${found} (auto)` : isColumn ? "Name, or 0, 1, …" : "Auto");
    this.element.classList.toggle("advised", isAdvised);
    this.element.hidden = Boolean(needs && reading && !reading.found[needs] && !this.value && !isAdvised);
  }
}

export class ReadingPanel {
  readonly #controls: Control[];
  readonly #title = html("h3");
  readonly #notes = html("ul", { class: "notes" });
  readonly #preview = html("pre", { tabindex: 0, "aria-label": "The first lines of the file" });
  readonly #columnNames: HTMLElement;
  readonly #more: HTMLDetailsElement;
  #file: File | undefined;

  constructor(
    private readonly element: HTMLElement,
    private readonly offered: Setting[],
    onChange: () => void,
  ) {
    this.#columnNames = html("datalist", { id: `${element.id}-columns` });
    this.#controls = offered.map((setting) => new Control(setting, this.#columnNames.id));
    const [main, others] = [true, false].map((isMain) => {
      const controls = this.#controls.filter(({ setting }) => Boolean(setting.isMain) === isMain);
      return html("div", { class: "settings" }, ...controls.map((control) => control.element));
    });
    this.#more = html("details", {}, html("summary", {}, "More ways to read it"), others);
    const account = html("div", { class: "account" }, this.#notes, this.#preview);
    element.append(this.#title, account, main, this.#more, this.#columnNames);
    element.addEventListener("change", onChange);
  }

  get settings(): Settings {
    const chosen = this.#controls.filter(({ value }) => value !== "");
    return Object.fromEntries(chosen.map(({ setting, value }) => [setting.name, value]));
  }

  /** Forgets the last file's settings, and hides the panel until there is something to say. */
  async reset(file?: File): Promise<void> {
    this.#file = file;
    this.element.hidden = true;
    this.#more.open = false;
    for (const control of this.#controls) control.clear();
    const lines = file ? await firstLines(file) : "";
    if (file === this.#file) this.#preview.textContent = lines;
  }

  showReading(reading: Reading): void {
    const notes = reading.notes.toSorted((a, b) => Number(b.isWarning) - Number(a.isWarning));
    const advised: SettingName[] = [];
    const item = (note: Note): HTMLElement => {
      const advice = adviceFor(note, this.#file?.name ?? "", this.offered);
      if (note.isWarning) advised.push(...advice.settings);
      return html("li", { class: note.isWarning ? "warning" : "" }, advice.text);
    };
    this.#notes.replaceChildren(...notes.map(item));
    this.#columnNames.replaceChildren(...reading.columnNames.map((value) => html("option", { value })));
    this.#show("How it was read", reading, advised);
  }

  /** Marks the controls that would settle an error, and returns its message in the page's terms. */
  showFailure(problem: Problem): string {
    const { text, settings } = adviceFor(problem, this.#file?.name ?? "", this.offered);
    this.#notes.replaceChildren();
    this.#show("How to read it", undefined, settings);
    return text;
  }

  #show(title: string, reading: Reading | undefined, advised: SettingName[]): void {
    this.element.hidden = false;
    this.#title.textContent = title;
    for (const control of this.#controls) control.show(reading, advised.includes(control.setting.name));
    if (this.#more.querySelector(".advised")) this.#more.open = true;
  }
}
