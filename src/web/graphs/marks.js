// The columns of constants, summaries and stubs to the left and right of a box.

/** @import { Box, Mark, PlacedMark, Size } from "./types.js" */

import { formatCount } from "../lib/format.js";
import { FONT_SIZES, shorten, textWidth } from "./labels.js";

const MOST_ROWS = 5;
const ROW_HEIGHT = 14;
const NO_COLUMN = { width: 0, height: 0 };

/** From the box to an icon's centre, and from there to its label. */
const ICON_DISTANCE = 25;
export const LABEL_DISTANCE = 11;

/**
 * One row for each neighbour, and a last one that counts those that do not fit. References are the last to go.
 * @param {Mark[]} marks
 * @returns {Mark[]}
 */
export function toRows(marks) {
  if (marks.length === 0) return marks;
  const urgency = (/** @type {Mark} */ { kind }) => ["reference", "data", "control"].indexOf(kind);
  const seen = new Set();
  const rows = marks
    .toSorted((a, b) => urgency(a) - urgency(b))
    .filter(({ item }) => !seen.has(item) && seen.add(item));
  const shown = rows.length > MOST_ROWS ? MOST_ROWS - 1 : MOST_ROWS;
  /** @type {Mark} */
  const rest = { label: `… ${formatCount(rows.length - shown)} more`, kind: "data", isStub: false };
  const kept = rows.slice(0, shown).map((mark) => ({ ...mark, label: shorten(mark.label, 18) }));
  return rows.length > shown ? [...kept, rest] : kept;
}

/**
 * @param {Mark[]} rows
 * @returns {Size}
 */
export function columnSize(rows) {
  if (rows.length === 0) return NO_COLUMN;
  const widths = rows.map(({ label }) => ICON_DISTANCE + LABEL_DISTANCE + textWidth(label, FONT_SIZES.small));
  return { width: Math.max(...widths), height: rows.length * ROW_HEIGHT };
}

/**
 * @param {Mark[]} rows
 * @param {Box} box
 * @param {-1 | 1} side
 * @returns {PlacedMark[]}
 */
export function placeColumn(rows, box, side) {
  const isRound = box.item.kind !== "scope" && !box.isOpen;
  const edge = box.x + (side > 0 ? box.width : 0);
  const middle = box.y + box.height / 2;
  const spread = isRound ? 0.1 : Math.min(1, (box.height - 12) / (rows.length * ROW_HEIGHT));
  return rows.map((row, i) => {
    const offset = (i - (rows.length - 1) / 2) * ROW_HEIGHT;
    const anchor = { x: edge, y: middle + offset * spread };
    return { ...row, host: box.item, side, x: edge + side * ICON_DISTANCE, y: middle + offset, anchor };
  });
}
