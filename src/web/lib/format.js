// Numbers and times as text, and the order of names. None of it depends on the browser's language.

const collator = new Intl.Collator("en", { numeric: true });

/**
 * The order in which people count, scope by scope: "dense/bias", "dense_2/bias", "dense_10/bias".
 * @param {string} a
 * @param {string} b
 */
export function compareNames(a, b) {
  // Of all that a collator does not ignore, a tab comes first.
  return collator.compare(a.replaceAll("/", "\t"), b.replaceAll("/", "\t"));
}

const withCommas = new Intl.NumberFormat("en-US");

/**
 * 0.12346, 1234.5, 1.2346e-7, NaN, -∞. Whole numbers below a billion are exact.
 * @param {number} value
 * @param {number} [digits] Significant digits.
 */
export function formatNumber(value, digits = 5) {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞");
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e9) return String(value);
  if (size < 1e-4 || size >= 1e6) return value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/**
 * 12,345
 * @param {number} count
 */
export function formatCount(count) {
  return withCommas.format(count);
}

/**
 * 250 ms, 12.5 s, 3 min 20 s, 2 h 5 min, 3 d 4 h
 * @param {number} seconds
 * @returns {string}
 */
export function formatDuration(seconds) {
  if (!Number.isFinite(seconds)) return formatNumber(seconds);
  if (seconds < 0) return `-${formatDuration(-seconds)}`;
  if (seconds > 0 && seconds < 0.9995) return `${formatNumber(seconds * 1000, 3)} ms`;
  if (seconds < 59.95) return `${formatNumber(seconds, 3)} s`;
  /** @type {(count: number, perLarge: number, large: string, small: string) => string} */
  const inTwoUnits = (count, perLarge, large, small) =>
    `${Math.floor(count / perLarge)} ${large}` + (count % perLarge ? ` ${count % perLarge} ${small}` : "");
  if (seconds < 3599.5) return inTwoUnits(Math.round(seconds), 60, "min", "s");
  if (seconds < 86370) return inTwoUnits(Math.round(seconds / 60), 60, "h", "min");
  return inTwoUnits(Math.round(seconds / 3600), 24, "d", "h");
}

/** @param {number} micros */
export function formatMicros(micros) {
  if (micros < 1000) return `${formatNumber(micros, 3)} µs`;
  return micros < 999_500 ? `${formatNumber(micros / 1e3, 3)} ms` : `${formatNumber(micros / 1e6, 3)} s`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  let power = 0;
  while (power < 4 && bytes >= 999.5 * 1000 ** power) power++;
  return `${formatNumber(bytes / 1000 ** power, 3)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/**
 * 2024-03-09 14:05:07, in the local time zone.
 * @param {number} seconds Since 1970.
 */
export function formatTime(seconds) {
  const date = new Date(seconds * 1000);
  if (Number.isNaN(date.getTime())) return formatNumber(seconds);
  /** @type {(...parts: number[]) => string[]} */
  const padded = (...parts) => parts.map((part) => String(part).padStart(2, "0"));
  const day = padded(date.getFullYear(), date.getMonth() + 1, date.getDate()).join("-");
  return `${day} ${padded(date.getHours(), date.getMinutes(), date.getSeconds()).join(":")}`;
}

/** @param {unknown} error Whatever was thrown. */
export function formatError(error) {
  return error instanceof Error ? error.message : String(error);
}
