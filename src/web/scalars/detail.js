// Every point of thinned curves, for a chart that is zoomed in. The server reads a run's files again for those, so
// they are kept for as long as the part in view stays as it is, however the curve goes on.

import { positions } from "../lib/x-axis.js";

/** A chart whose curves have more points than this in all stays thinned. */
const MOST_POINTS = 500_000;

/** @param {ScalarSeries} series */
export const isThinned = ({ count, steps }) => count > steps.length;

/** @param {ScalarSeries[]} all Those of one chart. */
export function hasRoomForDetail(all) {
  return all.reduce((sum, { count }) => sum + count, 0) <= MOST_POINTS;
}

/**
 * Whether all points, as they once were, reach past a position and were not superseded by a restart before it.
 * @param {ScalarSeries} whole
 * @param {ScalarSeries} thinned As it is now.
 * @param {import("../lib/x-axis.js").XAxis} axis
 * @param {number} position
 */
function holdsUpTo(whole, thinned, axis, position) {
  const after = Math.min(positions(axis, thinned).findLastIndex((x) => x <= position) + 1, thinned.steps.length - 1);
  return whole.wall_times[whole.steps.indexOf(thinned.steps[after])] === thinned.wall_times[after];
}

/**
 * All points as far as they still hold, and then the thinned ones that have come since.
 * @param {ScalarSeries} whole
 * @param {ScalarSeries} thinned
 * @returns {ScalarSeries}
 */
function joined(whole, thinned) {
  let [old, latest] = [whole.steps.length - 1, thinned.steps.length - 1];
  while (old >= 0 && latest >= 0) {
    const ahead = whole.steps[old] - thinned.steps[latest];
    if (ahead === 0 && whole.wall_times[old] === thinned.wall_times[latest]) break;
    if (ahead >= 0) old--;
    else latest--;
  }
  if (old < 0 || latest < 0) return thinned;
  /** @type {<T>(all: T[], some: T[]) => T[]} */
  const join = (all, some) => all.slice(0, old + 1).concat(some.slice(latest + 1));
  const steps = join(whole.steps, thinned.steps);
  const wall_times = join(whole.wall_times, thinned.wall_times);
  return { steps, wall_times, values: join(whole.values, thinned.values), count: steps.length };
}

/**
 * @param {Source} source
 * @param {string} tag
 */
export function createDetail(source, tag) {
  /** @type {Map<string, { whole: ScalarSeries, thinned: ScalarSeries, series: ScalarSeries }>} By run. */
  const known = new Map();
  return {
    /**
     * @param {string} run
     * @param {ScalarSeries} thinned
     * @param {import("../lib/x-axis.js").XAxis} axis
     * @param {number} position Where the view ends.
     */
    async load(run, thinned, axis, position) {
      const last = known.get(run);
      const holds = last && holdsUpTo(last.whole, thinned, axis, position);
      if (holds && last.thinned === thinned) return;
      const whole = holds ? last.whole : await source.get("scalars", run, tag, { all: true });
      known.set(run, { whole, thinned, series: joined(whole, thinned) });
    },
    /** @param {string} run */
    of: (run) => known.get(run)?.series,
    /** @param {string} run */
    forget: (run) => known.delete(run),
    clear: () => known.clear(),
  };
}
