// A scene on a canvas. uPlot lays out and draws the axes; its scales stay at 0 to 1, and the scene has the ticks.

import { themeValue } from "../lib/theme.js";
import uPlot from "../vendor/uplot.js";

/** @typedef {import("./scene.js").Scene} Scene */

const RIGHT_PADDING = 14;

/** How far a line along an edge may stand out of the area. */
const LINE_REACH = 1;

/** @param {HTMLElement} holder */
export function createPlot(holder) {
  /** @type {Scene | undefined} */
  let scene;
  /** @type {Record<"x" | "y", { ticks: import("./scene.js").Tick[], size: number }>} */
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
    ctx.beginPath();
    ctx.rect(-LINE_REACH, -LINE_REACH, size.width + 2 * LINE_REACH, size.height + 2 * LINE_REACH);
    ctx.clip();
    scene?.paint(ctx, size);
    ctx.restore();
  }

  const corners = [0, 1];
  const plot = new uPlot(
    {
      width: holder.clientWidth,
      height: holder.clientHeight,
      padding: [8, RIGHT_PADDING, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: [0, 1] }, y: { range: [0, 1] } },
      series: [{}, { paths: () => null, points: { show: false } }],
      axes: [axis("x"), axis("y")],
      hooks: { draw: [draw] },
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
    /** @param {Scene} latest */
    show(latest) {
      const { clientWidth: width, clientHeight: height } = holder;
      const { x, y } = axes;
      scene = latest;
      y.ticks = scene.yTicks(height);
      y.size = Math.ceil(Math.max(28, ...y.ticks.map(({ label }) => widthOf(label)))) + 8;
      const length = width - y.size - RIGHT_PADDING;
      x.ticks = scene.xTicks(length).filter(({ unit, label }) => {
        return widthOf(label) / 2 <= Math.min(unit * length + y.size, (1 - unit) * length + RIGHT_PADDING);
      });
      x.size = x.ticks.some(({ label }) => label.includes("\n")) ? 33 : 20;
      plot.batch(() => plot.setSize({ width, height }));
    },
    destroy: () => plot.destroy(),
  };
}
