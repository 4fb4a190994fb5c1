// Curves as lines and marks. Coordinates are CSS pixels from the top left of the plot's area.

/**
 * @typedef {import("./scene.js").Scene} Scene
 * @typedef {import("../lib/plot.js").Size} Size
 */

/** With more runs than this, lines are hairlines, which a canvas draws many times faster. */
const FEW_RUNS = 12;
export const MARK_RADIUS = 4;

/**
 * Lines, each as x, y, x, y, ..., which break at values that have no place. Of the points in one column of pixels,
 * only the highest and lowest are kept, so the work of drawing is bounded and spikes stay.
 * @param {Float64Array} xs
 * @param {Float64Array} ys
 * @param {Scene} scene
 * @param {Size} size
 */
export function trace(xs, ys, { x, y }, { width, height }) {
  /** @type {number[][]} */
  const lines = [[]];
  const { low, high } = x;
  const floor = y.isLog ? 0 : -Infinity;
  const columnWidth = (high - low) / width;
  const end = xs.length - 1;
  for (let i = 0; i <= end;) {
    const line = lines[lines.length - 1];
    const position = xs[i];
    const before = xs[Math.max(i - 1, 0)];
    const after = xs[Math.min(i + 1, end)];
    const isHidden = Math.max(before, position, after) < low || Math.min(before, position, after) > high;
    if (isHidden || !(ys[i] > floor && ys[i] < Infinity) || !Number.isFinite(position)) {
      if (line.length > 0) lines.push([]);
      i++;
      continue;
    }
    const left = low + Math.floor((position - low) / columnWidth) * columnWidth;
    const right = position >= low && position <= high ? left + columnWidth : left;
    let lowest = i;
    let highest = i;
    for (i++; i <= end && xs[i] >= left && xs[i] < right && ys[i] > floor && ys[i] < Infinity; i++) {
      if (ys[i] < ys[lowest]) lowest = i;
      if (ys[i] > ys[highest]) highest = i;
    }
    const first = Math.min(lowest, highest);
    const last = Math.max(lowest, highest);
    line.push(x.toUnit(xs[first]) * width, (1 - y.toUnit(ys[first])) * height);
    if (last > first) line.push(x.toUnit(xs[last]) * width, (1 - y.toUnit(ys[last])) * height);
  }
  return lines.filter((line) => line.length > 0);
}

/**
 * The marks for values that have no place: infinities at the edges, and NaN level with the last value before it.
 * @param {import("./curves.js").Curve} curve
 * @param {Scene} scene
 * @param {Size} size
 */
function marksOf({ xs, values, smoothed, oddities }, { x, y }, { width, height }) {
  /** @type {{ shape: "cross" | "up" | "down" | "ring", left: number, top: number }[]} */
  const marks = [];
  const lastLeft = { cross: -Infinity, up: -Infinity, down: -Infinity, ring: -Infinity };
  let level = NaN;
  for (const i of oddities) {
    const value = values[i];
    if (Number.isFinite(value) && !y.isLog) continue;
    if (Number.isFinite(smoothed[i - 1])) level = smoothed[i - 1];
    const shape = Number.isNaN(value) ? "cross" : value === Infinity ? "up" : value === -Infinity ? "down" : "ring";
    const left = x.toUnit(xs[i]) * width;
    if (!(left >= 0 && left <= width) || Math.abs(left - lastLeft[shape]) < MARK_RADIUS * 3) continue;
    lastLeft[shape] = left;
    const unit = shape === "cross" ? y.toUnit(level) : shape === "up" ? 1 : 0;
    const top = (1 - (Number.isNaN(unit) ? 0.5 : unit)) * height;
    marks.push({ shape, left, top: Math.max(MARK_RADIUS, Math.min(height - MARK_RADIUS, top)) });
  }
  return marks;
}

/**
 * A line too short to see is a dot.
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} lines
 * @param {Size} size
 */
function strokeLines(context, lines, { width, height }) {
  const dots = new Path2D();
  context.beginPath();
  for (const line of lines) {
    const [left, top] = line;
    context.moveTo(left, top);
    for (let i = 2; i < line.length; i += 2) context.lineTo(line[i], line[i + 1]);
    const isShort = line.every((coordinate, i) => Math.abs(coordinate - line[i % 2]) < 3);
    if (isShort && left >= 0 && left <= width && top >= 0 && top <= height) {
      dots.moveTo(left, top);
      dots.arc(left, top, lines.length > 10 ? 1.5 : 3, 0, 2 * Math.PI);
    }
  }
  context.stroke();
  context.fill(dots);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {ReturnType<typeof marksOf>} marks
 */
function drawMarks(context, marks) {
  if (marks.length === 0) return;
  const [outlines, solids, r] = [new Path2D(), new Path2D(), MARK_RADIUS];
  for (const { shape, left, top } of marks) {
    const sign = shape === "up" ? 1 : -1;
    if (shape === "cross") outlines.addPath(new Path2D(`M${left - 3} ${top - 3}l6 6m0 -6l-6 6`));
    else if (shape === "ring")
      outlines.addPath(new Path2D(`M${left - 2.5} ${top}a2.5 2.5 0 0 0 5 0a2.5 2.5 0 0 0 -5 0`));
    else solids.addPath(new Path2D(`M${left} ${top - sign * r}l${r + 1} ${sign * 2 * r}h${-2 * r - 2}z`));
  }
  context.lineWidth = 1.5;
  context.stroke(outlines);
  context.fill(solids);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Size} size
 * @param {number} hairline The width of a device's pixel.
 */
export function paint(context, scene, size, hairline) {
  const isCrowded = scene.curves.length > FEW_RUNS;
  // The densest go first, or a noisy training curve would bury the test curve.
  const curves = scene.curves.toSorted((a, b) => b.xs.length - a.xs.length);
  /** @type {(draw: (curve: import("./curves.js").Curve) => void) => void} */
  const inEachColor = (draw) =>
    curves.forEach((curve) => {
      context.strokeStyle = context.fillStyle = curve.run.color;
      draw(curve);
    });

  context.globalAlpha = isCrowded ? 0.12 : 0.3;
  context.lineWidth = isCrowded ? hairline : 1;
  inEachColor(({ xs, values, smoothed }) => {
    if (values !== smoothed) strokeLines(context, trace(xs, values, scene, size), size);
  });

  context.globalAlpha = 1;
  context.lineWidth = isCrowded ? hairline : 1.6;
  inEachColor(({ xs, smoothed }) => strokeLines(context, trace(xs, smoothed, scene, size), size));
  inEachColor((curve) => drawMarks(context, marksOf(curve, scene, size)));
}
