// The Graphs tab.

import { createCards, itemsByRun } from "../lib/cards.js";

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {View}
 */
export function createView(place, board) {
  const cards = createCards(place.main, board, "graphs", ({ body }) => ({
    async draw({ runs, tag }) {
      const { count } = await board.source.get("graph", runs[0].name, tag);
      body.textContent = `${count} steps`;
    },
  }));
  return { update: () => cards.update(itemsByRun(board, "graph")), destroy: cards.destroy };
}
