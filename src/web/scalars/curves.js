// From a run's series to the numbers that are drawn.

import { positions } from "../lib/x-axis.js";

/**
 * @typedef {object} Curve
 * @property {ColoredRun} run
 * @property {ScalarSeries} series
 * @property {number[]} xs
 * @property {number[]} values
 * @property {number[]} smoothed The same array as `values` if there is no smoothing.
 */

/**
 * TensorBoard's moving average, which is corrected for starting at zero. Values that are not finite pass through.
 * @param {number[]} values
 * @param {number} weight From 0 to 1.
 */
export function smooth(values, weight) {
  if (values.every((value) => value === values[0])) return values;
  let average = 0;
  let bias = 1;
  return values.map((value) => {
    if (!Number.isFinite(value)) return value;
    average = weight * average + (1 - weight) * value;
    bias *= weight;
    return weight === 1 ? average : average / (1 - bias);
  });
}

/**
 * @param {ColoredRun} run
 * @param {ScalarSeries} series
 * @param {{ axis: import("../lib/x-axis.js").XAxis, smoothing: number }} options
 * @returns {Curve}
 */
export function createCurve(run, series, { axis, smoothing }) {
  const values = series.values.map(Number);
  // A thinned curve's points are its extremes, whose average is not the curve's.
  const inputs = series.means?.map((mean, i) => (Number.isFinite(values[i]) ? Number(mean) : values[i])) ?? values;
  const smoothed = smoothing > 0 ? smooth(inputs, smoothing) : values;
  return { run, series, xs: positions(axis, series), values, smoothed };
}
