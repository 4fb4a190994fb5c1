// The Scalars tab.

import { createCards, itemsByTag } from "../lib/cards.js";
import { checkboxControl, choiceControl, sliderControl } from "../lib/controls.js";
import { keyHelp } from "../lib/key-help.js";
import { xAxisControl } from "../lib/x-axis.js";
import { createScalarCard } from "./card.js";

/** @type {[import("./fit.js").Fit, string][]} */
const FITS = [
  ["auto", "Auto"],
  ["full", "Full"],
  ["trimmed", "No outliers"],
];

const GESTURES = [
  ["Drag", "Zoom to a part"],
  ["Ctrl wheel, + −", "Zoom in and out"],
  ["Double-click, 0", "Reset the zoom"],
  ["Shift arrows", "Pan"],
  ["← →", "Read the next point"],
  ["PgUp PgDn", "Move further"],
  ["↑ ↓", "Read another run"],
];

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {View}
 */
export function createView({ sidebar, main }, board) {
  const { settings } = board;
  const range = { min: 0, max: 0.999, step: 0.001, fallback: 0.6 };
  const smoothing = sliderControl(settings, { key: "smoothing", label: "Smoothing", ...range });
  const axis = xAxisControl(settings);
  const log = checkboxControl(settings, { key: "log", label: "Log scale" });
  const fit = choiceControl(settings, { key: "fit", label: "Vertical range", options: FITS });
  const controls = [smoothing, axis, fit, log];
  sidebar.append(...controls.map((control) => control.element), keyHelp("scalar-keys", "Mouse and keys", GESTURES));

  const options = () => ({
    smoothing: smoothing.value(),
    axis: axis.value(),
    isLog: log.value(),
    fit: fit.value(),
  });
  const cards = createCards(main, board, "scalars", (parts, item) => createScalarCard(parts, item, board, options));
  return {
    update() {
      for (const control of controls) control.update();
      cards.update(itemsByTag(board, "scalars"));
    },
    destroy: cards.destroy,
  };
}
