// A scene as SVG: the part that is in view, or all of it as a file.

/** @import { Rect, Scene, Wire } from "./types.js" */
/** @import { Coloring } from "./coloring.js" */
/** @import { Style } from "./shapes.js" */

import { svg } from "../lib/dom.js";
import { themeValue } from "../lib/theme.js";
import { drawMark, drawWire, drawWireLabel } from "./lines.js";
import { overlap } from "./rects.js";
import { drawAuxiliaryArea, drawBox, drawHeading } from "./shapes.js";

/**
 * @param {Wire} wire
 * @returns {Rect}
 */
function boundsOf({ points }) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of points) {
    [left, right] = [Math.min(left, x), Math.max(right, x)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  }
  return { x: left - 4, y: top, width: right - left + 8, height: bottom - top };
}

/**
 * @param {Scene} scene
 * @param {Style} style
 * @param {Rect} [area] What lies wholly outside it is left out.
 */
export function drawScene(scene, style, area) {
  const isShown = (/** @type {Rect} */ rect) => !area || overlap(area, rect);
  const boxes = scene.boxes.filter(isShown);
  const wires = scene.wires.filter((wire) => isShown(boundsOf(wire)));
  const marks = scene.marks.filter(({ x, y }) => isShown({ x, y, width: 1, height: 1 }));

  const attributes = { "font-family": themeValue("--font"), fill: themeValue("--text"), "text-anchor": "middle" };
  const picture = svg("g", attributes, scene.auxiliary && drawAuxiliaryArea(scene.auxiliary));
  for (const box of boxes) if (box.isOpen) picture.append(drawBox(box, style));
  for (const wire of wires) picture.append(drawWire(wire));
  for (const box of boxes) picture.append(box.isOpen ? drawHeading(box, style) : drawBox(box, style));
  if (!style.hasText) return picture;
  for (const mark of marks) picture.append(drawMark(mark, style));
  for (const wire of wires) picture.append(drawWireLabel(wire) ?? "");
  return picture;
}

/**
 * @param {Scene} scene
 * @param {Coloring} coloring
 */
export function toSvgFile(scene, coloring) {
  const [width, height] = [scene.width, scene.height].map(Math.ceil);
  const picture = drawScene(scene, { coloring, hasText: true });
  const background = svg("rect", { width, height, fill: themeValue("--surface") });
  const file = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, background, picture);
  // A name may have characters that XML cannot hold, even escaped.
  const text = new XMLSerializer().serializeToString(file).replace(/[^\t\n\r -\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");
  return `<?xml version="1.0" encoding="UTF-8"?>\n${text}\n`;
}
