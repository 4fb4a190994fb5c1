// What a chart shows: its curves, and the scales that fit them and the zoom.

import { createScale, roomFor } from "./scale.js";

/**
 * @typedef {import("./curves.js").Curve} Curve
 * @typedef {import("./scale.js").Range} Range
 * @typedef {import("./scale.js").Scale} Scale
 */

/**
 * @typedef {object} Options
 * @property {import("../lib/x-axis.js").XAxis} axis
 * @property {number} smoothing
 * @property {boolean} isLog
 * @property {boolean} ignoresOutliers
 */

/**
 * @typedef {object} Scene
 * @property {Curve[]} curves
 * @property {Options} options
 * @property {import("./zoom.js").Zoom} zoom
 * @property {Range} extent The horizontal range without zoom.
 * @property {Scale} x
 * @property {Scale} y Linear, whatever the options say, if no value is above zero.
 */

/**
 * @param {Curve[]} curves
 * @returns {Range}
 */
function horizontalRange(curves) {
  let [low, high] = [Infinity, -Infinity];
  for (const { xs } of curves) {
    for (const x of xs) {
      if (x < low && x > -Infinity) low = x;
      if (x > high && x < Infinity) high = x;
    }
  }
  return [low, high];
}

/**
 * Visits the points in view and, of a curve that has none there, the two between which it passes.
 * @param {Curve} curve
 * @param {Scale} scale
 * @param {(index: number) => void} visit
 */
function visitVisible({ xs }, { low, high }, visit) {
  let isSeen = false;
  for (let i = 0; i < xs.length; i++) {
    if (!(xs[i] >= low && xs[i] <= high)) continue;
    visit(i);
    isSeen = true;
  }
  const after = isSeen ? -1 : xs.findIndex((x) => x > high);
  if (after > 0) [after - 1, after].forEach(visit);
}

/**
 * @param {Curve[]} curves
 * @param {Scale} x
 * @param {boolean} isLog
 * @param {boolean} ignoresOutliers Leaves out the lowest and highest 5% of each smoothed curve, and the raw curves.
 * @returns {Range}
 */
function verticalRange(curves, x, isLog, ignoresOutliers) {
  const floor = isLog ? 0 : -Infinity;
  let low = Infinity;
  let high = -Infinity;
  const include = (/** @type {number} */ value) => {
    if (value < low && value > floor) low = value;
    if (value > high && value < Infinity) high = value;
  };
  for (const curve of curves) {
    const { values, smoothed } = curve;
    if (ignoresOutliers) {
      /** @type {number[]} */
      const visible = [];
      visitVisible(curve, x, (i) => smoothed[i] > floor && smoothed[i] < Infinity && visible.push(smoothed[i]));
      const sorted = Float64Array.from(visible).sort();
      const cut = Math.floor(sorted.length * 0.05);
      include(sorted[cut]);
      include(sorted[sorted.length - 1 - cut]);
    } else {
      visitVisible(curve, x, (i) => {
        include(values[i]);
        include(smoothed[i]);
      });
    }
  }
  return [low, high];
}

/**
 * @param {Curve[]} curves
 * @param {Options} options
 * @param {import("./zoom.js").Zoom} zoom
 * @returns {Scene}
 */
export function createScene(curves, options, zoom) {
  const extent = roomFor(horizontalRange(curves), { margin: 0.01, reach: 1 });
  const x = createScale(zoom.x ?? extent);
  const isLog = options.isLog && curves.some(({ values }) => values.some((value) => value > 0 && value < Infinity));
  const range =
    zoom.y && (!isLog || zoom.y[0] > 0)
      ? zoom.y
      : roomFor(verticalRange(curves, x, isLog, options.ignoresOutliers), { isLog, margin: 0.06 });
  return { curves, options, zoom, extent, x, y: createScale(range, isLog) };
}
