// The Audio tab.

import { createCards, itemsByRun } from "../lib/cards.js";
import { createPlayers } from "./players.js";

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {View}
 */
export function createView({ main }, board) {
  const cards = createCards(main, board, "audio", (parts, item) => createPlayers(board, parts, item));
  return { update: () => cards.update(itemsByRun(board, "audio")), destroy: cards.destroy };
}
