// A plot whose values are read with the pointer or the keyboard.

import { element, svg } from "../lib/dom.js";
import { keyHelp } from "../lib/key-help.js";
import { createPlot } from "../lib/plot.js";
import { createProbe } from "../lib/probe.js";
import { showTooltip } from "../lib/tooltip.js";

/** @typedef {import("./scene.js").Scene} Scene */

/**
 * What is being read, in terms that outlast new data: a place of the pointer, or else a step and a bin. Those
 * default to the last step and its fullest bin.
 * @typedef {{ place?: { x: number, y: number }, step?: number, bin?: number }} Probe
 */

/** The tooltip stands below a chart, so as to hide none of it; from this height, that is too far from the mark. */
const TALL = 300;

const KEYS_ID = "histogram-keys";

/**
 * The sidebar's list of keys, which also describes each chart to a screen reader.
 * @param {[keys: string, action: string][]} arrows
 */
export function chartKeys(arrows) {
  const all = [...arrows, ["PgUp PgDn", "Move further"], ["Home End", "First and last step"], ["Esc", "Stop reading"]];
  return keyHelp(KEYS_ID, "Keys", all);
}

/** @param {string} label */
export function createChart(label) {
  /** @type {HTMLElement} */
  const holder = element("div", {
    class: "chart",
    tabindex: 0,
    role: "application",
    "aria-label": label,
    "aria-describedby": KEYS_ID,
    onkeydown,
    onfocus: () => holder.matches(":focus-visible") && probe.set({}),
    onblur: () => probe.get()?.place || probe.set(undefined),
  });
  const overlay = svg("svg", { class: "chart-marks histogram-marks", "aria-hidden": "true" });
  /** @type {{ plot: ReturnType<typeof createPlot>, scene: Scene } | undefined} */
  let shown;
  const probe = createProbe(overlay, showProbe);

  /** @type {(chart: NonNullable<typeof shown>, probe: Probe) => import("./scene.js").Spot} */
  function locate({ plot, scene }, { place, step = Infinity, bin }) {
    if (place) return scene.spotAt(place.x, place.y, plot.areaSize());
    const { steps, counts } = scene.series;
    const index = Math.max(
      0,
      steps.findLastIndex((other) => other <= step),
    );
    return { index, bin: bin ?? counts[index].indexOf(Math.max(...counts[index])) };
  }

  /** @param {Probe} at */
  function showProbe(at) {
    if (!shown) return;
    const spot = locate(shown, at);
    overlay.replaceChildren(...shown.scene.mark(spot, shown.plot.areaSize()));
    const anchor = holder.clientHeight < TALL ? holder : (overlay.lastElementChild ?? holder);
    showTooltip(anchor.getBoundingClientRect(), shown.scene.describe(spot));
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Escape") probe.set(undefined);
    if (!shown || event.ctrlKey || event.metaKey || event.altKey) return;
    const { steps, counts } = shown.scene.series;
    const page = Math.ceil(steps.length / 10);
    const jump = { PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[event.key];
    const move = jump ? { steps: jump } : shown.scene.arrows.get(event.key);
    if (!move) return;
    event.preventDefault();
    const { index, bin } = locate(shown, probe.get() ?? {});
    /** @type {(at: number, list: unknown[]) => number} */
    const within = (at, list) => Math.max(0, Math.min(list.length - 1, at));
    probe.set({
      step: steps[within(index + (move.steps ?? 0), steps)],
      bin: within(bin + (move.bins ?? 0), counts[0]),
    });
  }

  function addPlot() {
    const plot = createPlot(holder);
    probe.follow(plot.area, ({ clientX, clientY }) => {
      const { left, top } = plot.area.getBoundingClientRect();
      return { place: { x: clientX - left, y: clientY - top } };
    });
    return plot;
  }

  return {
    element: holder,
    /** @param {Scene} scene */
    show(scene) {
      shown = { plot: shown?.plot ?? addPlot(), scene };
      shown.plot.show(scene);
      probe.show();
    },
    /** Frees the canvas, until the next `show`. */
    release() {
      probe.set(undefined);
      shown?.plot.destroy();
      shown = undefined;
    },
  };
}
