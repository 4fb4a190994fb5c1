// The open groups and the selection, which live in the URL.

/** @import { Hierarchy, Item } from "./types.js" */

import { getNames, setNames } from "../lib/name-set.js";
import { wrappers } from "./hierarchy.js";

/** The groups that are not as they start: open, or for a wrapper closed. */
const FLIPPED = "graph.open";
const SELECTED = "graph.node";

/**
 * Remembers the result for the latest arguments.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => R} compute
 * @returns {(...args: A) => R}
 */
export function remembering(compute) {
  /** @type {{ args: A, result: R } | undefined} */
  let last;
  return (...args) => {
    if (!last || args.some((arg, i) => arg !== last?.args[i])) last = { args, result: compute(...args) };
    return last.result;
  };
}

/** @param {Settings} settings */
export function createState(settings) {
  const openGroups = remembering((/** @type {Hierarchy} */ hierarchy, /** @type {string} */ flipped) => {
    const open = new Set(wrappers(hierarchy));
    for (const id of getNames({ ...settings, get: () => flipped }, FLIPPED)) {
      const group = hierarchy.byId.get(id);
      if (group && !open.delete(group)) open.add(group);
    }
    return open;
  });
  return {
    /** @type {(hierarchy: Hierarchy) => Set<Item>} The same set until something changes. */
    openGroups: (hierarchy) => openGroups(hierarchy, settings.get(FLIPPED, "")),
    /** @param {Item} group */
    flip: ({ id }) => setNames(settings, FLIPPED, [id], !getNames(settings, FLIPPED).has(id)),
    collapseAll: () => settings.set(FLIPPED, null),
    /** @param {Hierarchy} hierarchy */
    selected: ({ byId }) => byId.get(settings.get(SELECTED, "")),
    /** @param {Item | undefined} item */
    select: (item) => settings.set(SELECTED, item?.id ?? null),
  };
}
