// Round values along an axis, with their labels.

import { formatDuration, formatNumber, formatTime } from "./format.js";

/**
 * @typedef {{ value: number, label: string }} Tick
 * @typedef {import("./scale.js").Scale} Scale
 */

const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
const CLOCK_INTERVALS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
].sort((a, b) => a - b);

/** @type {(scale: Scale, count: number) => number} */
const share = ({ low, high }, count) => high / count - low / count;

/**
 * The nearest of 1, 2 and 5 times a power of ten.
 * @param {number} size
 */
function roundInterval(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  const factor = size / power < 1.42 ? 1 : size / power < 3.17 ? 2 : size / power < 7.08 ? 5 : 10;
  return Number.isFinite(power * factor) ? power * factor : power;
}

/**
 * @param {Scale} scale
 * @param {number} interval
 * @param {number} [origin]
 */
function multiples({ low, high }, interval, origin = 0) {
  const first = Math.ceil((low - origin) / interval - 1e-9);
  const length = Math.floor((high - origin) / interval + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * interval + origin).toPrecision(15)));
}

/**
 * @param {Scale} scale
 * @param {number} count About how many there is room for; at least 2.
 * @returns {Tick[]}
 */
export function valueTicks(scale, count) {
  const [from, to] = [Math.log10(scale.low), Math.log10(scale.high)];
  let values;
  if (!scale.isLog || to - from < 1) values = multiples(scale, roundInterval(share(scale, count)));
  else {
    const stride = Math.max(1, roundInterval((to - from) / count));
    const factors = (to - from) * 3 <= count * 1.6 ? [1, 2, 5] : (to - from) * 2 <= count * 1.4 ? [1, 3] : [1];
    const exponents = multiples({ ...scale, low: Math.floor(from), high: to }, stride);
    values = exponents.flatMap((exponent) => factors.map((factor) => Number(`${factor}e${exponent}`)));
    values = values.filter((value) => value >= scale.low && value <= scale.high);
  }
  return values.map((value) => ({ value, label: formatNumber(value, 15) }));
}

/** @type {typeof valueTicks} */
function stepTicks(scale, count) {
  const interval = Math.max(1, roundInterval(share(scale, count)));
  const size = Math.max(-scale.low, scale.high);
  const [unit, suffix] = size >= 1e6 && interval >= 1e4 ? [1e6, "M"] : size >= 1e4 && interval >= 100 ? [1e3, "k"] : [];
  const label = (/** @type {number} */ value) =>
    unit && value && size < 1e10 ? formatNumber(value / unit, 15) + suffix : formatNumber(value, 15);
  return multiples(scale, interval).map((value) => ({ value, label: label(value) }));
}

/** @param {number} seconds */
function roundDuration(seconds) {
  if (seconds < 1) return roundInterval(seconds);
  return CLOCK_INTERVALS.find((interval) => interval * 1.3 >= seconds) ?? DAY * Math.ceil(roundInterval(seconds / DAY));
}

/** @type {typeof valueTicks} */
function relativeTicks(scale, count) {
  const interval = roundDuration(share(scale, count));
  const exact = multiples(scale, interval).map((value) => ({ value, label: `${formatNumber(value, 15)} s` }));
  // formatDuration has two units, and so would round a tick that is finer than the second of them.
  const finest = scale.high < HOUR ? 1 : scale.high < DAY ? MINUTE : HOUR;
  return interval < finest ? exact : exact.map(({ value }) => ({ value, label: formatDuration(value) }));
}

/** @type {typeof valueTicks} */
function wallTicks(scale, count) {
  const interval = roundDuration(share(scale, count));
  const midnight = new Date(scale.low * 1000).setHours(0, 0, 0, 0) / 1000;
  if (Number.isNaN(midnight)) return valueTicks(scale, count);
  const decimals = Math.max(0, Math.ceil(-Math.log10(interval) - 1e-9));
  let lastDay = "";
  return multiples(scale, interval, midnight).map((value) => {
    // Where summer time has begun or ended, a whole number of days is an hour off.
    const [day, clock = ""] = formatTime(interval >= DAY ? value + 2 * HOUR : value).split(" ");
    const fraction = (value - Math.floor(value)).toFixed(decimals).slice(1);
    const time = interval >= MINUTE ? clock.slice(0, 5) : clock + fraction;
    const label = interval >= DAY ? day : day === lastDay ? time : `${time}\n${day}`;
    lastDay = day;
    return { value, label };
  });
}

/**
 * @param {Scale} scale
 * @param {number} height In pixels.
 */
export const verticalTicks = (scale, height) => valueTicks(scale, Math.max(3, Math.round(height / 45)));

/** Of a label's characters, in pixels. */
export const CHARACTER_WIDTH = 7;

/**
 * As many ticks as have room for their labels.
 * @param {import("./x-axis.js").XAxis} axis
 * @param {Scale} scale
 * @param {number} width In pixels.
 */
export function positionTicks(axis, scale, width) {
  for (let count = Math.max(2, Math.round(width / 60)); ; count--) {
    const ticks = { step: stepTicks, relative: relativeTicks, wall: wallTicks }[axis](scale, count);
    if (ticks.length < 2) return ticks;
    const longest = Math.max(...ticks.map(({ label }) => label.split("\n")[0].length));
    const gap = (scale.toUnit(ticks[1].value) - scale.toUnit(ticks[0].value)) * width;
    if (gap >= longest * CHARACTER_WIDTH + 12) return ticks;
    if (count === 2) return ticks.filter((_, i) => i % 2 === 0);
  }
}
