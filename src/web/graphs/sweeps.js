// Moves ranked boxes from left to right in nearly linear time. Each rank in turn comes as near to its neighbours as it
// can without overlaps. This places what is too large for dagre, and tightens what dagre has placed.

/** @import { Extent, Placement, RankedArc } from "./types.js" */

export const BOX_GAP = 18;
export const ARC_GAP = 16;

/** The shortest arcs get a place in each rank that they pass, until there are this many. */
const MOST_PASSES = 10_000;

/** How much more it matters that an arc is straight between two boxes, and between two ranks that it passes. */
const BOX_PULL = 3;
const PASS_PULL = 4;

/** Cells fall short of their neighbours by this factor, or else a long chain of lopsided steps would drift sideways. */
const CENTERING = 0.95;

/**
 * A box, or the place where an arc passes a rank. `inertia` is how firmly it wants its `x`.
 * @typedef {Extent & { x: number, inertia: number, below: Tie[], above: Tie[] }} Cell
 * @typedef {{ cell: Cell, pull: number, shift: number }} Tie It is upright at `shift` from the other cell.
 */

/**
 * Parts the cells with the least movement, keeping their order: those that would overlap move as one block.
 * @param {Cell[]} row
 */
function separate(row) {
  /** @type {{ shift: number, inertia: number, count: number }[]} `shift` is from the places in a tight row. */
  const blocks = [];
  let used = 0;
  for (const cell of row) {
    const block = { shift: cell.x - used - cell.left, inertia: cell.inertia, count: 1 };
    cell.x = used + cell.left;
    used = cell.x + cell.right;
    for (let last = blocks.at(-1); last && last.shift > block.shift; last = blocks.at(-1)) {
      block.shift = (block.shift * block.inertia + last.shift * last.inertia) / (block.inertia + last.inertia);
      block.inertia += last.inertia;
      block.count += last.count;
      blocks.pop();
    }
    blocks.push(block);
  }
  let at = 0;
  for (const { shift, count } of blocks) for (const end = at + count; at < end; at++) row[at].x += shift;
}

/** @type {(a: Cell, b: Cell) => number} */
const leftToRight = (a, b) => a.x - b.x;

/**
 * @param {Extent[]} extents
 * @param {number[]} ranks
 * @param {RankedArc[]} arcs
 */
function createGrid(extents, ranks, arcs) {
  /** @type {Cell[][]} */
  const rows = [];
  /** @type {(rank: number, left: number, right: number) => Cell} */
  const addCell = (rank, left, right) => {
    const cell = { x: 0, left, right, inertia: 1, below: [], above: [] };
    (rows[rank] ??= []).push(cell);
    return cell;
  };
  const cells = extents.map(({ left, right }, box) => addCell(ranks[box], left + BOX_GAP / 2, right + BOX_GAP / 2));

  const spans = arcs.map(({ from, to }) => ranks[to] - ranks[from] - 1);
  /** @type {(Cell[] | undefined)[]} */
  const passes = arcs.map(() => undefined);
  let spare = MOST_PASSES;
  for (const i of [...arcs.keys()].sort((a, b) => spans[a] - spans[b])) {
    if ((spare -= spans[i]) < 0) break;
    const { from, to, weight, shifts } = arcs[i];
    const path = [cells[from]];
    for (let rank = ranks[from] + 1; rank < ranks[to]; rank++) path.push(addCell(rank, ARC_GAP / 2, ARC_GAP / 2));
    passes[i] = path.slice(1);
    path.push(cells[to]);
    for (let step = 0; step <= spans[i]; step++) {
      const pull = weight * (spans[i] === 0 ? BOX_PULL : step > 0 && step < spans[i] ? PASS_PULL : 1);
      const shift = (step === spans[i] ? shifts[1] : 0) - (step === 0 ? shifts[0] : 0);
      path[step].above.push({ cell: path[step + 1], pull, shift });
      path[step + 1].below.push({ cell: path[step], pull, shift: -shift });
    }
  }
  const read = () => ({ xs: cells.map(({ x }) => x), passes: passes.map((path) => path?.map(({ x }) => x)) });
  return { rows, cells, passes, read };
}

/**
 * @param {Cell[][]} rows
 * @param {"below" | "above"} side
 */
function sweep(rows, side) {
  for (const row of rows) {
    for (const cell of row) {
      const ties = side === "below" ? cell.below : cell.above;
      let sum = 0;
      for (const tie of ties) sum += tie.cell.x + tie.shift;
      if (ties.length > 0) cell.x = (CENTERING * sum) / ties.length;
    }
    if (row.length > 1) separate(row.sort(leftToRight));
  }
}

/**
 * @param {Extent[]} extents
 * @param {number[]} ranks
 * @param {RankedArc[]} arcs
 * @returns {Placement}
 */
export function placeBySweeps(extents, ranks, arcs) {
  const { rows, read } = createGrid(extents, ranks, arcs);
  for (let round = 0; round < 2; round++) {
    sweep(rows, "below");
    sweep(rows.toReversed(), "above");
  }
  return read();
}

/**
 * Keeps each rank's order, and lessens the weighted sum of how far arcs run sideways, which leaves many upright. Each
 * round takes weighted means, in which a near neighbour counts for more than in the last.
 * @param {Placement} placement
 * @param {Extent[]} extents
 * @param {number[]} ranks
 * @param {RankedArc[]} arcs
 * @returns {Placement}
 */
export function tighten(placement, extents, ranks, arcs) {
  const { rows, cells, passes, read } = createGrid(extents, ranks, arcs);
  cells.forEach((cell, box) => (cell.x = placement.xs[box]));
  passes.forEach((path, i) => path?.forEach((cell, step) => (cell.x = placement.passes[i]?.[step] ?? 0)));
  for (const row of rows) row.sort(leftToRight);
  for (let near = 160; near > 0.5; near *= 0.975) {
    for (const row of rows.reverse()) {
      for (const cell of row) {
        let [sum, inertia] = [0, 0];
        for (const ties of [cell.below, cell.above]) {
          for (const { cell: other, pull, shift } of ties) {
            const share = pull / Math.max(Math.abs(other.x + shift - cell.x), near);
            sum += share * (other.x + shift);
            inertia += share;
          }
        }
        cell.x = ((near > 40 ? CENTERING : 1) * sum) / inertia;
        cell.inertia = inertia;
      }
      if (row.length > 1) separate(row);
    }
  }
  return read();
}
