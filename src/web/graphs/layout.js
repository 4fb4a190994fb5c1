// Lays out what is open, from the inside out. A link to an open group goes on inside it, from a port on its border.

/** @import { Box, Item, Link, Mark, Placement, Point, Scene, Size } from "./types.js" */
/** @import { Slot, Spot } from "./arrange.js" */
/** @import { Placer } from "./placer.js" */
/** @import { Crossing } from "./plan.js" */
/** @import { End, Run } from "./wires.js" */

import { arrange } from "./arrange.js";
import { FONT_SIZES, HEADER_HEIGHT, captions, closedSize, textWidth } from "./labels.js";
import { columnSize, placeColumn, toRows } from "./marks.js";
import { createPlacer } from "./placer.js";
import { plan } from "./plan.js";
import { drawWires } from "./wires.js";

const PADDING = 14;
const AUXILIARY_GAP = 44;
const AUXILIARY_HEIGHT = 720;
const AUXILIARY_TITLE = { width: 130, height: 34 };

/**
 * @typedef {Scene & { ports: Map<Link, number>, inner: Map<Box, Level> }} Level The children of one group, relative
 *   to its corner. `ports` has the x at which links from outside cross its border.
 *
 * @typedef {{ item: Item, size: Size, level?: Level, columns: Mark[][], slot: Slot }} Child
 * @typedef {{ isOpen: (item: Item) => boolean, place: Placer }} Context
 */

/**
 * @param {Item} item
 * @param {Crossing[]} crossings
 * @param {Context} context
 * @returns {Child}
 */
function measure(item, crossings, context) {
  const level = !item.node && context.isOpen(item) ? layOutGroup(item, crossings, context) : undefined;
  /** @type {Mark[][]} */
  const sides = [[], []];
  for (const other of level ? [] : item.attached) {
    sides[other.kind === "summary" ? 1 : 0].push({ item: other, label: other.label, kind: "data", isStub: false });
  }
  // An open group's stubs are on its children.
  for (const { link, way, isCut } of level ? [] : crossings) {
    const other = way === "in" ? link.from : link.to;
    if (isCut) sides[way === "in" ? 0 : 1].push({ item: other, label: other.label, kind: link.kind, isStub: true });
  }
  const columns = sides.map(toRows);
  const [left, right] = columns.map(columnSize);
  const size = level ?? closedSize(item);
  const slot = {
    left: Math.ceil(size.width / 2 + left.width),
    right: Math.ceil(size.width / 2 + right.width),
    height: Math.max(size.height, left.height, right.height),
  };
  return { item, size, level, columns, slot };
}

/**
 * @param {Level} level
 * @param {Child} child
 * @param {Spot} spot
 * @param {boolean} isAuxiliary
 */
function addBox(level, { item, size, level: inner, columns }, spot, isAuxiliary) {
  const { width, height } = size;
  const [x, y] = [spot.x - width / 2, spot.y - height / 2];
  const box = { item, x, y, width, height, isOpen: Boolean(inner), isAuxiliary };
  level.boxes.push(box);
  if (inner) level.inner.set(box, inner);
  level.marks.push(...placeColumn(columns[0], box, -1), ...placeColumn(columns[1], box, 1));
  return box;
}

/**
 * How far right of an open child's centre a link crosses its border.
 * @param {Child | undefined} child
 * @param {Link} link
 */
function portShift(child, link) {
  const x = child?.level?.ports.get(link);
  return child && x !== undefined ? Math.round(x - child.size.width / 2) : 0;
}

/** @type {(points: Point[], x: number, y: number) => void} */
function move(points, x, y) {
  for (const point of points) {
    point.x += x;
    point.y += y;
  }
}

/**
 * @param {Item} group
 * @param {Crossing[]} outer The links that end at the group.
 * @param {Context} context
 * @returns {Level}
 */
function layOutGroup(group, outer, context) {
  const { main, auxiliary, whole, ports, crossings } = plan(group, outer);
  const [children, asides] = [main, auxiliary].map((items) =>
    items.map((item) => measure(item, crossings.get(item) ?? [], context)),
  );

  const positions = new Map(main.map((item, i) => [item, i]));
  const slots = children.map(({ slot }) => slot);
  const arcs = [{ crossing: undefined, links: whole }, ...ports].flatMap(({ crossing, links }) => {
    // The end of a link that is no child is its port, which has the last slot.
    if (crossing) slots.push({ left: 1, right: 1, height: 0, pin: crossing.way === "in" ? "bottom" : "top" });
    return links.map((link) => {
      const [from, to] = [link.from, link.to].map((item) => positions.get(item) ?? slots.length - 1);
      const shifts = [from, to].map((i) => portShift(children[i], link));
      return { link, from, to, shifts, isLabelled: !crossing || links.length > 1 };
    });
  });
  const core = arrange(slots, arcs, context.place);
  const side = arrange(
    asides.map(({ slot }) => slot),
    [],
    context.place,
    Math.max(core.height, group.parent ? 0 : AUXILIARY_HEIGHT),
  );

  const isRoot = !group.parent;
  const title = isRoot && asides.length > 0 ? AUXILIARY_TITLE : { width: 0, height: 0 };
  const gap = children.length > 0 && asides.length > 0 ? AUXILIARY_GAP / (isRoot ? 1 : 2) : 0;
  const [sideWidth, sideHeight] = [Math.max(side.width, title.width), side.height + title.height];
  const content = { width: core.width + gap + sideWidth, height: Math.max(core.height, sideHeight) };
  const top = isRoot ? PADDING : HEADER_HEIGHT + PADDING / 2;
  const headerWidth = textWidth(captions(group).title, FONT_SIZES.group) * 1.08 + 52;
  const [width, height] = [Math.max(content.width + 2 * PADDING, headerWidth), top + content.height + PADDING];
  const left = (width - content.width) / 2;
  for (const points of [core.spots, ...core.routes]) move(points, left, top + (content.height - core.height) / 2);
  const sideTop = top + title.height + (isRoot ? 0 : (content.height - sideHeight) / 2);
  move(side.spots, left + core.width + gap + (sideWidth - side.width) / 2, sideTop);

  /** @type {Level} */
  const level = { width, height, boxes: [], wires: [], marks: [], ports: new Map(), inner: new Map() };
  if (title.width) {
    const x = left + core.width + gap - PADDING;
    level.auxiliary = { x, y: 0, width: width - x, height: sideHeight + 2 * PADDING };
  }
  const boxes = children.map((child, i) => addBox(level, child, core.spots[i], false));
  asides.forEach((child, i) => addBox(level, child, side.spots[i], true));
  ports.forEach(({ crossing }, i) => level.ports.set(crossing.link, core.spots[children.length + i].x));

  /** @type {(link: Link, i: number) => End} */
  const endAt = (link, i) => {
    const port = children[i]?.level?.ports.get(link);
    return { spot: core.spots[i], box: boxes[i], portX: port === undefined ? undefined : boxes[i].x + port };
  };
  /** @type {Run[]} */
  const runs = arcs.map(({ link, from, to, isLabelled }, i) => {
    return { link, from: endAt(link, from), to: endAt(link, to), route: core.routes[i], isLabelled };
  });
  level.wires = drawWires(runs, { top: 0, bottom: height });
  return level;
}

/**
 * Moves a level to its place, and adds it and those inside it to the scene.
 * @param {Scene} scene
 * @param {Level} level
 * @param {Point} corner
 */
function flatten(scene, level, { x, y }) {
  move(level.boxes, x, y);
  for (const box of level.boxes) scene.boxes.push(box);
  for (const wire of level.wires) {
    move(wire.points, x, y);
    if (wire.label) move([wire.label], x, y);
    scene.wires.push(wire);
  }
  for (const mark of level.marks) {
    move([mark, mark.anchor], x, y);
    scene.marks.push(mark);
  }
  for (const [box, inner] of level.inner) flatten(scene, inner, box);
}

/**
 * @param {Item} root
 * @param {(item: Item) => boolean} isOpen
 * @param {Map<string, Placement>} [solved] Saves work in later layouts of the same graph.
 * @returns {Scene}
 */
export function layOut(root, isOpen, solved = new Map()) {
  const level = layOutGroup(root, [], { isOpen, place: createPlacer(solved) });
  const { width, height, auxiliary } = level;
  const scene = { width, height, auxiliary, boxes: level.boxes, wires: level.wires, marks: level.marks };
  for (const [box, inner] of level.inner) flatten(scene, inner, box);
  return scene;
}
