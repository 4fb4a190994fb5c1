// From a run's series to the numbers that are drawn. A chart may have 200,000, hence typed arrays and plain loops.

import { positions } from "../lib/x-axis.js";

/**
 * @typedef {object} Curve
 * @property {ColoredRun} run
 * @property {ScalarSeries} series
 * @property {Float64Array} xs
 * @property {Float64Array} values
 * @property {Float64Array} smoothed The same array as `values` if smoothing changes nothing.
 * @property {number[]} oddities The indices of the values that a logarithmic scale has no place for.
 */

/**
 * TensorBoard's moving average, which is corrected for starting at zero. Values that are not finite pass through.
 * @param {Float64Array} values
 * @param {number} weight From 0 to 1.
 */
export function smooth(values, weight) {
  if (values.every((value) => value === values[0])) return values;
  const smoothed = values.slice();
  let average = 0;
  let bias = 1;
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    average = weight * average + (1 - weight) * values[i];
    bias *= weight;
    smoothed[i] = weight === 1 ? average : average / (1 - bias);
  }
  return smoothed;
}

/** @param {ScalarSeries} series */
function decode(series) {
  const values = new Float64Array(series.values.map(Number));
  // A thinned curve's points are its extremes, whose average is not the curve's.
  const inputs = series.means ? new Float64Array(series.means.map(Number)) : values;
  const oddities = [];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) inputs[i] = values[i];
    if (!(values[i] > 0 && values[i] < Infinity)) oddities.push(i);
  }
  return { values, inputs, oddities };
}

/** @type {WeakMap<ScalarSeries, ReturnType<typeof decode>>} */
const decoded = new WeakMap();

/**
 * @param {ColoredRun} run
 * @param {ScalarSeries} series
 * @param {{ axis: import("../lib/x-axis.js").XAxis, smoothing: number }} options
 * @returns {Curve}
 */
export function createCurve(run, series, { axis, smoothing }) {
  const numbers = decoded.get(series) ?? decode(series);
  decoded.set(series, numbers);
  const { values, inputs, oddities } = numbers;
  const smoothed = smoothing > 0 ? smooth(inputs, smoothing) : values;
  return { run, series, xs: new Float64Array(positions(axis, series)), values, smoothed, oddities };
}
