// The values of all runs at one place of a chart: the tooltip, and the marks that go with it.

import { swatch } from "../lib/controls.js";
import { element, svg } from "../lib/dom.js";
import { formatCount, formatDuration, formatNumber, formatTime } from "../lib/format.js";
import { tooltipTable } from "../lib/tooltip.js";
import { trace } from "./paint.js";

/**
 * @typedef {import("./scene.js").Scene} Scene
 * @typedef {{ curve: import("./curves.js").Curve, index: number }} Point
 */

const MAX_ROWS = 12;

/** @param {Point} point */
const heightOf = ({ curve, index }) => (Number.isNaN(curve.smoothed[index]) ? -Infinity : curve.smoothed[index]);

/**
 * Each curve's point that is nearest to a position; the highest comes first.
 * @param {Scene} scene
 * @param {number} position
 * @returns {Point[]}
 */
export function pointsAt({ curves }, position) {
  const points = curves.map((curve) => {
    const { xs } = curve;
    let index = 0;
    for (let i = 1; i < xs.length; i++) if (Math.abs(xs[i] - position) <= Math.abs(xs[index] - position)) index = i;
    return { curve, index };
  });
  return points.sort((a, b) => heightOf(b) - heightOf(a) || 0);
}

/**
 * With many runs, it has those around the current one.
 * @param {Scene} scene
 * @param {Point[]} points
 * @param {Point} current
 */
export function describePoints({ options }, points, current) {
  const at = points.indexOf(current);
  const start = Math.max(0, Math.min(at - MAX_ROWS / 2, points.length - MAX_ROWS));
  const isSmoothed = options.smoothing > 0;
  const rows = points
    .slice(start, start + MAX_ROWS)
    .map(({ curve: { run, series, values, smoothed }, index }) => [
      element("span", {}, swatch(run.color), run.name),
      ...(isSmoothed ? [formatNumber(smoothed[index])] : []),
      formatNumber(values[index]),
      formatCount(series.steps[index]),
      formatTime(series.wall_times[index]),
      formatDuration(series.wall_times[index] - series.wall_times[0]),
    ]);
  const headings = ["Run", ...(isSmoothed ? ["Smoothed"] : []), "Value", "Step", "Time", "Relative"];
  const table = tooltipTable(headings, rows, points.length > 1 ? at - start : undefined);
  table.classList.add("scalar-values");
  if (rows.length < points.length) {
    table.createCaption().append(`Runs ${start + 1} to ${start + rows.length} of ${points.length}, highest first`);
  }
  return table;
}

/**
 * A rule at the current point, a dot on each curve and, among many curves, the current one drawn on top.
 * @param {Scene} scene
 * @param {Point[]} points
 * @param {Point} current
 * @param {import("./paint.js").Size} size
 */
export function markPoints(scene, points, current, size) {
  const placeOf = (/** @type {Point} */ { curve, index }) => ({
    cx: scene.x.toUnit(curve.xs[index]) * size.width,
    cy: (1 - scene.y.toUnit(curve.smoothed[index])) * size.height,
  });
  /** @type {SVGElement[]} */
  const marks = [];
  const { cx } = placeOf(current);
  if (cx >= 0 && cx <= size.width) marks.push(svg("line", { x1: cx, x2: cx, y2: size.height }));
  if (points.length > 2) {
    const { xs, smoothed, run } = current.curve;
    const d = trace(xs, smoothed, scene, size).map((line) => `M${line.join(" ")}`);
    const paths = [svg("path", { class: "halo", d: d.join("") }), svg("path", { d: d.join(""), stroke: run.color })];
    marks.push(svg("svg", size, ...paths));
  }
  for (const point of points.length > MAX_ROWS ? [current] : points) {
    const place = placeOf(point);
    if (!(place.cx >= 0 && place.cx <= size.width && place.cy >= 0 && place.cy <= size.height)) continue;
    marks.push(svg("circle", { ...place, r: point === current ? 4.5 : 3.5, fill: point.curve.run.color }));
  }
  return marks;
}
