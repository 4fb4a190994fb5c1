// Lays out boxes and the arcs between them, flowing upward. Each connected part is laid out alone.

/** @import { Arc, Extent, Point, Size } from "./types.js" */
/** @import { Placer } from "./placer.js" */

import { components, rank } from "./ranks.js";

const PART_GAP = 20;
const RANK_GAP = 36;
const PORT_GAP = 26;
const DETOUR_LANES = 12;

/**
 * @typedef {Extent & { height: number, pin?: "bottom" | "top" }} Slot
 * @typedef {Point & { reach: number }} Spot A box's centre, and half of the height of its rank.
 * @typedef {Size & { spots: Spot[], routes: Point[][] }} Arrangement A route has the points between an arc's ends,
 *   from the bottom up.
 */

/**
 * The middle and half the height of each rank. Gaps grow where arcs run far sideways, which keeps them apart.
 * @param {Slot[]} slots
 * @param {number[]} ranks
 * @param {number[]} drifts For each rank, the farthest that an arc runs sideways above it.
 */
function stackRanks(slots, ranks, drifts) {
  /** @type {{ y: number, reach: number, isPinned: boolean }[]} */
  const bands = [];
  slots.forEach(({ height, pin }, box) => {
    const band = (bands[ranks[box]] ??= { y: 0, reach: 0, isPinned: Boolean(pin) });
    band.reach = Math.max(band.reach, height / 2);
  });
  let height = 0;
  for (let at = bands.length - 1; at >= 0; at--) {
    const gap = bands[at].isPinned || bands[at + 1]?.isPinned ? PORT_GAP : RANK_GAP;
    if (bands[at + 1]) height += gap + Math.min((drifts[at] ?? 0) * 0.07, 120);
    bands[at].y = height + bands[at].reach;
    height += 2 * bands[at].reach;
  }
  return { bands, height };
}

/**
 * @param {Slot[]} slots
 * @param {Arc[]} arcs
 * @param {Placer} place
 * @returns {Arrangement}
 */
function arrangePart(slots, arcs, place) {
  if (slots.length === 1) {
    const { left, right, height } = slots[0];
    return { width: left + right, height, spots: [{ x: left, y: height / 2, reach: height / 2 }], routes: [] };
  }
  const { ranks, upward } = rank(
    slots.map(({ pin }) => pin),
    arcs,
  );
  const { xs, passes } = place(
    slots.map(({ left, right }) => ({ left, right })),
    ranks,
    upward,
  );

  let [left, right] = [Infinity, -Infinity];
  /** @type {(x: number, extent: Extent) => void} */
  const cover = (x, extent) =>
    void ([left, right] = [Math.min(left, x - extent.left), Math.max(right, x + extent.right)]);
  /** @type {number[]} */
  const drifts = new Array(slots.length).fill(0);
  xs.forEach((x, box) => cover(x, slots[box]));
  upward.forEach(({ from, to }, i) => {
    let last = xs[from];
    for (const [step, x] of (passes[i] ? [...passes[i], xs[to]] : []).entries()) {
      drifts[ranks[from] + step] = Math.max(drifts[ranks[from] + step], Math.abs(x - last));
      cover((last = x), { left: 4, right: 4 });
    }
  });

  const { bands, height } = stackRanks(slots, ranks, drifts);
  let width = right - left;
  const routes = upward.map(({ from, to }, i) => {
    /** @type {(x: number, first: number, last: number) => Point[]} */
    const through = (x, first, last) => [
      { x: x - left, y: bands[first].y + bands[first].reach },
      { x: x - left, y: bands[last].y - bands[last].reach },
    ];
    const first = ranks[from] + 1;
    if (passes[i]) return passes[i].flatMap((x, step) => through(x, first + step, first + step));
    const lane = right + 10 * (1 + (i % DETOUR_LANES));
    width = Math.max(width, lane + 4 - left);
    return through(lane, first, ranks[to] - 1);
  });
  const spots = xs.map((x, box) => ({ x: x - left, y: bands[ranks[box]].y, reach: bands[ranks[box]].reach }));
  return { width, height, spots, routes };
}

/**
 * Puts parts in columns from left to right, each filled from the top. Single boxes line up at their centres.
 * @param {Arrangement[]} parts
 * @param {number} tallest
 * @returns {Size & { corners: Point[] }}
 */
function fillColumns(parts, tallest) {
  /** @type {(Extent & { height: number, corners: Point[] })[]} */
  const columns = [];
  const corners = parts.map(({ width, height, spots }) => {
    const last = columns.at(-1);
    const fits = last && last.height + PART_GAP + height <= tallest;
    const column = fits ? last : { left: 0, right: 0, height: -PART_GAP, corners: [] };
    if (!fits) columns.push(column);
    const axis = spots.length === 1 ? spots[0].x : width / 2;
    const corner = { x: -axis, y: column.height + PART_GAP };
    column.corners.push(corner);
    column.left = Math.max(column.left, axis);
    column.right = Math.max(column.right, width - axis);
    column.height = corner.y + height;
    return corner;
  });
  let [width, height] = [-PART_GAP, 0];
  for (const column of columns) {
    for (const corner of column.corners) corner.x += width + PART_GAP + column.left;
    width += PART_GAP + column.left + column.right;
    height = Math.max(height, column.height);
  }
  return { width: Math.max(width, 0), height, corners };
}

/**
 * Nothing lies below a box that is pinned to the bottom, or above one that is pinned to the top.
 * @param {Slot[]} slots
 * @param {Arc[]} arcs None joins a box to itself.
 * @param {Placer} place
 * @param {number} [room] A height that the parts may fill at no cost.
 * @returns {Arrangement}
 */
export function arrange(slots, arcs, place, room = 0) {
  const localBox = new Array(slots.length);
  const parts = components(slots.length, arcs).map((part) => {
    part.boxes.forEach((box, i) => (localBox[box] = i));
    const own = part.boxes.map((box) => slots[box]);
    const ownArcs = part.arcs.map((i) => {
      const { from, to, shifts } = arcs[i];
      return { from: localBox[from], to: localBox[to], shifts };
    });
    return { ...part, ...arrangePart(own, ownArcs, place), isPinned: own.some(({ pin }) => pin) };
  });

  const [pinned, free] = [true, false].map((wanted) => parts.filter(({ isPinned }) => isPinned === wanted));
  const area = free.reduce((sum, { width, height }) => sum + (width + PART_GAP) * (height + PART_GAP), 0);
  const tallest = parts.reduce((most, { height }) => Math.max(most, height), Math.max(room, Math.sqrt(area * 0.8)));
  const [row, block] = [fillColumns(pinned, 0), fillColumns(free, tallest)];
  const blockLeft = row.width + (pinned.length > 0 && free.length > 0 ? PART_GAP : 0);
  const height = Math.max(row.height, block.height);

  /** @type {Arrangement} */
  const whole = {
    width: blockLeft + block.width,
    height,
    spots: new Array(slots.length),
    routes: new Array(arcs.length),
  };
  /** @type {(part: (typeof parts)[number], x: number, y: number) => void} */
  const put = (part, x, y) => {
    part.spots.forEach((spot, i) => (whole.spots[part.boxes[i]] = { x: spot.x + x, y: spot.y + y, reach: spot.reach }));
    part.routes.forEach((route, i) => (whole.routes[part.arcs[i]] = route.map((at) => ({ x: at.x + x, y: at.y + y }))));
  };
  pinned.forEach((part, i) => put(part, row.corners[i].x, (height - part.height) / 2));
  free.forEach((part, i) =>
    put(part, blockLeft + block.corners[i].x, block.corners[i].y + (height - block.height) / 2),
  );
  return whole;
}
