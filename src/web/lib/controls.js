// Labelled controls, each bound to a setting in the URL. A value that the URL gets wrong reads as the default.

import { element, svg } from "./dom.js";

/**
 * @template T
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {() => T} value
 * @property {() => void} update Shows the setting's value; call it from the view's `update`.
 */

/**
 * A row of buttons, of which one is chosen. The first is the default.
 * @template {string} T
 * @param {Settings} settings
 * @param {{ key: string, label: string, options: [value: T, label: string][] }} description
 * @returns {Control<T>}
 */
export function choiceControl(settings, { key, label, options }) {
  const fallback = options[0][0];
  const value = () => options.find(([option]) => option === settings.get(key, fallback))?.[0] ?? fallback;
  const inputs = options.map(([option]) => {
    const onchange = () => settings.set(key, option === fallback ? null : option);
    return element("input", { type: "radio", name: key, value: option, onchange });
  });
  const buttons = options.map(([, text], i) => element("label", {}, inputs[i], element("span", {}, text)));
  return {
    element: element(
      "fieldset",
      { class: "control" },
      element("legend", { class: "control-label" }, label),
      element("div", { class: "segments" }, ...buttons),
    ),
    value,
    update: () => inputs.forEach((input) => (input.checked = input.value === value())),
  };
}

/**
 * A slider, with a field for typing the number.
 * @param {Settings} settings
 * @param {{ key: string, label: string, min: number, max: number, step: number, fallback: number }} description
 * @returns {Control<number>}
 */
export function sliderControl(settings, { key, label, min, max, step, fallback }) {
  const clamp = (/** @type {number} */ number) => Math.min(max, Math.max(min, number));
  const value = () => {
    const number = parseFloat(settings.get(key, ""));
    return Number.isNaN(number) ? fallback : clamp(number);
  };
  const store = (/** @type {HTMLInputElement} */ input) => {
    const number = clamp(input.valueAsNumber);
    if (!Number.isNaN(number)) settings.set(key, number === fallback ? null : String(number));
  };
  const slider = element("input", { type: "range", min, max, step, "aria-label": label });
  const field = element("input", { type: "number", min, max, step, "aria-label": `${label} value` });
  /** @type {number | undefined} */
  let shown;
  const show = () => {
    shown = value();
    slider.value = field.value = String(shown);
  };
  slider.addEventListener("input", () => store(slider));
  field.addEventListener("change", () => {
    store(field);
    show();
  });
  return {
    element: element(
      "div",
      { class: "control" },
      element("div", { class: "control-label" }, label),
      element("div", { class: "slider" }, slider, field),
    ),
    value,
    // New data must not wipe out a number that is being typed.
    update() {
      if (value() !== shown) show();
    },
  };
}

/**
 * @param {Settings} settings
 * @param {{ key: string, label: string, fallback?: boolean }} description
 * @returns {Control<boolean>}
 */
export function checkboxControl(settings, { key, label, fallback = false }) {
  const changed = fallback ? "0" : "1";
  const value = () => (settings.get(key, "") === changed) !== fallback;
  const input = element("input", { type: "checkbox" });
  input.addEventListener("change", () => settings.set(key, input.checked === fallback ? null : changed));
  return {
    element: element("label", { class: "control checkbox" }, input, label),
    value,
    update: () => void (input.checked = value()),
  };
}

/** Outlines on a grid of 16 by 16. */
export const ICONS = {
  expand: "M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  reset: "M2.5 3v3.5H6M2.8 6.3A5.3 5.3 0 1 1 3.2 10.5",
  chevron: "M4 6l4 4 4-4",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
};

/** @param {string} path One of `ICONS`, or a path like them. */
export function icon(path) {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: path }));
}

/**
 * @param {string} path See `icon`.
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(path, label, onclick) {
  return element("button", { class: "icon-button", title: label, "aria-label": label, onclick }, icon(path));
}

/**
 * A dot in a run's colour.
 * @param {string} color
 */
export function swatch(color) {
  return element("span", { class: "swatch", style: `background: ${color}` });
}
