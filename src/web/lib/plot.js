// A figure on a canvas. uPlot lays out and draws the axes, and follows a drag. Both of its scales stay at 0 to 1,
// since its own ticks fail on huge or nearly equal values, and its lines need ascending positions.

import uPlot from "../vendor/uplot.js";
import { themeValue } from "./theme.js";

/**
 * @typedef {{ width: number, height: number }} Size Of the area within the axes, in CSS pixels.
 * @typedef {{ unit: number, label: string }} Tick `unit` is 0 at the left or the bottom, and 1 at the other end.
 * @typedef {{ x?: import("./scale.js").Range, y?: import("./scale.js").Range }} Part Of the area, in such units.
 */

/**
 * Coordinates are CSS pixels from the top left of the area.
 * @typedef {object} Figure
 * @property {(width: number) => Tick[]} xTicks
 * @property {(height: number) => Tick[]} yTicks
 * @property {(context: CanvasRenderingContext2D, size: Size) => void} paint
 * @property {{ x: number, y: number }} [reach] How far the painting may stand out of the area.
 */

const RIGHT_PADDING = 14;

/** Enough for a line along an edge. */
const LINE_REACH = { x: 1, y: 1 };

/** A drag that is no wider or no higher than this, in pixels, selects along one axis only. */
const THIN_DRAG = 24;

/** @type {uPlot.Cursor} */
const DRAGGING = {
  x: false,
  y: false,
  points: { show: false },
  drag: { x: true, y: true, uni: THIN_DRAG, dist: 5, setScale: false },
  bind: { dblclick: () => null },
};

/**
 * @param {import("./scale.js").Scale} scale
 * @param {{ value: number, label: string }[]} ticks
 * @returns {Tick[]}
 */
export const placeTicks = (scale, ticks) => ticks.map(({ value, label }) => ({ unit: scale.toUnit(value), label }));

/**
 * @param {HTMLElement} holder
 * @param {(part: Part) => void} [onSelect] Lets the user drag over a part.
 */
export function createPlot(holder, onSelect) {
  /** @type {Figure | undefined} */
  let figure;
  /** @type {Record<"x" | "y", { ticks: Tick[], size: number }>} */
  const axes = { x: { ticks: [], size: 0 }, y: { ticks: [], size: 0 } };
  const font = `11px ${themeValue("--font")}`;

  /** @type {(name: "x" | "y") => uPlot.Axis} */
  const axis = (name) => ({
    font,
    gap: 5,
    lineGap: 1.2,
    space: 1,
    size: () => axes[name].size,
    stroke: () => themeValue("--muted"),
    grid: { stroke: () => themeValue("--grid"), width: 1 },
    border: { show: name === "x", stroke: () => themeValue("--border"), width: 1 },
    ticks: { show: false },
    splits: () => axes[name].ticks.map(({ unit }) => unit),
    values: () => axes[name].ticks.map(({ label }) => label),
  });

  /** @param {uPlot} plot */
  function draw({ ctx, bbox }) {
    ctx.save();
    ctx.setTransform(uPlot.pxRatio, 0, 0, uPlot.pxRatio, bbox.left, bbox.top);
    ctx.lineJoin = "round";
    const size = areaSize();
    const reach = figure?.reach ?? LINE_REACH;
    ctx.beginPath();
    ctx.rect(-reach.x, -reach.y, size.width + 2 * reach.x, size.height + 2 * reach.y);
    ctx.clip();
    figure?.paint(ctx, size);
    ctx.restore();
  }

  function setSelect() {
    const { left, top, width, height } = plot.select;
    const area = areaSize();
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    const isPart = (/** @type {number} */ length, /** @type {number} */ whole) => length > 2 && length < whole - 1;
    onSelect?.({
      x: isPart(width, area.width) ? [left / area.width, (left + width) / area.width] : undefined,
      y: isPart(height, area.height) ? [1 - (top + height) / area.height, 1 - top / area.height] : undefined,
    });
  }

  const corners = [0, 1];
  const plot = new uPlot(
    {
      width: holder.clientWidth,
      height: holder.clientHeight,
      padding: [8, RIGHT_PADDING, 0, 0],
      legend: { show: false },
      cursor: onSelect ? DRAGGING : { show: false },
      scales: { x: { time: false, range: [0, 1] }, y: { range: [0, 1] } },
      series: [{}, { paths: () => null, points: { show: false } }],
      axes: [axis("x"), axis("y")],
      hooks: { draw: [draw], setSelect: [setSelect] },
    },
    [corners, corners],
    holder,
  );

  function areaSize() {
    return { width: plot.bbox.width / uPlot.pxRatio, height: plot.bbox.height / uPlot.pxRatio };
  }

  /** @param {string} label */
  function widthOf(label) {
    plot.ctx.save();
    plot.ctx.font = font;
    const { width } = plot.ctx.measureText(label.split("\n")[0]);
    plot.ctx.restore();
    return width;
  }

  return {
    /** The element that covers the area within the axes. */
    area: plot.over,
    areaSize,
    /** @param {Figure} latest */
    show(latest) {
      const { clientWidth: width, clientHeight: height } = holder;
      const { x, y } = axes;
      figure = latest;
      y.ticks = figure.yTicks(height);
      y.size = Math.ceil(Math.max(28, ...y.ticks.map(({ label }) => widthOf(label)))) + 8;
      const length = width - y.size - RIGHT_PADDING;
      x.ticks = figure.xTicks(length).filter(({ unit, label }) => {
        return widthOf(label) / 2 <= Math.min(unit * length + y.size, (1 - unit) * length + RIGHT_PADDING + 2);
      });
      x.size = x.ticks.some(({ label }) => label.includes("\n")) ? 33 : 20;
      plot.batch(() => plot.setSize({ width, height }));
    },
    destroy: () => plot.destroy(),
  };
}
