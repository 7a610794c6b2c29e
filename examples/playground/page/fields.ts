// A section's form. A count is typed in a field, and its slider is only another way to fill that field.
import type { Problem } from "../protocol.js";
import { find, html } from "./dom.js";

/** Beyond this, a slider is too coarse to use. */
const SLIDER_MAX = 8192;

const countsIn = (section: Element): NodeListOf<HTMLInputElement> => section.querySelectorAll("span > [type=number]");

/** `onChange` is told whether the form was submitted, which asks for a new seed. */
export function setUpFields(section: HTMLElement, onChange: (isSubmitted: boolean) => void): void {
  for (const count of countsIn(section)) {
    const slider = html("input", { type: "range", "aria-label": count.labels?.[0].textContent ?? "" });
    count.parentElement?.after(slider);
    slider.addEventListener("input", () => {
      count.value = slider.value;
      onChange(false);
    });
  }
  for (const control of section.querySelectorAll("[type=number], [data-resamples]"))
    control.addEventListener("change", () => onChange(false));
  find("form", section).addEventListener("submit", (event) => {
    event.preventDefault();
    onChange(true);
  });
  moveSliders(section);
}

function moveSliders(section: HTMLElement): void {
  for (const { min, max, value, parentElement } of countsIn(section))
    Object.assign(parentElement?.nextElementSibling ?? {}, { min, max: Math.min(Number(max), SLIDER_MAX), value });
}

/** Brings the sliders up to date, and throws for the first field that is wrongly filled. */
export function checkFields(section: HTMLElement): void {
  moveSliders(section);
  const field = section.querySelector<HTMLInputElement>("input:invalid");
  if (!field) return;
  const { name, type, min, max } = field;
  const need = type !== "number" ? "filled in" : max ? `a whole number from ${min} to ${max}` : "a number";
  throw { text: `${name} must be ${need}`, option: name } satisfies Problem;
}
