// Nine percentiles over time: four nested bands around the median.

import { digitsFor, isEmpty, nearest, rangeOf, readout } from "../histograms/scene.js";
import { svg } from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";
import { positions } from "../lib/x-axis.js";
import { placeTicks } from "../lib/plot.js";
import { createScale, roomFor } from "../lib/scale.js";
import { positionTicks, verticalTicks } from "../lib/ticks.js";

/** @typedef {import("../histograms/scene.js").Size} Size */

/** For a normal distribution, the inner seven are half a standard deviation apart. */
const NAMES = ["Minimum", "7%", "16%", "31%", "Median", "69%", "84%", "93%", "Maximum"];
const MEDIAN = 4;

/** From the outermost band inwards. Each is painted over those around it. */
export const OPACITIES = [0.14, 0.2, 0.25, 0.3];

/** Half the width of the bar that stands for a step with no neighbour. */
const BAR_REACH = 8;

const ARROWS = new Map([
  ["ArrowLeft", { steps: -1 }],
  ["ArrowRight", { steps: 1 }],
]);

/**
 * The indices of steps that follow each other and have values.
 * @param {number[][]} counts
 */
function stretchesOf(counts) {
  /** @type {number[][]} */
  const stretches = [[]];
  counts.forEach((bins, index) => (isEmpty(bins) ? stretches.push([]) : stretches[stretches.length - 1].push(index)));
  return stretches.filter((stretch) => stretch.length > 0);
}

/**
 * @param {HistogramSeries} series
 * @param {string} color
 * @param {{ axis: import("../lib/x-axis.js").XAxis }} options
 * @returns {import("../histograms/scene.js").Scene}
 */
export function createBands(series, color, { axis }) {
  const { counts, quantiles } = series;
  const times = positions(axis, series);
  const stretches = stretchesOf(counts);
  const x = createScale(roomFor(rangeOf(times), { reach: 1 }));
  const y = createScale(roomFor(rangeOf(stretches.flat().flatMap((index) => quantiles[index])), { margin: 0.05 }));

  /** @type {(index: number, size: Size) => number} */
  const leftOf = (index, { width }) => (x.toUnit(times[index]) || 0) * width;
  /** @type {(index: number, rank: number, size: Size) => number} */
  const topOf = (index, rank, { height }) => (1 - y.toUnit(quantiles[index][rank])) * height;

  /**
   * The points of one percentile's line.
   * @type {(stretch: number[], rank: number, size: Size) => [number, number][]}
   */
  function lineOf(stretch, rank, size) {
    /** @type {[number, number][]} */
    const points = stretch.map((index) => [leftOf(index, size), topOf(index, rank, size)]);
    const [[left], [, top]] = [points[0], points[points.length - 1]];
    if (points.some(([other]) => other !== left)) return points;
    return [-BAR_REACH, BAR_REACH].map((reach) => [Math.max(0, Math.min(size.width, left + reach)), top]);
  }

  return {
    series,
    arrows: ARROWS,
    xTicks: (width) => placeTicks(x, positionTicks(axis, x, width)),
    yTicks: (height) => placeTicks(y, verticalTicks(y, height)),
    paint(context, size) {
      /** @param {[number, number][]} points */
      function trace(points) {
        context.beginPath();
        for (const [left, top] of points) context.lineTo(left, top);
      }
      context.fillStyle = context.strokeStyle = color;
      context.lineWidth = 1.5;
      for (const stretch of stretches) {
        OPACITIES.forEach((opacity, rank) => {
          context.globalAlpha = opacity;
          trace([...lineOf(stretch, rank, size), ...lineOf(stretch, 2 * MEDIAN - rank, size).reverse()]);
          context.fill();
        });
        context.globalAlpha = 1;
        trace(lineOf(stretch, MEDIAN, size));
        context.stroke();
      }
    },
    spotAt: (left, _, size) => ({ index: nearest(times.map((_, i) => Math.abs(leftOf(i, size) - left))), bin: 0 }),
    mark({ index }, size) {
      const cx = leftOf(index, size);
      const dot = (/** @type {number} */ rank) =>
        svg("circle", { cx, cy: topOf(index, rank, size), r: rank === MEDIAN ? 4.5 : 3, fill: color });
      const ranks = isEmpty(counts[index]) ? [] : [0, 8, 1, 7, 2, 6, 3, 5, MEDIAN];
      return [svg("line", { x1: cx, x2: cx, y2: size.height }), ...ranks.map(dot)];
    },
    describe({ index }) {
      if (isEmpty(counts[index])) return readout(series, index, [["Values", "none"]], 0);
      const values = quantiles[index];
      const [low, high] = rangeOf(values);
      const digits = Math.max(5, digitsFor(Math.max(-low, high), high / 10 - low / 10));
      /** @type {[string, string][]} */
      const rows = NAMES.map((name, rank) => [name, formatNumber(values[rank], digits)]);
      return readout(series, index, rows.reverse(), MEDIAN);
    },
  };
}
