// Mapping values to places along an axis. It holds for all doubles: where a difference could overflow, halves are used.

/** @typedef {[low: number, high: number]} Range */

/**
 * @typedef {object} Scale
 * @property {number} low
 * @property {number} high
 * @property {boolean} isLog
 * @property {(value: number) => number} toUnit `low` is 0 and `high` is 1. Not finite if the value has no place.
 * @property {(unit: number) => number} fromUnit Always finite.
 */

const finite = (/** @type {number} */ value) => Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, value));

/** Far enough outside the chart for a line to keep its direction, and near enough for a canvas. */
const FAR = 1e5;

/**
 * @param {Range} range
 * @param {boolean} [isLog]
 * @returns {Scale}
 */
export function createScale([low, high], isLog = false) {
  const forward = isLog ? Math.log10 : (/** @type {number} */ value) => value / 2;
  const start = forward(low);
  const span = forward(high) - start;
  return {
    low,
    high,
    isLog,
    toUnit(value) {
      const place = forward(value);
      return Number.isFinite(place) ? Math.max(-FAR, Math.min(FAR, (place - start) / span)) : NaN;
    },
    fromUnit(unit) {
      const place = start + unit * span;
      return finite(isLog ? Math.max(10 ** place, Number.MIN_VALUE) : place * 2);
    },
  };
}

/**
 * Whether doubles are dense enough in a range to draw it and to tell its ticks apart.
 * @param {Range} range
 */
export function isDrawable([low, high]) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  return Number.isFinite(size) && high - low > Math.max(size * 1e-12, 1e-300);
}

/**
 * The range of an axis for data in a range, which may be a single value or, with `low > high`, empty.
 * @param {Range} range
 * @param {{ isLog?: boolean, margin?: number, reach?: number }} options `margin` is a share of the range. A single
 *   value gets `reach` on each side, or else a tenth of itself.
 * @returns {Range}
 */
export function roomFor([low, high], { isLog = false, margin = 0, reach = 0 }) {
  if (low > high) return isLog ? [1, 10] : [0, 1];
  if (!isDrawable([low, high])) {
    if (isLog) return [Math.max(low / 2, Number.MIN_VALUE), finite(Math.max(high * 2, 1e-299))];
    const room = reach ? Math.max(reach, Math.abs(low) * 1e-11) : Math.abs(low) > 1e-290 ? Math.abs(low) / 10 : 1;
    return [finite(low - room), finite(high + room)];
  }
  if (margin === 0) return [low, high];
  const { fromUnit } = createScale([low, high], isLog);
  return [fromUnit(-margin), fromUnit(1 + margin)];
}
