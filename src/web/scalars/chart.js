// A plot that answers the pointer and the keyboard.

import { element, svg } from "../lib/dom.js";
import { createPlot, placeTicks } from "../lib/plot.js";
import { createProbe } from "../lib/probe.js";
import { positionTicks, verticalTicks } from "../lib/ticks.js";
import { showTooltip } from "../lib/tooltip.js";
import { MARK_RADIUS, paint } from "./paint.js";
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
 * @param {Scene} scene
 * @returns {import("../lib/plot.js").Figure}
 */
function figureOf(scene) {
  return {
    xTicks: (width) => placeTicks(scene.x, positionTicks(scene.options.axis, scene.x, width)),
    yTicks: (height) => placeTicks(scene.y, verticalTicks(scene.y, height)),
    paint: (context, size) => paint(context, scene, size, 1 / devicePixelRatio),
    reach: { x: MARK_RADIUS, y: 2 },
  };
}

/**
 * @param {string} tag
 * @param {(zoom: Zoom) => void} onZoom
 */
export function createChart(tag, onZoom) {
  /** @type {HTMLElement} */
  const holder = element("div", {
    class: "chart",
    tabindex: 0,
    role: "application",
    "aria-label": `Chart of ${tag}`,
    "aria-describedby": "scalar-keys",
    onkeydown,
    onfocus: () => holder.matches(":focus-visible") && probe.set({}),
    onblur: () => (probe.get()?.place && holder.matches(":hover")) || probe.set(undefined),
    ondblclick: () => onZoom({}),
  });
  const overlay = svg("svg", { class: "chart-marks scalar-marks", "aria-hidden": "true" });
  /** @type {ReturnType<typeof createPlot> | undefined} */
  let plot;
  /** @type {Scene | undefined} */
  let scene;
  const probe = createProbe(overlay, showProbe);

  /** @param {Probe} at */
  function showProbe(at) {
    if (!plot || !scene?.curves.length) return;
    const { points, current } = locate(scene, at);
    overlay.replaceChildren(...markPoints(scene, points, current, plot.areaSize()));
    showTooltip(holder.getBoundingClientRect(), describePoints(scene, points, current));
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
    const { points, current } = locate(scene, probe.get() ?? {});
    const { x, zoom } = scene;
    const { curve, index } = current;
    const unitOf = (/** @type {Point} */ point) => x.toUnit(point.curve.xs[point.index]);
    const goTo = (/** @type {Point} */ point) => {
      probe.set({ run: point.curve.run.name, step: point.curve.series.steps[point.index] });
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
      Escape: () => probe.set(undefined),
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
    probe.follow(area, (event) => ({ place: placeOf(event) }));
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
      plot.show(figureOf(scene));
      probe.show();
    },
    /** Frees the canvas, until the next `show`. */
    release() {
      probe.set(undefined);
      plot?.destroy();
      plot = scene = undefined;
    },
  };
}
