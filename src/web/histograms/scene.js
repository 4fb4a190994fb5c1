// What the Histograms and Distributions tabs give to their chart, and the parts that both build it from.

import { formatCount, formatDuration, formatTime } from "../lib/format.js";
import { element } from "../lib/dom.js";

/**
 * @typedef {import("../lib/plot.js").Size} Size
 * @typedef {{ index: number, bin: number }} Spot What is being read: the index of a step, and a bin if there are any.
 */

/**
 * Coordinates are CSS pixels from the top left of the area.
 * @typedef {object} Reading
 * @property {HistogramSeries} series
 * @property {(x: number, y: number, size: Size) => Spot} spotAt
 * @property {Map<string, { steps?: number, bins?: number }>} arrows How far each arrow key moves.
 * @property {(spot: Spot, size: Size) => SVGElement[]} mark The last of them is the point that is read.
 * @property {(spot: Spot) => HTMLElement} describe
 */

/** @typedef {import("../lib/plot.js").Figure & Reading} Scene */

/** @param {number[]} counts */
export const isEmpty = (counts) => counts.every((count) => count === 0);

/**
 * Of the finite numbers.
 * @param {number[]} numbers
 * @returns {[low: number, high: number]}
 */
export function rangeOf(numbers) {
  const finite = numbers.filter(Number.isFinite);
  return [Math.min(...finite), Math.max(...finite)];
}

/**
 * The index of the least, and of the last among equals.
 * @param {number[]} distances
 */
export function nearest(distances) {
  return distances.reduce((best, distance, i) => (distance <= distances[best] ? i : best), 0);
}

/**
 * How many significant digits tell apart values that are `gap` from each other.
 * @param {number} size
 * @param {number} gap
 */
export function digitsFor(size, gap) {
  return gap > 0 ? Math.max(4, Math.min(16, Math.ceil(Math.log10(Math.abs(size) / gap)) + 2)) : 5;
}

/**
 * The tooltip: a step, its values, and its time.
 * @param {Series} series
 * @param {number} index
 * @param {[name: string, value: string][]} rows
 * @param {number} current The index of the row to emphasize.
 */
export function readout({ steps, wall_times }, index, rows, current) {
  const [time, start] = [wall_times[index], wall_times[0]];
  const body = [["Step", formatCount(steps[index])], ...rows].map(([name, value], i) =>
    element(
      "tr",
      { class: i === current + 1 && "current" },
      element("th", { scope: "row" }, name),
      element("td", {}, value),
    ),
  );
  const caption = element("caption", {}, `${formatTime(time)}, after ${formatDuration(time - start)}`);
  return element("table", { class: "readout" }, caption, element("tbody", {}, ...body));
}
