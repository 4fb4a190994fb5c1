// Overlay mode: a line for each step on one axis of counts. Older lines are fainter.

import { themeValue } from "../lib/theme.js";
import { placeTicks } from "../lib/plot.js";
import { createScale, roomFor } from "../lib/scale.js";
import { verticalTicks } from "../lib/ticks.js";
import { createBins, fullCount, spaced } from "./bins.js";
import { nearest } from "./scene.js";

/** More lines than this would blur into one mass. */
const MOST_LINES = 100;

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

/** @param {number} count Becomes 25k or 1.5M. */
const abbreviate = (count) => compact.format(count).replace("K", "k");

/**
 * @param {HistogramSeries} series
 * @param {string} color
 * @returns {import("./scene.js").Scene}
 */
export function createOverlay(series, color) {
  const scale = createScale([0, roomFor([0, fullCount(series)], { margin: 0.04 })[1]]);
  /** @type {import("./bins.js").Level} */
  const levelOf = (_, count, { height }) => height * (1 - scale.toUnit(count));
  const bins = createBins(series, color, levelOf);
  const drawn = spaced(series.steps.length, MOST_LINES);

  return {
    ...bins.shared,
    yTicks(height) {
      const ticks = verticalTicks(scale, height);
      const isLong = scale.high >= 1e4 && scale.high < 1e12;
      return placeTicks(scale, isLong ? ticks.map(({ value }) => ({ value, label: abbreviate(value) })) : ticks);
    },
    paint(context, size) {
      const paths = drawn.map((index) => new Path2D(bins.outline(index, size)));
      const newest = paths[paths.length - 1];
      const faintest = paths.length > 20 ? 0.25 : 0.4;
      context.strokeStyle = color;
      context.lineWidth = 1;
      paths.forEach((path, i) => {
        context.globalAlpha = faintest + (0.4 * i) / paths.length;
        context.stroke(path);
      });
      context.globalAlpha = 1;
      context.strokeStyle = themeValue("--surface");
      context.lineWidth = 4;
      context.stroke(newest);
      context.strokeStyle = color;
      context.lineWidth = 2;
      context.stroke(newest);
    },
    spotAt(x, y, size) {
      const bin = bins.binAt(x, size);
      const distances = drawn.map((index) => Math.abs(levelOf(index, series.counts[index][bin], size) - y));
      return { index: drawn[nearest(distances)], bin };
    },
  };
}
