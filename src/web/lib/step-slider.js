// The choice of one step in a card of images or audio. The URL has the step, unless it is the last, which follows new data.

import { element, setText } from "./dom.js";
import { formatCount, formatTime } from "./format.js";

/**
 * A step from the URL may be one that the server no longer keeps.
 * @param {number[]} steps
 * @param {number} wanted NaN stands for the last.
 */
function nearestIndex(steps, wanted) {
  const next = steps.findIndex((step) => step >= wanted);
  if (next < 0) return steps.length - 1;
  return next > 0 && wanted - steps[next - 1] < steps[next] - wanted ? next - 1 : next;
}

/**
 * @param {Settings} settings
 * @param {string} key The setting.
 * @param {() => void} [onMove] Called when the user has moved it, even if the setting stays as it is.
 */
export function createStepSlider(settings, key, onMove) {
  /** @type {number[]} */
  let steps = [];
  const step = element("strong");
  const time = element("span", { class: "step-time" });
  const input = element("input", { type: "range", min: 0, "aria-label": "Step" });
  input.addEventListener("input", () => {
    const index = input.valueAsNumber;
    settings.set(key, index === steps.length - 1 ? null : String(steps[index]));
    onMove?.();
  });
  return {
    element: element("div", { class: "step-slider" }, element("div", {}, step, time), input),
    /** The step that the URL asks for; NaN for the last. */
    wanted: () => parseFloat(settings.get(key, "")),
    /**
     * Shows the step that is nearest to the wanted one, and gives its index.
     * @param {Series} series
     * @param {number} wanted
     */
    show(series, wanted) {
      steps = series.steps;
      const index = nearestIndex(steps, wanted);
      input.max = String(steps.length - 1);
      input.value = String(index);
      input.hidden = steps.length < 2;
      input.ariaValueText = `Step ${formatCount(steps[index])}`;
      setText(step, input.ariaValueText);
      setText(time, formatTime(series.wall_times[index]));
      return index;
    },
  };
}
