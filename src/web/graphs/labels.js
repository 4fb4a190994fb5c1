// The text on boxes, and the sizes that follow from it. Widths are estimated, so that a layout needs no page.

/** @import { Item, Size } from "./types.js" */

import { formatCount } from "../lib/format.js";

export const FONT_SIZES = { group: 13, op: 11.5, small: 9.5 };

/** The strip at the top of an open group, which has its name. */
export const HEADER_HEIGHT = 26;

/**
 * @param {string} text
 * @param {number} fontSize
 */
export function textWidth(text, fontSize) {
  let ems = 0;
  for (const character of text) {
    if (character > "\u2e7f") ems += 1.05;
    else if ("iljtfrI.,:;!|'()[]/- ".includes(character)) ems += 0.36;
    else if ("mwMW…@%".includes(character)) ems += 0.92;
    else ems += character >= "A" && character <= "Z" ? 0.7 : 0.6;
  }
  return Math.ceil(ems * fontSize);
}

/**
 * Cuts out the middle, since names tend to differ at their ends.
 * @param {string} text
 * @param {number} longest
 */
export function shorten(text, longest) {
  if (text.length <= longest) return text;
  const characters = [...text];
  if (characters.length <= longest) return text;
  const tail = Math.floor(longest / 3);
  return `${characters.slice(0, longest - tail - 1).join("")}…${characters.slice(-tail).join("")}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
const letters = (text) => text.toLowerCase().replace(/v\d$|[^a-z]/g, "");

/**
 * Below its name, a node has its op, unless the name says that already.
 * @param {Item} item
 */
export function captions(item) {
  const title = shorten(item.label, 28);
  if (item.kind === "scope" && (item.count > 1 || !item.children[0].node))
    return { title, detail: counted(item.count, "node") };
  const op = shorten((item.node ?? item.children[0].node)?.op ?? "", 28);
  return { title, detail: item.kind !== "scope" && letters(title) === letters(op) ? "" : op };
}

/**
 * @param {Item} item
 * @returns {Size}
 */
export function closedSize(item) {
  const { title, detail } = captions(item);
  const detailWidth = textWidth(detail, FONT_SIZES.small);
  if (item.kind === "scope") {
    return { width: Math.max(textWidth(title, FONT_SIZES.group) * 1.08, detailWidth, 40) + 48, height: 40 };
  }
  const text = Math.max(textWidth(title, FONT_SIZES.op), detailWidth);
  const height = detail ? 36 : 26;
  if (item.kind === "constant" || item.kind === "summary") return { width: Math.max(text, 16), height: 32 };
  const width = Math.max(text * (detail ? 1.18 : 1.06) + 20, 50);
  return item.kind === "series" ? { width: width + 26, height: height + 8 } : { width, height };
}
