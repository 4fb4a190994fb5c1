// Constants are drawn beside the nodes that use them, and summaries beside the nodes that they record.

/** @import { Edge, Item } from "./types.js" */

/** @param {Item} item */
const isOp = (item) => item.kind === "op";

/**
 * Fills in `hosts`, which are always ops or summaries. One that nothing would show stays an item of its own.
 * @param {Item[]} nodes
 */
export function findHosts(nodes) {
  for (const item of nodes) {
    const { kind, inputs, outputs } = item;
    if (kind === "summary" && inputs.every((edge) => edge.kind !== "control")) {
      item.hosts = [...new Set(inputs.map(({ from }) => from).filter(isOp))];
    } else if (kind === "constant" && inputs.length <= 1 && inputs.every(({ from }) => isOp(from))) {
      const consumers = outputs.map(({ to }) => to);
      if (consumers.every((to) => to.kind !== "constant")) item.hosts = [...new Set(consumers)];
    }
  }
}

/**
 * @param {Item} item
 * @param {Item} host
 */
function attach(item, host) {
  /** @type {Set<Item | undefined>} */
  const around = new Set();
  for (let group = item.parent; group; group = group.parent) around.add(group);
  // A closed group shows the summaries from outside it, and the constants that are its siblings.
  for (let at = /** @type {Item | undefined} */ (host); at && !around.has(at); at = at.parent) {
    const isShown = at === host || item.kind === "summary" || (at.kind === "scope" && at.parent === item.parent);
    if (isShown && at.attached.at(-1) !== item) at.attached.push(item);
  }
}

/**
 * Fills in `attached`.
 * @param {Item[]} nodes
 * @returns {Edge[]} The edges to draw, in which hosts stand in for what is attached to them.
 */
export function attachToHosts(nodes) {
  const edges = [];
  for (const item of nodes) {
    for (const host of item.hosts) attach(item, host);
    for (const edge of item.inputs) {
      const { from, to } = edge;
      if (from.hosts.length > 0) {
        // Every summary goes to the merge; those lines would say nothing.
        const isShown = from.kind === "summary" && isOp(to);
        if (isShown) edges.push({ ...edge, from: from.hosts[0] });
      } else if (to.hosts.length === 0) edges.push(edge);
      else if (to.kind === "constant") {
        for (const host of to.hosts) if (host.hosts.length === 0) edges.push({ ...edge, to: host });
      }
    }
  }
  return edges;
}

/**
 * The item in whose place one is found in the picture.
 * @param {Item} item
 */
export function bearer(item) {
  while (item.hosts.length > 0) item = item.hosts[0];
  return item;
}
