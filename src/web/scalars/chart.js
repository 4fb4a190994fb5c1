// A plot that answers the pointer and the keyboard.

import { element, svg } from "../lib/dom.js";
import { hideTooltip, showTooltip } from "../lib/tooltip.js";
import { createPlot } from "./plot.js";
import { describePoints, markPoints, pointsAt } from "./readout.js";
import { zoomTo } from "./zoom.js";

/**
 * @typedef {import("./scene.js").Scene} Scene
 * @typedef {import("./readout.js").Point} Point
 * @typedef {import("./zoom.js").Zoom} Zoom
 */

/**
 * What is being read: a place of the pointer, in units of the scales, or a run's step. Without those, the last point.
 * @typedef {{ place?: { x: number, y: number }, run?: string, step?: number }} Probe
 */

/** @type {(() => void) | undefined} Ends the probe of the chart that has the tooltip. */
let endProbe;

/**
 * @param {Scene} scene
 * @param {Probe} probe
 * @returns {{ points: Point[], current: Point }}
 */
function locate(scene, { place, run, step }) {
  if (place) {
    const points = pointsAt(scene, scene.x.fromUnit(place.x));
    const distances = points.map(({ curve, index }) => {
      const rise = scene.y.toUnit(curve.smoothed[index]) - place.y;
      return Math.hypot(scene.x.toUnit(curve.xs[index]) - place.x, Number.isNaN(rise) ? 1 : rise) || 0;
    });
    return { points, current: points[distances.indexOf(Math.min(...distances))] };
  }
  const curve = scene.curves.find((other) => other.run.name === run) ?? scene.curves[0];
  const { xs, series } = curve;
  const found =
    step === undefined
      ? xs.findLastIndex((x) => x <= scene.x.high)
      : series.steps.findLastIndex((other) => other <= step);
  const current = { curve, index: Math.max(0, found) };
  return {
    points: pointsAt(scene, xs[current.index]).map((point) => (point.curve === curve ? current : point)),
    current,
  };
}

/**
 * @param {string} tag
 * @param {(zoom: Zoom) => void} onZoom
 */
export function createChart(tag, onZoom) {
  /** @type {HTMLElement} */
  const holder = element("div", {
    class: "scalar-chart",
    tabindex: 0,
    role: "application",
    "aria-label": `Chart of ${tag}`,
    "aria-describedby": "scalar-keys",
    onkeydown,
    onfocus: () => holder.matches(":focus-visible") && setProbe({}),
    onblur: () => (probe?.place && holder.matches(":hover")) || setProbe(undefined),
    ondblclick: () => onZoom({}),
  });
  const overlay = svg("svg", { class: "scalar-overlay", "aria-hidden": "true" });
  /** @type {ReturnType<typeof createPlot> | undefined} */
  let plot;
  /** @type {Scene | undefined} */
  let scene;
  /** @type {Probe | undefined} */
  let probe;

  function showProbe() {
    if (!probe || !plot || !scene?.curves.length) return;
    const { points, current } = locate(scene, probe);
    overlay.replaceChildren(...markPoints(scene, points, current, plot.areaSize()));
    showTooltip(holder.getBoundingClientRect(), describePoints(scene, points, current));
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

  /** @param {Zoom} part */
  function showPart(part) {
    if (scene) onZoom(zoomTo(scene, part));
  }

  /**
   * @param {number} center In units.
   * @param {number} factor Below 1 to zoom in.
   */
  function zoomAround(center, factor) {
    if (factor > 1 && !scene?.zoom.x) onZoom({});
    else showPart({ x: [center * (1 - factor), center + (1 - center) * factor] });
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (!scene?.curves.length || event.ctrlKey || event.metaKey || event.altKey) return;
    const { points, current } = locate(scene, probe ?? {});
    const { x, zoom } = scene;
    const { curve, index } = current;
    const unitOf = (/** @type {Point} */ point) => x.toUnit(point.curve.xs[point.index]);
    const goTo = (/** @type {Point} */ point) => {
      setProbe({ run: point.curve.run.name, step: point.curve.series.steps[point.index] });
      const unit = unitOf(point);
      if (unit < 0 || unit > 1) showPart({ x: [unit - 0.5, unit + 0.5] });
    };
    const moveBy = (/** @type {number} */ count) =>
      goTo({ curve, index: Math.max(0, Math.min(curve.xs.length - 1, index + count)) });
    const zoomBy = (/** @type {number} */ factor) => zoomAround(Math.max(0, Math.min(1, unitOf(current))), factor);
    const page = Math.ceil(curve.xs.filter((position) => position >= x.low && position <= x.high).length / 10) || 1;
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => moveBy(-1),
      ArrowRight: () => moveBy(1),
      PageUp: () => moveBy(-page),
      PageDown: () => moveBy(page),
      Home: () => moveBy(-Infinity),
      End: () => moveBy(Infinity),
      ArrowUp: () => goTo(points[points.indexOf(current) - 1] ?? current),
      ArrowDown: () => goTo(points[points.indexOf(current) + 1] ?? current),
      ShiftArrowLeft: () => showPart({ x: [-0.25, 0.75] }),
      ShiftArrowRight: () => showPart({ x: [0.25, 1.25] }),
      ShiftArrowUp: () => showPart({ y: zoom.y ? [0.25, 1.25] : [0.5, 1] }),
      ShiftArrowDown: () => showPart({ y: zoom.y ? [-0.25, 0.75] : [0, 0.5] }),
      "+": () => zoomBy(0.5),
      "=": () => zoomBy(0.5),
      "-": () => zoomBy(2),
      0: () => onZoom({}),
      Escape: () => setProbe(undefined),
    };
    const action = (event.shiftKey && actions[`Shift${event.key}`]) || actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  /** @param {HTMLElement} area */
  function followPointer(area) {
    const placeOf = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      const { left, bottom, width, height } = area.getBoundingClientRect();
      return { x: (clientX - left) / width, y: (bottom - clientY) / height };
    };
    area.append(overlay);
    area.onpointerdown = area.onpointermove = (event) => setProbe({ place: placeOf(event) });
    // A finger leaves as it lifts, and then the values are yet to be read.
    area.onpointerleave = (event) => event.pointerType !== "touch" && probe?.place && setProbe(undefined);
    area.onpointercancel = () => setProbe(undefined);
    area.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomAround(placeOf(event).x, Math.exp(Math.max(-50, Math.min(50, event.deltaY)) / 150));
    };
  }

  return {
    element: holder,
    /** @param {Scene} latest */
    show(latest) {
      if (!plot) {
        plot = createPlot(holder, showPart);
        followPointer(plot.area);
      }
      scene = latest;
      plot.show(scene);
      showProbe();
    },
    /** Frees the canvas, until the next `show`. */
    release() {
      setProbe(undefined);
      plot?.destroy();
      plot = scene = undefined;
    },
  };
}
