// Scalars as CSV (RFC 4180).

export const CSV_HEADER = "run,tag,step,wall_time,value\r\n";

/**
 * An apostrophe goes before text that a spreadsheet would take for a formula. Some split at ";" and tabs too.
 * @param {string} text
 */
function textField(text) {
  const inert = /^(\s*[=+\-@]|[\t\r\n])/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** @type {Record<string, string>} As `cglua events --csv` and Python spell them. */
const NOT_FINITE = { NaN: "nan", Infinity: "inf", "-Infinity": "-inf" };

/**
 * @param {string} run
 * @param {string} tag
 * @param {ScalarSeries} series
 */
export function csvRows(run, tag, { steps, exact_steps, wall_times, values }) {
  const names = `${textField(run)},${textField(tag)}`;
  return (exact_steps ?? steps)
    .map((step, i) => `${names},${step},${wall_times[i]},${NOT_FINITE[values[i]] ?? values[i]}\r\n`)
    .join("");
}
