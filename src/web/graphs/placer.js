// Places ranked boxes from left to right: with dagre, unless that would take too long.

/** @import { Placement } from "./types.js" */

import dagre from "../vendor/dagre.js";
import { ARC_GAP, BOX_GAP, placeBySweeps, tighten } from "./sweeps.js";

/** In the nodes that dagre works with: the boxes, and two for each rank that an arc climbs. */
const LARGEST_PROBLEM = 450;
const MOST_WORK = 2500;

/** @typedef {typeof placeBySweeps} Placer */

/** @type {Placer} */
function placeWithDagre(extents, ranks, arcs) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "BT", nodesep: BOX_GAP, edgesep: ARC_GAP, ranker: "tight-tree" });
  extents.forEach(({ left, right }, box) => graph.setNode(`n${box}`, { width: left + right, height: 20 }));
  // With each arc at its exact length, dagre keeps our ranks.
  arcs.forEach(({ from, to }, i) => graph.setEdge(`n${from}`, `n${to}`, { minlen: ranks[to] - ranks[from] }, `e${i}`));
  dagre.layout(graph);
  return {
    xs: extents.map((_, box) => graph.node(`n${box}`).x),
    passes: arcs.map(({ from, to }, i) => {
      /** @type {{ x: number }[]} Between its ends, one in each gap and one in each rank. */
      const points = graph.edge(`n${from}`, `n${to}`, `e${i}`).points;
      return points.slice(1, -1).flatMap(({ x }, at) => (at % 2 ? [x] : []));
    }),
  };
}

/**
 * A placer for one layout. Equal problems, such as the steps of an unrolled RNN, are solved once.
 * @param {Map<string, Placement>} solved Kept between layouts.
 * @returns {Placer}
 */
export function createPlacer(solved) {
  const met = new Set();
  let work = 0;
  return (extents, ranks, arcs) => {
    const size = arcs.reduce((sum, { from, to }) => sum + 2 * (ranks[to] - ranks[from]) - 1, extents.length);
    const isPath = size === 2 * extents.length - 1 && new Set(ranks).size === extents.length;
    if (isPath || size > LARGEST_PROBLEM) return placeBySweeps(extents, ranks, arcs);
    const key = JSON.stringify([extents, ranks, arcs]);
    if (!met.has(key)) {
      if (work + size > MOST_WORK) return placeBySweeps(extents, ranks, arcs);
      met.add(key);
      work += size;
    }
    const placement = solved.get(key) ?? tighten(placeWithDagre(extents, ranks, arcs), extents, ranks, arcs);
    solved.set(key, placement);
    return placement;
  };
}
