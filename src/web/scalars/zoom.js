// A card's zoom. In the URL it is "zoom.TAG=AXIS,LEFT,RIGHT,BOTTOM,TOP"; a range that is left out fits the data.

import { isDrawable } from "../lib/scale.js";

/**
 * @typedef {import("../lib/scale.js").Range} Range
 * @typedef {{ x?: Range, y?: Range }} Zoom
 * @typedef {import("../lib/x-axis.js").XAxis} XAxis
 */

/**
 * @param {string} text
 * @param {XAxis} axis A zoom that was made on another axis does not count.
 * @returns {Zoom}
 */
export function parseZoom(text, axis) {
  const [zoomedAxis, ...bounds] = text.split(",");
  if (zoomedAxis !== axis) return {};
  const rangeAt = (/** @type {number} */ i) => {
    /** @type {Range} */
    const range = [parseFloat(bounds[i]), parseFloat(bounds[i + 1])];
    return isDrawable(range) ? range : undefined;
  };
  return { x: rangeAt(0), y: rangeAt(2) };
}

/**
 * With no more digits than a screen can tell apart.
 * @param {Range} [range]
 */
function formatRange(range) {
  if (!range) return ",";
  const digitsOf = (/** @type {number} */ bound) => 4 + Math.log10(Math.abs(bound) / (range[1] - range[0]));
  return range.map((bound) => Number(bound.toPrecision(Math.min(17, Math.max(4, Math.ceil(digitsOf(bound))))))).join();
}

/**
 * @param {Zoom} zoom
 * @param {XAxis} axis
 */
export function formatZoom({ x, y }, axis) {
  return x || y ? `${axis},${formatRange(x)},${formatRange(y)}`.replace(/,+$/, "") : null;
}

/**
 * Shows a part of what is in view, in units of the scales. It may reach outside 0 to 1, to zoom out or to pan.
 * @param {import("./scene.js").Scene} scene
 * @param {Zoom} part
 * @returns {Zoom}
 */
export function zoomTo(scene, part) {
  /** @type {(name: "x" | "y") => Range | undefined} */
  const resolve = (name) => {
    const units = part[name];
    /** @type {Range | undefined} */
    const range = units && [scene[name].fromUnit(units[0]), scene[name].fromUnit(units[1])];
    return range && isDrawable(range) ? range : scene.zoom[name];
  };
  const [x, y] = [resolve("x"), resolve("y")];
  const [first, last] = scene.extent;
  if (!x || x[1] - x[0] >= (last - first) * 0.999) return { y };
  const shift = Math.max(0, first - x[0]) + Math.min(0, last - x[1]);
  return { x: [x[0] + shift, x[1] + shift], y };
}
