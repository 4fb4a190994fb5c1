// The first steps of a layered layout. Nothing here recurses, since a chain may be thousands of nodes long.

/** @import { Arc, RankedArc } from "./types.js" */

const SPINE_WEIGHT = 3;

/**
 * For each box, the positions of the arcs that have it at one end.
 * @param {number} count
 * @param {Arc[]} arcs
 * @param {"from" | "to"} end
 */
function arcsBy(count, arcs, end) {
  const lists = Array.from({ length: count }, () => /** @type {number[]} */ ([]));
  arcs.forEach((arc, i) => lists[arc[end]].push(i));
  return lists;
}

/**
 * The connected parts, in the order of their first boxes.
 * @param {number} count
 * @param {Arc[]} arcs
 * @returns {{ boxes: number[], arcs: number[] }[]}
 */
export function components(count, arcs) {
  const leaders = Array.from({ length: count }, (_, i) => i);
  const leaderOf = (/** @type {number} */ box) => {
    while (leaders[box] !== box) box = leaders[box] = leaders[leaders[box]];
    return box;
  };
  for (const { from, to } of arcs) leaders[leaderOf(from)] = leaderOf(to);
  /** @type {Map<number, { boxes: number[], arcs: number[] }>} */
  const parts = new Map();
  for (let box = 0; box < count; box++) {
    const part = parts.get(leaderOf(box)) ?? { boxes: [], arcs: [] };
    parts.set(leaderOf(box), part);
    part.boxes.push(box);
  }
  arcs.forEach(({ from }, i) => parts.get(leaderOf(from))?.arcs.push(i));
  return [...parts.values()];
}

/**
 * An order in which only the arcs that close a cycle point backward.
 * @param {Arc[]} arcs
 * @param {number[][]} leaving
 * @param {number[][]} entering
 */
function forwardOrder(arcs, leaving, entering) {
  const finished = [];
  /** @type {number[]} How many of its arcs a box has followed; nothing until it is reached. */
  const followed = new Array(leaving.length);
  const boxes = [...leaving.keys()];
  // A cycle then starts at its earliest box, and not where some weight happens to enter it.
  for (const start of [...boxes.filter((box) => entering[box].length > 0), ...boxes]) {
    if (followed[start] !== undefined) continue;
    followed[start] = 0;
    for (const path = [start]; path.length > 0;) {
      const box = path[path.length - 1];
      const next = arcs[leaving[box][followed[box]++]]?.to;
      if (next === undefined) {
        finished.push(box);
        path.pop();
      } else if (followed[next] === undefined) {
        followed[next] = 0;
        path.push(next);
      }
    }
  }
  return finished.reverse();
}

/**
 * Gives each box of a connected part a rank, from 0 at the bottom, with no rank left empty.
 * @param {("bottom" | "top" | undefined)[]} pins Pinned boxes have the lowest or highest rank to themselves.
 * @param {Arc[]} arcs
 * @returns {{ ranks: number[], upward: RankedArc[] }} `upward` has the arcs, with those that close a cycle turned round.
 */
export function rank(pins, arcs) {
  const count = pins.length;
  const order = forwardOrder(arcs, arcsBy(count, arcs, "from"), arcsBy(count, arcs, "to"));
  const places = new Array(count);
  order.forEach((box, place) => (places[box] = place));
  const upward = arcs.map(({ from, to, shifts }) =>
    places[from] < places[to] ? { from, to, shifts, weight: 1 } : { from: to, to: from, shifts: [0, 0], weight: 1 },
  );
  const [leaving, entering] = [arcsBy(count, upward, "from"), arcsBy(count, upward, "to")];

  const ranks = new Array(count).fill(0);
  for (const box of order) {
    for (const i of leaving[box]) ranks[upward[i].to] = Math.max(ranks[upward[i].to], ranks[box] + 1);
  }
  // The longest path into a box tends to be the model's spine.
  for (const arc of upward) if (ranks[arc.to] === ranks[arc.from] + 1) arc.weight = SPINE_WEIGHT;
  // Each box rises to its consumers, so that a weight is next to its product; one with more inputs than outputs sinks again.
  const inner = (/** @type {number[]} */ boxes) => boxes.filter((box) => !pins[box]).map((box) => ranks[box]);
  for (const box of order.toReversed()) {
    const above = inner(leaving[box].map((i) => upward[i].to));
    if (above.length > 0) ranks[box] = above.reduce((a, b) => Math.min(a, b)) - 1;
  }
  for (const box of order) {
    if (entering[box].length <= leaving[box].length) continue;
    const below = inner(entering[box].map((i) => upward[i].from));
    if (below.length > 0) ranks[box] = below.reduce((a, b) => Math.max(a, b)) + 1;
  }
  const pinned = ranks.map((own, box) => (pins[box] === "bottom" ? -1 : pins[box] === "top" ? count : own));
  const numbers = new Map([...new Set(pinned)].sort((a, b) => a - b).map((own, number) => [own, number]));
  return { ranks: pinned.map((own) => numbers.get(own) ?? 0), upward };
}
