// Gives arranged arcs their ends on the boxes, and their labels.

/** @import { Box, Link, Point, Rect, Wire } from "./types.js" */
/** @import { Spot } from "./arrange.js" */

import { FONT_SIZES, shorten, textWidth } from "./labels.js";
import { linkLabel, linkWidth } from "./links.js";
import { overlap } from "./rects.js";

/**
 * @typedef {object} End
 * @property {Spot} spot
 * @property {Box} [box] None for a port: a point on the border of the group that is being laid out.
 * @property {number} [portX] Where the wire crosses the border of `box`, which is open.
 *
 * @typedef {{ link: Link, from: End, to: End, route: Point[], isLabelled: boolean }} Run
 */

const END_SPACING = 13;

/** Places for a label: how far along the curve, and to which side of it. */
const BESIDE_WIRE = [0.45, 0.2, 0.7].flatMap((t) => [1, -1].map((side) => ({ t, side })));
const ON_WIRE = [0.5, 0.3, 0.7, 0.15, 0.85].map((t) => ({ t, side: 0 }));
const MOST_AVOIDED = 30;

/**
 * The point on the top (-1) or bottom (1) of a box.
 * @param {Box} box
 * @param {number} x
 * @param {number} side
 */
function onOutline({ item, isOpen, x: left, y: top, width, height }, x, side) {
  const isRound = !isOpen && (item.kind === "op" || item.kind === "series");
  const depth = isRound ? Math.sqrt(1 - (((x - left) / width) * 2 - 1) ** 2) : 1;
  return { x, y: top + (height / 2) * (1 + side * depth) };
}

/**
 * Puts the ends that share one side of a box as near to where they head as they can be, and apart from each other.
 * @param {{ end: End, heading: number }[]} sharers
 * @param {number} side
 * @param {Map<End, Point>} tips
 */
function spreadEnds(sharers, side, tips) {
  const { box, spot } = sharers[0].end;
  if (!box) return sharers.forEach(({ end }) => tips.set(end, spot));
  const isIcon = box.item.kind === "constant" || box.item.kind === "summary";
  const reach = box.isOpen ? box.width / 2 - 30 : isIcon ? 3 : Math.min(box.width * 0.25, 8 + 5 * sharers.length);
  const spacing = Math.min(END_SPACING, (2 * reach) / sharers.length);
  let leftmost = spot.x - reach;
  sharers.sort((a, b) => a.heading - b.heading);
  sharers.forEach(({ end, heading }, i) => {
    const x = Math.min(Math.max(heading, leftmost), spot.x + reach - (sharers.length - 1 - i) * spacing);
    leftmost = x + spacing;
    tips.set(end, onOutline(box, end.portX ?? x, side));
  });
}

/**
 * Puts labels beside their wires, at the first of a few places that no earlier label has taken.
 * @returns {(wire: Wire, lower: Point, upper: Point) => void}
 */
function createLabeller() {
  /** @type {Map<number, Rect[]>} By the top of the gap between two ranks. */
  const taken = new Map();
  return (wire, lower, upper) => {
    const text = shorten(linkLabel(wire.link), 24);
    if (!text) return;
    const [width, height] = [textWidth(text, FONT_SIZES.small) + 4, 11];
    const clearance = linkWidth(wire.link) / 2 + 2;
    const isSteep = Math.abs(upper.x - lower.x) < lower.y - upper.y;
    const others = taken.get(upper.y) ?? [];
    /** @type {(t: number, side: number) => Rect} */
    const placeAt = (t, side) => {
      // The curve is a cubic with both control points at half its height.
      const x = lower.x + (upper.x - lower.x) * t * t * (3 - 2 * t);
      const y = lower.y + (upper.y - lower.y) * (1.5 * t * (1 - t) + t * t * t);
      const aside = side * (upper.x > lower.x + 1 ? -1 : 1) * (clearance + width / 2);
      return { x: x + aside - width / 2, y: y - height / 2, width, height };
    };
    const tries = isSteep ? BESIDE_WIRE : ON_WIRE;
    const isFree = (/** @type {Rect} */ rect) => !others.some((other) => overlap(rect, other));
    const free = others.length < MOST_AVOIDED ? tries.find(({ t, side }) => isFree(placeAt(t, side))) : undefined;
    const { t, side } = free ?? tries[0];
    const place = placeAt(t, side);
    others.push(place);
    taken.set(upper.y, others);
    wire.label = { text, x: place.x + width / 2, y: place.y + height / 2 };
  };
}

/**
 * @param {Run[]} runs
 * @param {{ top: number, bottom: number }} borders Where the wires of ports end.
 * @returns {Wire[]}
 */
export function drawWires(runs, borders) {
  const upright = runs.map(({ from, to }) => {
    if (from.spot.y > to.spot.y) return [from, to];
    // It closes a cycle, and so meets its boxes on the sides that have no port for it.
    return [to, from].map((end) => ({ ...end, portX: undefined }));
  });

  /** @type {Map<End, Point>} */
  const tips = new Map();
  for (const which of [0, 1]) {
    /** @type {Map<Spot, { end: End, heading: number }[]>} */
    const bySpot = new Map();
    upright.forEach((ends, i) => {
      const [end, other] = [ends[which], ends[1 - which]];
      const heading = runs[i].route.at(-which)?.x ?? tips.get(other)?.x ?? other.portX ?? other.spot.x;
      if (!bySpot.has(end.spot)) bySpot.set(end.spot, []);
      bySpot.get(end.spot)?.push({ end, heading });
    });
    for (const sharers of bySpot.values()) spreadEnds(sharers, which ? 1 : -1, tips);
  }

  const label = createLabeller();
  return runs.map(({ link, from, route, isLabelled }, i) => {
    const [lower, upper] = upright[i];
    const [start, finish] = [lower, upper].map((end) => tips.get(end) ?? end.spot);
    const points = [
      { x: start.x, y: lower.box ? start.y : borders.bottom },
      { x: start.x, y: lower.spot.y - lower.spot.reach },
      ...route,
      { x: finish.x, y: upper.spot.y + upper.spot.reach },
      { x: finish.x, y: upper.box ? finish.y : borders.top },
    ];
    /** @type {Wire} */
    const wire = { link, points, hasArrow: Boolean(upper.box) && upper.portX === undefined };
    const gap = lower.box ? 1 : points.length - 3;
    if (isLabelled) label(wire, points[gap], points[gap + 1]);
    if (lower !== from) points.reverse();
    return wire;
  });
}
