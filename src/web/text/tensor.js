// The strings of one step: a text, or a table of texts. What is shown of them is bounded.

import { download, element } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { renderMarkdown } from "./markdown.js";

const MOST_CHARACTERS = 50_000;
const MOST_CELLS = 2000;
const MOST_COLUMNS = 100;

/** Markdown gets this long for a step. A short string cannot be slow, so a busy machine does not make it plain. */
const MOST_MILLISECONDS = 400;
const SHORT = 1000;

/**
 * The part of a tensor's first matrix that is within the limits.
 * @param {TextTensor} tensor
 */
function excerpt({ shape, values }) {
  const [height = 1, width = 1] = shape.slice(-2);
  const columns = Math.min(width, MOST_COLUMNS);
  /** @type {string[][]} */
  const rows = [];
  let room = MOST_CHARACTERS;
  while (values.length > 0 && rows.length < Math.min(height, MOST_CELLS / columns) && room > 0) {
    const start = rows.length * width;
    rows.push(
      values.slice(start, start + columns).map((value) => {
        const kept = value.slice(0, Math.max(0, room));
        room -= value.length;
        return kept;
      }),
    );
  }
  return { rows, isCut: room < 0 || (values.length > 0 && (rows.length < height || columns < width)) };
}

/**
 * How much of the page a tensor takes: 1 is the most that one step can.
 * @param {TextTensor} tensor
 */
export function weightOf({ values }) {
  const characters = values.slice(0, MOST_CELLS).reduce((sum, value) => sum + value.length, 0);
  return Math.min(1, Math.max(characters / MOST_CHARACTERS, values.length / MOST_CELLS));
}

/**
 * @param {TextTensor} tensor
 * @param {string} name
 */
function downloadButton({ shape, values }, name) {
  const onclick = () =>
    shape.length === 0
      ? download(`${name}.txt`, "text/plain", values[0])
      : download(`${name}.json`, "application/json", JSON.stringify({ shape, values }));
  return element("button", { class: "text-download", onclick }, "Download all of it");
}

/**
 * @param {TextTensor} tensor
 * @param {boolean} isPlain
 * @param {string} name For a download.
 * @returns {HTMLElement[]} Notes on what is left out, and then the content.
 */
export function renderTensor(tensor, isPlain, name) {
  // PyTorch writes each text as a list of one, which needs no table.
  if (tensor.shape.join() === "1") return renderTensor({ shape: [], values: tensor.values }, isPlain, name);
  const { shape, values } = tensor;
  const { rows, isCut } = excerpt(tensor);
  const deadline = performance.now() + MOST_MILLISECONDS;
  let hasGivenUp = false;

  /** @param {string} text */
  function renderString(text) {
    const markdown = isPlain ? undefined : renderMarkdown(text, text.length > SHORT ? deadline : Infinity);
    hasGivenUp ||= !isPlain && !markdown;
    return element("div", { class: markdown ? "markdown" : "plain-text" }, markdown ?? text);
  }

  /** @param {string[]} row */
  const renderRow = (row) => element("tr", {}, ...row.map((text) => element("td", {}, renderString(text))));
  /** @type {(...content: (string | Node)[]) => HTMLElement} */
  const note = (...content) => element("p", { class: "text-note" }, ...content);

  if (shape.length === 0 ? values[0] === "" : values.length === 0) return [element("p", { class: "hint" }, "Empty")];
  const content =
    shape.length === 0 ? renderString(rows[0][0]) : element("table", {}, element("tbody", {}, ...rows.map(renderRow)));
  const size =
    shape.length === 0
      ? `${formatCount(values[0].length)} characters`
      : `${shape.map(formatCount).join(" × ")} strings`;
  const part = isCut ? "the start" : shape.length > 2 && "the first matrix";
  return [
    ...(part ? [note(`This is only ${part} of ${size}. `, downloadButton(tensor, name))] : []),
    ...(hasGivenUp ? [note("This is too intricate for Markdown, and is shown as plain text.")] : []),
    content,
  ];
}
