// The SVG of each part of a scene. All styles are attributes, so that a downloaded picture needs no style sheet.

/** @import { Box, Item, Link, PlacedMark, Point, Rect, Wire } from "./types.js" */
/** @import { Coloring } from "./coloring.js" */

import { svg } from "../lib/dom.js";
import { themeValue } from "../lib/theme.js";
import { FONT_SIZES, HEADER_HEIGHT, captions } from "./labels.js";
import { linkWidth } from "./links.js";
import { LABEL_DISTANCE } from "./marks.js";

/** @typedef {{ coloring: Coloring, hasText: boolean }} Style */

const round = (/** @type {number} */ value) => Math.round(value * 10) / 10;
const pair = (/** @type {Point} */ { x, y }) => `${round(x)} ${round(y)}`;

/**
 * @param {string} content
 * @param {Point} middle
 * @param {import("../lib/dom.js").Attributes} attributes
 */
function text(content, { x, y }, attributes) {
  const size = Number(attributes["font-size"]);
  return svg("text", { x: round(x), y: round(y + size * 0.35), ...attributes }, content);
}

const smallText = () => ({ "font-size": FONT_SIZES.small, fill: themeValue("--muted") });

/** @param {Link["kind"]} kind */
const lineColor = (kind) => themeValue(kind === "reference" ? "--graph-reference" : "--graph-edge");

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
 * @param {string} content
 * @param {Point} middle
 * @param {import("../lib/dom.js").Attributes} attributes
 * @param {string} background
 */
function haloed(content, middle, attributes, background) {
  const halo = { stroke: background, "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke" };
  return text(content, middle, { ...attributes, ...halo });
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

/**
 * @param {string} d
 * @param {Link["kind"]} kind
 * @param {number} width
 */
function line(d, kind, width) {
  const dashes = kind === "control" && "4 3";
  return svg("path", {
    class: "line",
    d,
    fill: "none",
    stroke: lineColor(kind),
    "stroke-width": round(width),
    "stroke-dasharray": dashes,
  });
}

/**
 * @param {Point} tip
 * @param {Point} back From the tip to the middle of the base.
 * @param {number} slant Half the base, as a share of the length.
 * @param {Link["kind"]} kind
 */
function arrowhead(tip, back, slant, kind) {
  const [left, right] = [slant, -slant].map((by) =>
    pair({ x: tip.x + back.x + by * back.y, y: tip.y + back.y + by * back.x }),
  );
  return svg("path", { class: "arrow", d: `M${pair(tip)}L${left}L${right}z`, fill: lineColor(kind) });
}

/**
 * A level line with an arrow, as stubs and the legend have it.
 * @param {Point} from
 * @param {Point} to
 * @param {Link["kind"]} kind
 */
export function shortArrow(from, to, kind, width = 1) {
  const base = { x: to.x - 4 - width, y: to.y };
  return [line(`M${pair(from)}L${pair(base)}`, kind, width), arrowhead(to, { x: -4 - width, y: 0 }, 0.55, kind)];
}

/** @param {Wire} wire */
export function drawWire({ link, points, hasArrow }) {
  const width = Math.max(linkWidth(link), link.kind === "reference" ? 1.6 : 1);
  const tip = points[points.length - 1];
  const back = hasArrow ? Math.sign(points[0].y - tip.y) * (5 + width * 0.8) : 0;
  const stop = tip.y + back * 0.9;
  const path = points.map(({ x, y }) => ({ x, y: back > 0 ? Math.max(y, stop) : back < 0 ? Math.min(y, stop) : y }));
  let d = `M${pair(path[0])}`;
  for (let i = 1; i < path.length; i++) {
    const [from, to] = [path[i - 1], path[i]];
    const y = (from.y + to.y) / 2;
    if (Math.abs(to.x - from.x) > 0.05) d += `C${pair({ x: from.x, y })} ${pair({ x: to.x, y })} ${pair(to)}`;
    else if (Math.abs((path[i + 1]?.x ?? Infinity) - to.x) > 0.05) d += `V${round(to.y)}`;
  }
  return svg(
    "g",
    { class: `wire ${link.kind}`, "data-from": link.from.id, "data-to": link.to.id },
    line(d, link.kind, width),
    hasArrow && arrowhead(tip, { x: 0, y: back }, 0.5 + width * 0.015, link.kind),
  );
}

/** @param {Wire} wire */
export function drawWireLabel({ link, label }) {
  const attributes = { ...smallText(), class: "wire-label", "data-from": link.from.id, "data-to": link.to.id };
  return label && haloed(label.text, label, attributes, themeValue("--surface"));
}

/**
 * @param {PlacedMark} mark
 * @param {Style} style
 */
export function drawMark(mark, { coloring }) {
  const { item, side, x, y, anchor } = mark;
  const font = { ...smallText(), "text-anchor": side < 0 ? "end" : "start" };
  if (!item)
    return svg("g", { class: "more", "data-id": mark.host.id }, text(mark.label, { x: x - side * 6, y }, font));
  const [width, height] = item.kind === "constant" ? [8, 8] : item.kind === "summary" ? [12, 12] : [15, 9];
  const near = { x: x - (side * width) / 2, y };
  return svg(
    "g",
    {
      class: `mark ${mark.isStub ? `stub ${mark.kind}` : item.kind}`,
      "data-id": item.id,
      "data-host": mark.host.id,
      opacity: mark.isStub && coloring.isFaded(item) && 0.45,
    },
    svg("title", {}, item.name),
    ...shortArrow(side < 0 ? near : anchor, side < 0 ? anchor : near, mark.kind, mark.kind === "reference" ? 1.6 : 1),
    svg(
      "g",
      { "stroke-dasharray": mark.isStub && "2 1.5" },
      ...outline(item.kind, { x: x - width / 2, y: y - height / 2, width, height }, coloring.fill(item)),
    ),
    text(mark.label, { x: x + side * LABEL_DISTANCE, y }, font),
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
