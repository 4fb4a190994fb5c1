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

/**
 * @param {string} run
 * @param {string} tag
 * @param {ScalarSeries} series
 */
export function csvRows(run, tag, { steps, wall_times, values }) {
  const names = `${textField(run)},${textField(tag)}`;
  return steps.map((step, i) => `${names},${step},${wall_times[i]},${values[i]}\r\n`).join("");
}
