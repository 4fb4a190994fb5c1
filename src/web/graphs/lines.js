// The SVG of wires, and of what hangs on a box by a short line.

/** @import { Link, PlacedMark, Point, Wire } from "./types.js" */
/** @import { Style } from "./shapes.js" */

import { svg } from "../lib/dom.js";
import { themeValue } from "../lib/theme.js";
import { FONT_SIZES } from "./labels.js";
import { haloed, pair, round, text } from "./lettering.js";
import { linkWidth } from "./links.js";
import { LABEL_DISTANCE } from "./marks.js";
import { outline } from "./shapes.js";

const smallText = () => ({ "font-size": FONT_SIZES.small, fill: themeValue("--muted") });

/** @param {Link["kind"]} kind */
const lineColor = (kind) => themeValue(kind === "reference" ? "--graph-reference" : "--graph-edge");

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
