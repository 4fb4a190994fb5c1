// What ridges and overlay have in common: values from left to right, and a line through the bins of each step.

import { svg } from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";
import { placeTicks } from "../lib/plot.js";
import { createScale, roomFor } from "../lib/scale.js";
import { CHARACTER_WIDTH, valueTicks } from "../lib/ticks.js";
import { digitsFor, isEmpty, readout } from "./scene.js";

/**
 * @typedef {import("./scene.js").Size} Size
 * @typedef {(index: number, count: number, size: Size) => number} Level The y of a count in the step of that index.
 */

const ARROWS = new Map([
  ["ArrowLeft", { bins: -1 }],
  ["ArrowRight", { bins: 1 }],
  ["ArrowUp", { steps: -1 }],
  ["ArrowDown", { steps: 1 }],
]);

/**
 * The count that gets the full height. A few spikes, such as that of variables which all start at one value, may
 * pass it, or they would flatten all other steps.
 * @param {HistogramSeries} series
 */
export function fullCount({ counts }) {
  const peaks = Float64Array.from(counts, (bins) => Math.max(...bins))
    .filter((peak) => peak > 0)
    .sort();
  return Math.min(peaks[peaks.length - 1], 1.5 * peaks[Math.floor(peaks.length * 0.95)]);
}

/**
 * Evenly spaced indices, with the first and the last.
 * @param {number} length
 * @param {number} most
 */
export function spaced(length, most) {
  const count = Math.min(length, Math.max(2, Math.floor(most)));
  return Array.from({ length: count }, (_, i) => Math.round((i * (length - 1)) / Math.max(1, count - 1)));
}

/**
 * @param {HistogramSeries} series
 * @param {string} color
 * @param {Level} levelOf
 */
export function createBins(series, color, levelOf) {
  const { min, max, counts } = series;
  const binCount = counts[0].length;
  const scale = createScale(roomFor([min, max], {}));
  const edgeOf = (/** @type {number} */ bin) => min * (1 - bin / binCount) + max * (bin / binCount);
  const edges = Array.from({ length: binCount + 1 }, (_, bin) => scale.toUnit(edgeOf(bin)));
  const centers = edges.slice(1).map((right, bin) => (edges[bin] + right) / 2);
  const digits = digitsFor(Math.max(-min, max), max / binCount - min / binCount);

  /**
   * An SVG path through the middle of each bin, from zero to zero.
   * @type {(index: number, size: Size) => string}
   */
  function outline(index, size) {
    /** @type {(unit: number, count: number) => string} */
    const point = (unit, count) => `${(unit * size.width).toFixed(1)} ${levelOf(index, count, size).toFixed(1)}`;
    const middle = counts[index].map((count, bin) => point(centers[bin], count));
    return `M${[point(edges[0], 0), ...middle, point(edges[binCount], 0)].join(" ")}`;
  }

  /** @type {import("./scene.js").Scene["xTicks"]} */
  function xTicks(width) {
    const ticks = placeTicks(scale, valueTicks(scale, Math.max(2, Math.round(width / 55))));
    const needed = Math.max(...ticks.map(({ label }) => label.length)) * CHARACTER_WIDTH + 8;
    const stride = ticks.length < 2 ? 1 : Math.ceil(needed / ((ticks[1].unit - ticks[0].unit) * width));
    const zero = Math.max(
      0,
      ticks.findIndex(({ label }) => label === "0"),
    );
    return ticks.filter((_, i) => (i - zero) % stride === 0);
  }

  /** @type {import("./scene.js").Scene["mark"]} */
  function mark({ index, bin }, size) {
    const d = outline(index, size);
    const [x, right] = [edges[bin] * size.width, edges[bin + 1] * size.width];
    return [
      svg("rect", { x, width: right - x, height: size.height }),
      svg("svg", { width: size.width, height: size.height + 2 }, svg("path", { class: "halo", d }), svg("path", { d })),
      svg("circle", {
        cx: (x + right) / 2,
        cy: Math.max(0, levelOf(index, counts[index][bin], size)),
        r: 4,
        fill: color,
      }),
    ];
  }

  /** @type {import("./scene.js").Scene["describe"]} */
  function describe({ index, bin }) {
    if (isEmpty(counts[index])) return readout(series, index, [["Values", "none"]], 0);
    const range = [bin, bin + 1].map((edge) => formatNumber(edgeOf(edge), digits)).join(" to ");
    const count = formatNumber(counts[index][bin], 4);
    return readout(
      series,
      index,
      [
        ["Bin", range],
        ["Count", count],
      ],
      1,
    );
  }

  return {
    /** The parts of a scene that do not depend on the mode. */
    shared: { series, arrows: ARROWS, xTicks, mark, describe },
    outline,
    /** @type {(x: number, size: Size) => number} */
    binAt: (x, { width }) =>
      Math.max(
        0,
        edges.findLastIndex((edge, bin) => bin < binCount && edge * width <= x),
      ),
  };
}
