// Decides what an open group shows where, before anything has a size.

/** @import { Item, Link } from "./types.js" */

import { extractAuxiliary } from "./auxiliary.js";
import { atDepth, bundle } from "./links.js";

/** More than this many lines from a group's border would bury what is in it, so they become stubs. */
const MOST_PORT_LINKS = 20;

/**
 * @typedef {object} Crossing A link as one of its ends sees it.
 * @property {Link} link
 * @property {"in" | "out"} way
 * @property {boolean} isCut
 *
 * @typedef {{ crossing: Crossing, links: Link[] }} Port A point on the border, and the links between it and children.
 */

/**
 * Continues the links that reach a group to the children that they are for.
 * @param {Item} group
 * @param {Crossing[]} crossings
 * @returns {Port[]}
 */
function continueInside(group, crossings) {
  const depth = group.depth + 1;
  const ports = crossings.map((crossing) => {
    const { link, way } = crossing;
    const links = bundle(link.edges, ({ from, to }) =>
      way === "in" ? [link.from, atDepth(to, depth)] : [atDepth(from, depth), link.to],
    );
    return { crossing: { ...crossing }, links };
  });
  for (const way of ["in", "out"]) {
    let count = 0;
    for (const { crossing, links } of ports.toSorted((a, b) => a.links.length - b.links.length)) {
      if (crossing.way === way && !crossing.isCut) crossing.isCut = (count += links.length) > MOST_PORT_LINKS;
    }
  }
  return ports;
}

/**
 * Sorts a group's children into the main area and the auxiliary one, and its links into lines and stubs.
 * @param {Item} group
 * @param {Crossing[]} outer
 */
export function plan(group, outer) {
  const { extracted, whole, cut } = extractAuxiliary(group);
  const crossings = new Map(group.children.map((item) => [item, /** @type {Crossing[]} */ ([])]));
  /** @type {(link: Link, way: Crossing["way"], isCut: boolean) => unknown} */
  const note = (link, way, isCut) => crossings.get(way === "in" ? link.to : link.from)?.push({ link, way, isCut });
  for (const way of /** @type {const} */ (["in", "out"])) {
    for (const link of whole) note(link, way, false);
    for (const link of cut) note(link, way, true);
  }
  /** @type {Port[]} */
  const ports = [];
  for (const { crossing, links } of continueInside(group, outer)) {
    const isCut = (/** @type {Link} */ { from, to }) => crossing.isCut || extracted.has(from) || extracted.has(to);
    for (const link of links) note(link, crossing.way, isCut(link));
    if (!links.every(isCut)) ports.push({ crossing, links: links.filter((link) => !isCut(link)) });
  }

  const wired = new Set(group.children.filter((item) => crossings.get(item)?.some(({ isCut }) => !isCut)));
  const isMain = (/** @type {Item} */ item) => (wired.size > 0 ? wired.has(item) : !extracted.has(item));
  const [main, auxiliary] = [true, false].map((wanted) => group.children.filter((item) => isMain(item) === wanted));
  return { main, auxiliary, whole, ports, crossings };
}
