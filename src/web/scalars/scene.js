// What a chart shows: its curves, and the scales that fit them and the zoom.

import { horizontalRange, verticalRange } from "./fit.js";
import { createScale, roomFor } from "../lib/scale.js";

/**
 * @typedef {import("./curves.js").Curve} Curve
 * @typedef {import("../lib/scale.js").Range} Range
 * @typedef {import("../lib/scale.js").Scale} Scale
 */

/**
 * @typedef {object} Options
 * @property {import("../lib/x-axis.js").XAxis} axis
 * @property {number} smoothing
 * @property {boolean} isLog
 * @property {import("./fit.js").Fit} fit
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
 * @param {Options} options
 * @param {import("./zoom.js").Zoom} zoom
 * @returns {Scene}
 */
export function createScene(curves, options, zoom) {
  const extent = roomFor(horizontalRange(curves), { margin: 0.01, reach: 1 });
  const x = createScale(zoom.x ?? extent);
  const isLog = options.isLog && curves.some(({ values, oddities }) => oddities.length < values.length);
  const fit = zoom.x && options.fit === "auto" ? "full" : options.fit;
  const range =
    zoom.y && (!isLog || zoom.y[0] > 0)
      ? zoom.y
      : roomFor(verticalRange(curves, x, isLog, fit), { isLog, margin: 0.06 });
  return { curves, options, zoom, extent, x, y: createScale(range, isLog) };
}
