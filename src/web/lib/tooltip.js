// The page's one tooltip.

import { element } from "./dom.js";

const POINTER_GAP = 14;
const MARGIN = 6;

const tooltip = element("div", { class: "tooltip", role: "tooltip", "aria-live": "polite", hidden: true });

/**
 * Shows the tooltip below a point or rectangle, or above it if there is no room, and always inside the window.
 * @param {{ x: number, y: number, height?: number }} anchor In the window's coordinates, as a DOMRect is.
 * @param {...(Node | string)} content
 */
export function showTooltip({ x, y, height = 0 }, ...content) {
  if (!tooltip.isConnected) document.body.append(tooltip);
  tooltip.replaceChildren(...content);
  tooltip.hidden = false;
  const size = tooltip.getBoundingClientRect();
  const gap = height > 0 ? 2 : POINTER_GAP;
  const below = y + height + gap;
  const top = below + size.height + MARGIN <= innerHeight ? below : y - gap - size.height;
  const left = Math.min(x, innerWidth - size.width - MARGIN);
  tooltip.style.translate = `${Math.round(Math.max(MARGIN, left))}px ${Math.round(Math.max(MARGIN, top))}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

/**
 * A table for `showTooltip`. The first column is text, and the others are aligned as numbers.
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 * @param {number} [current] The index of a row to emphasize.
 */
export function tooltipTable(headings, rows, current) {
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const body = rows.map((cells, i) =>
    element("tr", { class: i === current && "current" }, ...cells.map((cell) => element("td", {}, cell))),
  );
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}
