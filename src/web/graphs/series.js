// Finds numbered series among the children of a scope: add, add_1, add_2 and so on.

/** @import { Item } from "./types.js" */

const SHORTEST = 5;
const MOST_SEARCHED = 300;

/**
 * "add_12" is "add" with 12, and "add" alone has 0.
 * @param {string} label
 */
function split(label) {
  const digits = /\d{1,9}$/.exec(label.slice(-9))?.[0] ?? "";
  const prefix = label.slice(0, label.length - digits.length);
  return { stem: digits && prefix.endsWith("_") ? prefix.slice(0, -1) : prefix, prefix, number: Number(digits) };
}

/**
 * Whether most members lie between stacked nodes, as the steps of an unrolled loop do.
 * @param {Item[]} members
 * @param {Set<Item>} stacked
 */
function isPartOfPattern(members, stacked) {
  const joined = members.filter(
    ({ inputs, outputs }) => inputs.some(({ from }) => stacked.has(from)) || outputs.some(({ to }) => stacked.has(to)),
  );
  return joined.length > members.length / 2;
}

/**
 * Whether other nodes lie on the way from one member to the next. To stack the `add` of each of a model's layers would
 * tear the model apart.
 * @param {Item[]} members
 */
function isScattered(members) {
  const own = new Set(members);
  const reached = new Set([members[0]]);
  for (const item of reached) {
    for (const { to } of item.outputs) {
      if (own.has(to) && !own.has(item)) return true;
      if (reached.add(to).size > MOST_SEARCHED) return false;
    }
  }
  return false;
}

/**
 * Runs of nodes with one op, one stem and consecutive numbers. Scopes are never stacked: they are the model's parts.
 * @param {Item[]} siblings
 * @returns {{ label: string, members: Item[] }[]}
 */
export function findSeries(siblings) {
  /** @type {Map<string, { item: Item, prefix: string, number: number }[]>} */
  const families = new Map();
  for (const item of siblings.length >= SHORTEST ? siblings : []) {
    if (!item.node) continue;
    const { stem, prefix, number } = split(item.label);
    const key = `${stem.length} ${stem}${item.node.op}`;
    if (!families.has(key)) families.set(key, []);
    families.get(key)?.push({ item, prefix, number });
  }

  const found = [];
  for (const family of families.values()) {
    family.sort((a, b) => a.number - b.number);
    for (let first = 0, end = 1; first < family.length; first = end++) {
      while (family[end]?.number === family[end - 1].number + 1) end++;
      if (end - first < SHORTEST) continue;
      const last = family[end - 1];
      const label = `${last.prefix}[${family[first].number}-${last.number}]`;
      found.push({ label, members: family.slice(first, end).map(({ item }) => item) });
    }
  }
  const stacked = new Set(found.flatMap(({ members }) => members));
  return found.filter(({ members }) => isPartOfPattern(members, stacked) || !isScattered(members));
}
