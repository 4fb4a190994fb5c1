// The Distributions tab.

import { chartCards } from "../histograms/card.js";
import { chartKeys } from "../histograms/chart.js";
import { createCards, itemsByRun } from "../lib/cards.js";
import { element } from "../lib/dom.js";
import { xAxisControl } from "../lib/x-axis.js";
import { OPACITIES, createBands } from "./bands.js";

/** From the outermost band inwards. */
const BANDS = ["Minimum to maximum", "7% to 93%", "16% to 84%", "31% to 69%"];

function legend() {
  const entries = BANDS.map((name, rank) => {
    const clearness = OPACITIES.slice(0, rank + 1).reduce((product, opacity) => product * (1 - opacity), 1);
    return element("li", {}, element("span", { style: `opacity: ${1 - clearness}` }), name);
  });
  const median = element("li", {}, element("span", { class: "median" }), "Median");
  const label = element("div", { class: "control-label" }, "Percentiles");
  return element("div", { class: "control" }, label, element("ul", { class: "band-legend" }, ...entries, median));
}

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {View}
 */
export function createView({ sidebar, main }, board) {
  const axis = xAxisControl(board.settings);
  sidebar.append(axis.element, legend(), chartKeys([["← →", "Read the next step"]]));
  const createContent = chartCards(board.source, "Distribution", () => ({ axis: axis.value() }), createBands);
  const cards = createCards(main, board, "distributions", createContent);
  return {
    update() {
      axis.update();
      cards.update(itemsByRun(board, "histograms"));
    },
    destroy: cards.destroy,
  };
}
