// A plot whose values are read with the pointer or the keyboard.

import { element, svg } from "../lib/dom.js";
import { hideTooltip, showTooltip } from "../lib/tooltip.js";
import { createPlot } from "./plot.js";

/** @typedef {import("./scene.js").Scene} Scene */

/**
 * What is being read, in terms that outlast new data: a place of the pointer, or else a step and a bin. Those
 * default to the last step and its fullest bin.
 * @typedef {{ place?: { x: number, y: number }, step?: number, bin?: number }} Probe
 */

/** The tooltip stands below a chart, so as to hide none of it; from this height, that is too far from the mark. */
const TALL = 300;

const KEYS_ID = "histogram-keys";

/** @type {(() => void) | undefined} Ends the probe of the chart that has the tooltip. */
let endProbe;

/**
 * The sidebar's list of keys, which also describes each chart to a screen reader.
 * @param {[keys: string, action: string][]} arrows
 */
export function keyHelp(arrows) {
  const all = [...arrows, ["PgUp PgDn", "Move further"], ["Home End", "First and last step"], ["Esc", "Stop reading"]];
  const entries = all.flatMap(([keys, action]) => [element("dt", {}, keys), element("dd", {}, action)]);
  const list = element("dl", { id: KEYS_ID }, ...entries);
  return element("details", { class: "scalar-help" }, element("summary", {}, "Keys"), list);
}

/** @param {string} label */
export function createChart(label) {
  /** @type {HTMLElement} */
  const holder = element("div", {
    class: "histogram-chart",
    tabindex: 0,
    role: "application",
    "aria-label": label,
    "aria-describedby": KEYS_ID,
    onkeydown,
    onfocus: () => holder.matches(":focus-visible") && setProbe({}),
    onblur: () => probe?.place || setProbe(undefined),
  });
  const overlay = svg("svg", { class: "histogram-marks", "aria-hidden": "true" });
  /** @type {{ plot: ReturnType<typeof createPlot>, scene: Scene } | undefined} */
  let shown;
  /** @type {Probe | undefined} */
  let probe;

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

  function showProbe() {
    if (!probe || !shown) return;
    const spot = locate(shown, probe);
    overlay.replaceChildren(...shown.scene.mark(spot, shown.plot.areaSize()));
    const anchor = holder.clientHeight < TALL ? holder : (overlay.lastElementChild ?? holder);
    showTooltip(anchor.getBoundingClientRect(), shown.scene.describe(spot));
  }

  /** @param {Probe | undefined} latest */
  function setProbe(latest) {
    if (latest && !probe) {
      endProbe?.();
      endProbe = () => setProbe(undefined);
      addEventListener("scroll", showProbe, true);
    } else if (!latest && probe) {
      endProbe = undefined;
      removeEventListener("scroll", showProbe, true);
      overlay.replaceChildren();
      hideTooltip();
    }
    probe = latest;
    showProbe();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Escape") setProbe(undefined);
    if (!shown || event.ctrlKey || event.metaKey || event.altKey) return;
    const { steps, counts } = shown.scene.series;
    const page = Math.ceil(steps.length / 10);
    const jump = { PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[event.key];
    const move = jump ? { steps: jump } : shown.scene.arrows.get(event.key);
    if (!move) return;
    event.preventDefault();
    const { index, bin } = locate(shown, probe ?? {});
    /** @type {(at: number, list: unknown[]) => number} */
    const within = (at, list) => Math.max(0, Math.min(list.length - 1, at));
    setProbe({ step: steps[within(index + (move.steps ?? 0), steps)], bin: within(bin + (move.bins ?? 0), counts[0]) });
  }

  function addPlot() {
    const plot = createPlot(holder);
    const { area } = plot;
    area.append(overlay);
    area.onpointerdown = area.onpointermove = ({ clientX, clientY }) => {
      const { left, top } = area.getBoundingClientRect();
      setProbe({ place: { x: clientX - left, y: clientY - top } });
    };
    // A finger leaves as it lifts, and then the values are yet to be read.
    area.onpointerleave = (event) => event.pointerType !== "touch" && probe?.place && setProbe(undefined);
    area.onpointercancel = () => setProbe(undefined);
    return plot;
  }

  return {
    element: holder,
    /** @param {Scene} scene */
    show(scene) {
      shown = { plot: shown?.plot ?? addPlot(), scene };
      shown.plot.show(scene);
      showProbe();
    },
    /** Frees the canvas, until the next `show`. */
    release() {
      setProbe(undefined);
      shown?.plot.destroy();
      shown = undefined;
    },
  };
}
