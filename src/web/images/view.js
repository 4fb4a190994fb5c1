// The Images tab.

import { createCards, itemsByRun } from "../lib/cards.js";
import { checkboxControl, sliderControl } from "../lib/controls.js";
import { element } from "../lib/dom.js";
import { createGallery } from "./gallery.js";

const BRIGHTNESS = { key: "images.brightness", label: "Brightness", min: 0, max: 2, step: 0.01, fallback: 1 };
const CONTRAST = { key: "images.contrast", label: "Contrast", min: 0, max: 5, step: 0.01, fallback: 1 };

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {View}
 */
export function createView({ sidebar, main }, board) {
  const { settings } = board;
  const actualSize = checkboxControl(settings, { key: "images.actual", label: "Show actual size" });
  const brightness = sliderControl(settings, BRIGHTNESS);
  const contrast = sliderControl(settings, CONTRAST);
  const onclick = () => [BRIGHTNESS, CONTRAST].forEach(({ key }) => settings.set(key, null));
  const reset = element("button", { class: "button", onclick }, "Reset brightness and contrast");
  sidebar.append(actualSize.element, brightness.element, contrast.element, reset);
  const cards = createCards(main, board, "images", (parts, item) => createGallery(board, parts, item));
  return {
    update() {
      for (const control of [actualSize, brightness, contrast]) control.update();
      const isAdjusted = brightness.value() !== BRIGHTNESS.fallback || contrast.value() !== CONTRAST.fallback;
      const filter = `contrast(${contrast.value()}) brightness(${brightness.value()})`;
      main.style.setProperty("--adjustment", isAdjusted ? filter : "none");
      main.classList.toggle("actual-size", actualSize.value());
      cards.update(itemsByRun(board, "images"));
    },
    destroy: cards.destroy,
  };
}
