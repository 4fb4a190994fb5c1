// Bundles edges into the lines between siblings, and says what a line carries.

/** @import { Edge, Item, Link, Shape } from "./types.js" */

import { formatCount } from "../lib/format.js";

/**
 * The ancestor at a depth, or the item itself.
 * @param {Item} item
 * @param {number} depth
 */
export function atDepth(item, depth) {
  while (item.parent && item.depth > depth) item = item.parent;
  return item;
}

/**
 * One link for each pair of ends; references get a second, so that they stay visible among other edges.
 * @param {Edge[]} edges
 * @param {(edge: Edge) => [from: Item, to: Item]} endsOf
 */
export function bundle(edges, endsOf) {
  /** @type {Link[]} */
  const links = [];
  /** @type {Map<Item, Map<Item, Link[]>>} */
  const byEnds = new Map();
  for (const edge of edges) {
    const [from, to] = endsOf(edge);
    if (from === to) continue;
    const byTarget = byEnds.get(from) ?? /** @type {Map<Item, Link[]>} */ (new Map());
    const pair = byTarget.get(to) ?? [];
    byEnds.set(from, byTarget.set(to, pair));
    const slot = edge.kind === "reference" ? 1 : 0;
    if (!pair[slot]) links.push((pair[slot] = { from, to, kind: slot ? "reference" : "control", edges: [] }));
    pair[slot].edges.push(edge);
    if (!slot && edge.kind !== "control") pair[slot].kind = "data";
  }
  return links;
}

/**
 * Fills in the `links` of each group.
 * @param {Edge[]} edges
 */
export function linkSiblings(edges) {
  const links = bundle(edges, ({ from, to }) => {
    [from, to] = [atDepth(from, to.depth), atDepth(to, from.depth)];
    while (from.parent !== to.parent && from.parent && to.parent) [from, to] = [from.parent, to.parent];
    return [from, to];
  });
  for (const link of links) link.from.parent?.links.push(link);
}

/**
 * ?×784, or "scalar"; nothing for an unknown rank.
 * @param {Shape | undefined} shape
 */
export function formatShape(shape) {
  if (!shape) return "";
  return shape.map((size) => (size < 0 ? "?" : size)).join("×") || "scalar";
}

/**
 * An edge for each tensor, however many nodes take it.
 * @param {Link} link
 */
function tensorsOf({ edges }) {
  const carrying = edges.filter(({ kind }) => kind !== "control");
  if (carrying.length < 2) return carrying;
  return [...new Map(carrying.map((edge) => [`${edge.output} ${edge.from.id}`, edge])).values()];
}

/** @param {Link} link */
export function linkLabel(link) {
  const tensors = tensorsOf(link);
  return tensors.length > 1 ? `${formatCount(tensors.length)} tensors` : formatShape(tensors[0]?.shape);
}

/**
 * From 1 for a scalar to 8 for ten million elements. An unknown size counts as 1.
 * @param {Link} link
 */
export function linkWidth(link) {
  let elements = 0;
  for (const { shape } of tensorsOf(link)) {
    elements += (shape || []).reduce((product, size) => product * Math.max(size, 1), 1);
  }
  return Math.min(8, 1 + Math.log10(Math.max(elements, 1)) ** 1.5 * 0.38);
}
