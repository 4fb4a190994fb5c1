// The Text tab.

import { createCards, itemsByRun } from "../lib/cards.js";
import { checkboxControl } from "../lib/controls.js";
import { createEntries } from "./entries.js";

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {View}
 */
export function createView({ sidebar, main }, board) {
  const plain = checkboxControl(board.settings, { key: "text.plain", label: "Plain text, not Markdown" });
  sidebar.append(plain.element);
  const cards = createCards(main, board, "text", (parts, item) => createEntries(board, plain.value, parts, item));
  return {
    update() {
      plain.update();
      cards.update(itemsByRun(board, "text"));
    },
    destroy: cards.destroy,
  };
}
