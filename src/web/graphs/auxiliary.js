// Chooses the children of a group that are drawn to the side, so that their many edges do not hide the model.

/** @import { Item, Link } from "./types.js" */

import { ancestors } from "./hierarchy.js";

/** In a smaller group, no node has enough edges to be in the way. */
const FEWEST_FOR_HUBS = 15;
const MOST_NEIGHBOURS = 6;
const MOST_CONTROL_LINKS = 4;

/**
 * Whether an item is or holds a saver, or an optimizer's step for a variable outside of a scope. One that trains its
 * own variables is a model.
 * @param {Item} item
 * @param {Item} scope
 * @returns {boolean}
 */
function trainsOrSaves(item, scope) {
  if (!item.node) return item.children.some((child) => trainsOrSaves(child, scope));
  if (!/^(Resource)?(Sparse)?Apply[A-Z]/.test(item.node.op)) return /^Restore(V2)?$/.test(item.node.op);
  const variable = item.inputs[0]?.from;
  return !variable || variable.node?.op === "_Arg" || !ancestors(variable).includes(scope);
}

/**
 * Gradients, optimizers, savers, merged summaries, a MonitoredSession's checks, and the NoOps that group other nodes,
 * such as `init`.
 * @param {Item} item
 * @param {Set<Item>} writers Those that change a sibling's variables.
 */
function isMachinery(item, writers) {
  if (item.node?.op === "MergeSummary" || (item.count === 1 && item.children[0]?.node?.op === "MergeSummary"))
    return true;
  if (item.kind !== "scope") return (item.node ?? item.children[0].node)?.op === "NoOp";
  if (/^(gradients|gradient_tape|report_uninitialized_(variables|resources))(_\d+)?$/.test(item.label)) return true;
  if (writers.has(item) && trainsOrSaves(item, item)) return true;
  return item.children.some(({ name, node }) => name === item.name && node?.op === "NoOp");
}

/**
 * The items with far more neighbours than their siblings have.
 * @param {Item[]} items
 * @param {Link[]} links
 * @param {"from" | "to"} end
 */
function findHubs(items, links, end) {
  const degrees = new Map(items.map((item) => [item, 0]));
  for (const link of links) degrees.set(link[end], (degrees.get(link[end]) ?? 0) + 1);
  const sorted = [...degrees.values()].sort((a, b) => a - b);
  const [low, high] = [0.25, 0.75].map((share) => sorted[Math.floor(share * sorted.length)]);
  const most = Math.max(MOST_NEIGHBOURS, high + 4 * (high - low));
  return items.filter((item) => (degrees.get(item) ?? 0) > most);
}

/**
 * @param {Item} group
 * @returns {{ extracted: Set<Item>, whole: Link[], cut: Link[] }} A link that is cut is drawn as two stubs.
 */
export function extractAuxiliary({ children, links }) {
  const writers = new Set(links.filter(({ kind }) => kind === "reference").map(({ to }) => to));
  const extracted = new Set(children.filter((item) => isMachinery(item, writers)));
  const remaining = () => links.filter(({ from, to }) => !extracted.has(from) && !extracted.has(to));
  // Inside an optimizer, the machinery is the subject.
  if (remaining().length === 0 && children.length - extracted.size < 3 && links.length < FEWEST_FOR_HUBS) {
    extracted.clear();
  }

  const core = children.filter((item) => !extracted.has(item));
  if (core.length >= FEWEST_FOR_HUBS) {
    const carrying = remaining().filter(({ kind }) => kind !== "control");
    for (const hub of [...findHubs(core, carrying, "from"), ...findHubs(core, carrying, "to")]) extracted.add(hub);
  }

  /** @type {Map<Item, number>} */
  const controls = new Map();
  for (const { from, to, kind } of remaining()) {
    if (kind === "control") for (const item of [from, to]) controls.set(item, (controls.get(item) ?? 0) + 1);
  }
  const isCrowded = (/** @type {Item} */ item) => (controls.get(item) ?? 0) > MOST_CONTROL_LINKS;
  const whole = remaining().filter(({ from, to, kind }) => kind !== "control" || !(isCrowded(from) || isCrowded(to)));
  const isWhole = new Set(whole);
  return { extracted, whole, cut: links.filter((link) => !isWhole.has(link)) };
}
