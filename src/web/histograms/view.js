// The Histograms tab.

import { createCards, itemsByRun } from "../lib/cards.js";
import { choiceControl } from "../lib/controls.js";
import { xAxisControl } from "../lib/x-axis.js";
import { chartCards } from "./card.js";
import { chartKeys } from "./chart.js";
import { createOverlay } from "./overlay.js";
import { createRidges } from "./ridges.js";

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {View}
 */
export function createView({ sidebar, main }, board) {
  const mode = choiceControl(board.settings, {
    key: "histograms.mode",
    label: "Mode",
    options: [
      ["offset", "Offset"],
      ["overlay", "Overlay"],
    ],
  });
  const axis = xAxisControl(board.settings, "Offset by");
  const help = chartKeys([
    ["← →", "Read the next bin"],
    ["↑ ↓", "Read the next step"],
  ]);
  sidebar.append(mode.element, axis.element, help);
  const createContent = chartCards(
    board.source,
    "Histograms",
    () => ({ mode: mode.value(), axis: axis.value() }),
    (series, color, options) =>
      options.mode === "offset" ? createRidges(series, color, options.axis) : createOverlay(series, color),
  );
  const cards = createCards(main, board, "histograms", createContent);
  return {
    update() {
      mode.update();
      axis.update();
      axis.element.hidden = mode.value() !== "offset";
      cards.update(itemsByRun(board, "histograms"));
    },
    destroy: cards.destroy,
  };
}
