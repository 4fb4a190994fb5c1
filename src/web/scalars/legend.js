// What stands below a chart: where each run has got to, and what the chart cannot show as a line.

import { swatch } from "../lib/controls.js";
import { element } from "../lib/dom.js";
import { formatCount, formatNumber } from "../lib/format.js";
import { isThinned } from "./detail.js";

/** @typedef {import("./scene.js").Scene} Scene */

const MAX_ROWS = 5;

/** @param {Scene} scene */
export function legendOf({ curves }) {
  const shown = curves.length > MAX_ROWS ? curves.slice(0, MAX_ROWS - 1) : curves;
  const rows = shown.map(({ run, series, values }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", title: run.name }, swatch(run.color), run.name),
      element("td", { class: "latest-value" }, formatNumber(values[values.length - 1])),
      element("td", {}, `step ${formatCount(series.steps[values.length - 1])}`),
    ),
  );
  const rest = curves.length - shown.length;
  return element(
    "table",
    { class: "scalar-legend", "aria-label": "Latest values" },
    element("tbody", {}, ...rows),
    rest > 0 && element("caption", {}, `and ${formatCount(rest)} more runs`),
  );
}

/** @param {Scene} scene */
export function notesOf({ curves, options, y }) {
  /** @type {(text: string, isOdd: (value: number) => boolean) => string | false} */
  const firstOf = (text, isOdd) => {
    const firsts = curves.map(
      ({ values, series, oddities }) => series.steps[oddities.find((i) => isOdd(values[i])) ?? -1],
    );
    const step = Math.min(...firsts.map((first) => first ?? Infinity));
    return step < Infinity && `${text}, first at step ${formatCount(step)}`;
  };
  const warnings = [
    firstOf("✕ NaN", Number.isNaN),
    firstOf("▲ ∞", (value) => value === Infinity),
    firstOf("▼ -∞", (value) => value === -Infinity),
    y.isLog && firstOf("○ Zero or less", (value) => value <= 0 && value > -Infinity),
  ];
  const remarks = [
    options.isLog && !y.isLog && "Linear scale, since no value is above zero",
    curves.some(({ series }) => isThinned(series)) && "Thinned; highs and lows are kept",
  ];
  return element(
    "ul",
    { class: "scalar-notes" },
    ...warnings.map((text) => text && element("li", { class: "warning" }, text)),
    ...remarks.map((text) => text && element("li", {}, text)),
  );
}
