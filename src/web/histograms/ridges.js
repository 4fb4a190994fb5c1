// Offset mode: a ridge for each step, the oldest at the back.

import { themeValue } from "../lib/theme.js";
import { formatPosition, positions } from "../lib/x-axis.js";
import { createScale, isDrawable } from "../lib/scale.js";
import { positionTicks } from "../lib/ticks.js";
import { createBins, fullCount, spaced } from "./bins.js";
import { nearest, rangeOf } from "./scene.js";

/** A full ridge's share of the chart's height. */
const RIDGE = 0.4;

/** Ridges that are closer than this, in pixels, blur into one mass; so steps are left out. */
const LEAST_GAP = 3;

/**
 * @param {string} from "#rrggbb"
 * @param {string} to
 * @param {number} share
 */
function mix(from, to, share) {
  const channel = (/** @type {string} */ color, /** @type {number} */ at) => parseInt(color.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => channel(from, at) * (1 - share) + channel(to, at) * share).join(" ")})`;
}

/**
 * @param {HistogramSeries} series
 * @param {string} color
 * @param {import("../lib/x-axis.js").XAxis} axis
 * @returns {import("./scene.js").Scene}
 */
export function createRidges(series, color, axis) {
  const times = positions(axis, series);
  const range = rangeOf(times);
  const scale = isDrawable(range) ? createScale(range) : undefined;
  const ridge = scale ? RIDGE : 1;
  /** From 0 for the oldest to 1 for the newest. */
  const depths = times.map((time) => (scale ? scale.toUnit(time) || 0 : 1));
  const full = fullCount(series);

  /** @type {import("./bins.js").Level} */
  const levelOf = (index, count, { height }) => height * (ridge + (1 - ridge) * depths[index] - (ridge * count) / full);
  const bins = createBins(series, color, levelOf);

  /** @param {import("./scene.js").Size} size Gives indices, from the back to the front. */
  const drawn = ({ height }) =>
    spaced(times.length, (height * (1 - RIDGE)) / LEAST_GAP).sort((a, b) => depths[a] - depths[b]);

  return {
    ...bins.shared,
    yTicks(height) {
      if (!scale) {
        const text = formatPosition(axis, times[0]);
        return [{ unit: 0, label: { step: `step ${text}`, relative: text, wall: text.replace(/^.* /, "") }[axis] }];
      }
      // Labels that stand above each other need about half the length of those that stand side by side.
      return positionTicks(axis, scale, height * (1 - ridge) * 2.2).map(({ value, label }) => ({
        unit: (1 - ridge) * (1 - scale.toUnit(value)),
        label: label.split("\n")[0],
      }));
    },
    paint(context, size) {
      const surface = themeValue("--surface");
      for (const index of drawn(size)) {
        const path = new Path2D(bins.outline(index, size));
        const base = levelOf(index, 0, size);
        context.strokeStyle = mix(color, surface, 0.8);
        context.lineWidth = 1.2;
        context.stroke(path);
        context.fillStyle = mix(surface, color, 0.4 + 0.6 * depths[index]);
        context.fill(path);
        context.fillStyle = mix(color, surface, 0.7);
        context.fillRect(0, base, size.width, 0.7);
      }
    },
    spotAt(x, y, size) {
      const bin = bins.binAt(x, size);
      const indices = drawn(size);
      const topOf = (/** @type {number} */ index) => levelOf(index, series.counts[index][bin], size);
      const seen = indices.findLast((index) => topOf(index) <= y && y <= levelOf(index, 0, size));
      return { index: seen ?? indices[nearest(indices.map((index) => Math.abs(topOf(index) - y)))], bin };
    },
  };
}
