// The ranges of the data that a chart should have room for. Without data, `low > high`.

import { createScale, isDrawable } from "../lib/scale.js";

/**
 * @typedef {import("./curves.js").Curve} Curve
 * @typedef {import("../lib/scale.js").Range} Range
 */

/**
 * "full" has room for every value. So has "auto", except for a steep start that would flatten the rest; later spikes
 * stay in view. "trimmed" leaves out the raw curves, and the lowest and highest values of each smoothed one.
 * @typedef {"auto" | "full" | "trimmed"} Fit
 */

/** The share of a curve's points that may count as its start, or as outliers on one side. */
const FRINGE = 0.05;

/** A start is left out if the rest would get less than this share of the height. */
const FLAT = 1 / 3;

/**
 * Of the finite values above a floor.
 * @param {Float64Array[]} lists
 * @param {number} floor
 * @returns {Range}
 */
function rangeOf(lists, floor) {
  let low = Infinity;
  let high = -Infinity;
  for (const list of lists) {
    for (let i = 0; i < list.length; i++) {
      if (list[i] < low && list[i] > floor) low = list[i];
      if (list[i] > high && list[i] > floor && list[i] < Infinity) high = list[i];
    }
  }
  return [low, high];
}

/** @param {Curve[]} curves */
export function horizontalRange(curves) {
  const lists = curves.map(({ xs }) => xs);
  return rangeOf(lists, -Infinity);
}

/**
 * The values in view or, of a curve that has none there, the two between which it passes.
 * @param {Float64Array} values
 * @param {Float64Array} xs
 * @param {import("../lib/scale.js").Scale} scale
 */
function inView(values, xs, { low, high }) {
  const [first, last] = rangeOf([xs], -Infinity);
  if (first >= low && last <= high) return values;
  const visible = values.filter((_, i) => xs[i] >= low && xs[i] <= high);
  const after = visible.length > 0 ? -1 : xs.findIndex((x) => x > high);
  return after > 0 ? values.slice(after - 1, after + 1) : visible;
}

/**
 * @param {Float64Array} values
 * @param {number} floor
 */
function withoutOutliers(values, floor) {
  const sorted = values.filter((value) => value > floor && value < Infinity).sort();
  const cut = Math.floor(sorted.length * FRINGE);
  return sorted.subarray(cut, sorted.length - cut);
}

/**
 * Each list counts from where it first comes into the range in which the lists go on.
 * @param {Float64Array[]} lists
 * @param {number} floor
 */
function rangeAfterStart(lists, floor) {
  const tails = lists.map((list) => list.subarray(list.length * FRINGE));
  const [low, high] = rangeOf(tails, floor);
  const arrivals = lists.map((list, k) => {
    const start = list.subarray(0, list.length - tails[k].length);
    const arrival = start.findIndex((value) => value >= low && value <= high);
    return start.subarray(arrival < 0 ? start.length : arrival);
  });
  return rangeOf([Float64Array.of(low, high), ...arrivals], floor);
}

/**
 * @param {Curve[]} curves
 * @param {import("../lib/scale.js").Scale} x
 * @param {boolean} isLog
 * @param {Fit} fit
 */
export function verticalRange(curves, x, isLog, fit) {
  const floor = isLog ? 0 : -Infinity;
  if (fit === "trimmed") {
    const middles = curves.map(({ smoothed, xs }) => withoutOutliers(inView(smoothed, xs, x), floor));
    return rangeOf(middles, floor);
  }
  const lists = curves.flatMap(({ values, smoothed, xs }) => [inView(values, xs, x), inView(smoothed, xs, x)]);
  const full = rangeOf(lists, floor);
  const rawTails = curves.map(({ values }) => values.subarray(values.length * FRINGE));
  // After a rise to a constant, the start is all there is to see.
  if (fit === "full" || rawTails.every((tail) => !isDrawable(rangeOf([tail], floor)))) return full;
  const rest = rangeAfterStart(lists, floor);
  const { toUnit } = createScale(full, isLog);
  return isDrawable(rest) && toUnit(rest[1]) - toUnit(rest[0]) < FLAT ? rest : full;
}
