// Text and numbers in SVG.

/** @import { Point } from "./types.js" */

import { svg } from "../lib/dom.js";

export const round = (/** @type {number} */ value) => Math.round(value * 10) / 10;
export const pair = (/** @type {Point} */ { x, y }) => `${round(x)} ${round(y)}`;

/**
 * @param {string} content
 * @param {Point} middle
 * @param {import("../lib/dom.js").Attributes} attributes
 */
export function text(content, { x, y }, attributes) {
  const size = Number(attributes["font-size"]);
  return svg("text", { x: round(x), y: round(y + size * 0.35), ...attributes }, content);
}

/**
 * @param {string} content
 * @param {Point} middle
 * @param {import("../lib/dom.js").Attributes} attributes
 * @param {string} background
 */
export function haloed(content, middle, attributes, background) {
  const halo = { stroke: background, "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke" };
  return text(content, middle, { ...attributes, ...halo });
}
