// The choice between step, relative time and wall time, which all tabs share.

import { choiceControl } from "./controls.js";
import { formatCount, formatDuration, formatTime } from "./format.js";

/** @typedef {"step" | "relative" | "wall"} XAxis */

/**
 * @param {Settings} settings
 * @param {string} [label]
 * @returns {import("./controls.js").Control<XAxis>}
 */
export function xAxisControl(settings, label = "Horizontal axis") {
  /** @type {[XAxis, string][]} */
  const options = [
    ["step", "Step"],
    ["relative", "Relative"],
    ["wall", "Wall"],
  ];
  return choiceControl(settings, { key: "axis", label, options });
}

/**
 * Where each point lies on the axis. Times are seconds and need not ascend; relative ones count from the first point.
 * @param {XAxis} axis
 * @param {Series} series
 */
export function positions(axis, series) {
  if (axis === "step") return series.steps;
  const origin = axis === "relative" ? series.wall_times[0] : 0;
  return series.wall_times.map((time) => time - origin);
}

/**
 * @param {XAxis} axis
 * @param {number} position
 */
export function formatPosition(axis, position) {
  return { step: formatCount, relative: formatDuration, wall: formatTime }[axis](position);
}
