// The SVG of boxes. All styles are attributes, so that a downloaded picture needs no style sheet.

/** @import { Box, Item, Point, Rect } from "./types.js" */
/** @import { Coloring } from "./coloring.js" */

import { svg } from "../lib/dom.js";
import { themeValue } from "../lib/theme.js";
import { FONT_SIZES, HEADER_HEIGHT, captions } from "./labels.js";
import { haloed, pair, round, text } from "./lettering.js";

/** @typedef {{ coloring: Coloring, hasText: boolean }} Style */

/**
 * The outline of an item, which fills a rectangle.
 * @param {Item["kind"]} kind
 * @param {Rect} rect
 * @param {string} [fill]
 */
export function outline(kind, { x, y, width, height }, fill) {
  const plain = themeValue(kind === "scope" ? "--graph-scope" : "--surface");
  const paint = { class: "outline", fill: fill ?? plain, stroke: themeValue("--graph-outline") };
  const [cx, cy] = [round(x + width / 2), round(y + height / 2)];
  if (kind === "op") return [svg("ellipse", { cx, cy, rx: round(width / 2), ry: height / 2, ...paint })];
  if (kind === "constant") return [svg("circle", { cx, cy, r: height / 2, ...paint })];
  if (kind === "series") {
    const step = Math.min(4, height / 5);
    return [-step, 0, step].map((dy) =>
      svg("ellipse", { cx, cy: cy + dy, rx: round(width / 2), ry: height / 2 - step, ...paint }),
    );
  }
  if (kind === "scope") {
    return [
      svg("rect", { x: round(x), y: round(y), width: round(width), height, rx: Math.min(9, height / 3), ...paint }),
    ];
  }
  const unit = height / 12;
  const bars = [3, 7, 5].map(
    (tall, i) => `M${round(cx + (i - 1) * 3 * unit)} ${round(cy + 3.5 * unit)}v${-tall * unit}`,
  );
  return [
    svg("rect", { x: round(cx - height / 2), y: round(y), width: height, height, rx: 2, ...paint }),
    svg("path", { d: bars.join(""), stroke: themeValue("--accent"), "stroke-width": 1.8 * unit }),
  ];
}

/**
 * The plus or minus that opens or closes a group.
 * @param {Point} middle
 * @param {boolean} isOpen
 */
function toggle({ x, y }, isOpen) {
  const d = `M${pair({ x: x - 3.5, y })}h7${isOpen ? "" : `M${pair({ x, y: y - 3.5 })}v7`}`;
  return svg(
    "g",
    { class: "toggle" },
    svg("circle", { cx: round(x), cy: round(y), r: 9, fill: "none" }),
    svg("path", { d, stroke: themeValue("--muted"), "stroke-width": 1.4 }),
  );
}

/**
 * @param {Box} box
 * @param {Style} style
 */
function openParts(box, { coloring }) {
  const { x, y, width, height } = box;
  const fill = coloring.fill(box.item) ?? themeValue("--graph-scope");
  const stroke = themeValue("--graph-outline");
  const frame = { x: round(x), y: round(y), width: round(width), height: round(height), rx: 9 };
  const dashes = box.item.kind === "series" && "5 3";
  const strip = `M${pair({ x, y: y + HEADER_HEIGHT })}v${9 - HEADER_HEIGHT}q0 -9 9 -9h${round(width - 18)}q9 0 9 9v${HEADER_HEIGHT - 9}z`;
  return [
    svg("path", { d: strip, fill }),
    svg("rect", { ...frame, class: "outline", fill, "fill-opacity": 0.2, stroke, "stroke-dasharray": dashes }),
    toggle({ x: x + width - 14, y: y + HEADER_HEIGHT / 2 }, true),
  ];
}

/**
 * An open group's name, which is drawn over the wires that cross its header.
 * @param {Box} box
 * @param {Style} style
 */
export function drawHeading({ item, x, y }, { coloring }) {
  const font = { "font-size": FONT_SIZES.group, "font-weight": 600, "text-anchor": "start", "pointer-events": "none" };
  return haloed(
    captions(item).title,
    { x: x + 11, y: y + HEADER_HEIGHT / 2 },
    font,
    coloring.fill(item) ?? themeValue("--graph-scope"),
  );
}

/**
 * @param {Box} box
 * @param {Style} style
 */
function closedParts(box, { coloring, hasText }) {
  const { item, x, y, width, height } = box;
  const isIcon = item.kind === "constant" || item.kind === "summary";
  const fill = coloring.fill(item);
  /** @type {SVGElement[]} */
  const parts = outline(item.kind, isIcon ? { x, y, width, height: 16 } : box, fill);
  if (!hasText) return parts;
  const { title, detail } = captions(item);
  if (isIcon) return [...parts, text(title, { x: x + width / 2, y: y + 25 }, { "font-size": FONT_SIZES.op })];
  const middle = { x: x + width / 2 - (item.node ? 0 : 6), y: y + height / 2 + (item.kind === "series" ? 4 : 0) };
  const font =
    item.kind === "scope" ? { "font-size": FONT_SIZES.group, "font-weight": 600 } : { "font-size": FONT_SIZES.op };
  parts.push(text(title, { x: middle.x, y: middle.y - (detail ? 6 : 0) }, font));
  if (detail)
    parts.push(text(detail, { x: middle.x, y: middle.y + 8 }, { "font-size": FONT_SIZES.small, "fill-opacity": 0.72 }));
  if (!item.node) parts.push(toggle({ x: x + width - (item.kind === "series" ? 15 : 13), y: middle.y }, false));
  return parts;
}

/**
 * @param {Box} box
 * @param {Style} style
 */
export function drawBox(box, style) {
  const { item, isOpen, isAuxiliary } = box;
  return svg(
    "g",
    {
      class: `node ${item.kind}${isOpen ? " open" : ""}${isAuxiliary ? " auxiliary" : ""}`,
      "data-id": item.id,
      opacity: style.coloring.isFaded(item) && 0.45,
    },
    style.hasText && svg("title", {}, item.name),
    ...(isOpen ? openParts(box, style) : closedParts(box, style)),
  );
}

/** @param {Rect} area */
export function drawAuxiliaryArea({ x, y, width, height }) {
  const paint = { fill: "none", stroke: themeValue("--border"), "stroke-dasharray": "6 4" };
  const font = { "font-size": 12, "font-weight": 600, fill: themeValue("--muted") };
  return svg(
    "g",
    { class: "auxiliary-area" },
    svg("rect", { x: round(x), y: y + 1, width: round(width - 1), height: round(height - 2), rx: 10, ...paint }),
    text("Auxiliary nodes", { x: x + width / 2, y: y + 20 }, font),
  );
}
