// A scene on a canvas. uPlot lays out and draws the axes, and follows a drag. Both of its scales stay at 0 to 1,
// since its own ticks fail on huge or nearly equal values, and its lines need ascending positions.

import { themeValue } from "../lib/theme.js";
import uPlot from "../vendor/uplot.js";
import { paint } from "./paint.js";
import { positionTicks, valueTicks } from "./ticks.js";

/** @typedef {import("./scene.js").Scene} Scene */

/** A drag that is no wider or no higher than this, in pixels, zooms along one axis only. */
const THIN_DRAG = 24;
const RIGHT_PADDING = 14;

/**
 * @param {HTMLElement} holder
 * @param {(part: import("./zoom.js").Zoom) => void} onSelect Gets units of the scales.
 */
export function createPlot(holder, onSelect) {
  /** @type {Scene | undefined} */
  let scene;
  /** @type {Record<"x" | "y", import("./ticks.js").Tick[]>} */
  const ticks = { x: [], y: [] };
  const sizes = { x: 0, y: 0 };
  const font = `11px ${themeValue("--font")}`;

  /** @type {(name: "x" | "y") => uPlot.Axis} */
  const axis = (name) => ({
    font,
    gap: 5,
    lineGap: 1.2,
    space: 1,
    size: () => sizes[name],
    stroke: () => themeValue("--muted"),
    grid: { stroke: () => themeValue("--grid"), width: 1 },
    border: { show: name === "x", stroke: () => themeValue("--border"), width: 1 },
    ticks: { show: false },
    splits: () => ticks[name].map(({ value }) => scene?.[name].toUnit(value) ?? 0),
    values: () => ticks[name].map(({ label }) => label),
  });

  /** @param {uPlot} plot */
  function draw({ ctx, bbox }) {
    if (!scene) return;
    const ratio = uPlot.pxRatio;
    ctx.save();
    ctx.setTransform(ratio, 0, 0, ratio, bbox.left, bbox.top);
    paint(ctx, scene, areaSize(), 1 / ratio);
    ctx.restore();
  }

  function setSelect() {
    const { left, top, width, height } = plot.select;
    const area = areaSize();
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    const isPart = (/** @type {number} */ length, /** @type {number} */ whole) => length > 2 && length < whole - 1;
    onSelect({
      x: isPart(width, area.width) ? [left / area.width, (left + width) / area.width] : undefined,
      y: isPart(height, area.height) ? [1 - (top + height) / area.height, 1 - top / area.height] : undefined,
    });
  }

  const plot = new uPlot(
    {
      width: holder.clientWidth,
      height: holder.clientHeight,
      padding: [8, RIGHT_PADDING, 0, 0],
      legend: { show: false },
      scales: { x: { time: false, range: [0, 1] }, y: { range: [0, 1] } },
      series: [{}, { paths: () => null, points: { show: false } }],
      axes: [axis("x"), axis("y")],
      cursor: {
        x: false,
        y: false,
        points: { show: false },
        drag: { x: true, y: true, uni: THIN_DRAG, dist: 5, setScale: false },
        bind: { dblclick: () => null },
      },
      hooks: { draw: [draw], setSelect: [setSelect] },
    },
    [
      [0, 1],
      [0, 1],
    ],
    holder,
  );

  function areaSize() {
    return { width: plot.bbox.width / uPlot.pxRatio, height: plot.bbox.height / uPlot.pxRatio };
  }

  /** @param {string} label */
  function widthOf(label) {
    plot.ctx.save();
    plot.ctx.font = font;
    const { width } = plot.ctx.measureText(label);
    plot.ctx.restore();
    return width;
  }

  return {
    /** The element that covers the area of the curves. */
    area: plot.over,
    areaSize,
    /** @param {Scene} latest */
    show(latest) {
      const { clientWidth: width, clientHeight: height } = holder;
      scene = latest;
      ticks.y = valueTicks(latest.y, Math.max(3, Math.round(height / 45)));
      sizes.y = Math.ceil(Math.max(28, ...ticks.y.map(({ label }) => widthOf(label)))) + 8;
      const areaWidth = width - sizes.y - RIGHT_PADDING;
      const fits = (/** @type {import("./ticks.js").Tick} */ { value, label }) =>
        widthOf(label.split("\n")[0]) / 2 <= (1 - latest.x.toUnit(value)) * areaWidth + RIGHT_PADDING + 2;
      ticks.x = positionTicks(latest.options.axis, latest.x, areaWidth).filter(fits);
      sizes.x = latest.options.axis === "wall" ? 33 : 20;
      plot.batch(() => plot.setSize({ width, height }));
    },
    destroy: () => plot.destroy(),
  };
}
