// The Audio tab.

import { createCards, itemsByRun } from "../lib/cards.js";

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {View}
 */
export function createView(place, board) {
  const cards = createCards(place.main, board, "audio", ({ body }) => ({
    async draw({ runs, tag }) {
      const { count } = await board.source.get("audio", runs[0].name, tag);
      body.textContent = `${count} steps`;
    },
  }));
  return { update: () => cards.update(itemsByRun(board, "audio")), destroy: cards.destroy };
}
