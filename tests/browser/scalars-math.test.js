// The parts of the Scalars tab that need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  compareNames,
  formatBytes,
  formatDuration,
  formatMicros,
  formatNumber,
  formatTime,
} from "../../src/web/lib/format.js";
import { csvRows } from "../../src/web/scalars/csv.js";
import { createCurve, smooth } from "../../src/web/scalars/curves.js";
import { trace } from "../../src/web/scalars/paint.js";
import { createScale } from "../../src/web/lib/scale.js";
import { createScene } from "../../src/web/scalars/scene.js";
import { positionTicks, valueTicks } from "../../src/web/lib/ticks.js";
import { formatZoom, parseZoom, zoomTo } from "../../src/web/scalars/zoom.js";

process.env.TZ = "UTC";

const { MAX_VALUE, MIN_VALUE } = Number;
const labels = (ticks) => ticks.map(({ label }) => label);
const sequence = (length, valueAt) => Array.from({ length }, (_, i) => valueAt(i));

function sceneOf(values, { zoom = {}, means, wall_times, ...changes } = {}) {
  const options = { axis: "step", smoothing: 0, isLog: false, fit: "auto", ...changes };
  const steps = [...values.keys()];
  const series = { steps, wall_times: wall_times ?? steps, values, means, count: values.length };
  return createScene([createCurve({ name: "run" }, series, options)], options, zoom);
}

test("smoothing is a debiased average that passes over values that are not finite", () => {
  const smoothed = (values, weight) => [...smooth(Float64Array.from(values), weight)];
  assert.deepEqual(smoothed([1, 4, NaN, -Infinity, 10], 0.5), [1, 3, NaN, -Infinity, 7]);
  assert.deepEqual(smoothed([1, 4, 10], 0), [1, 4, 10]);
  assert.deepEqual(smoothed([1, 4, 10], 1), [0, 0, 0]);
  assert.deepEqual(smoothed([0.1, 0.1, 0.1], 0.999), [0.1, 0.1, 0.1]);
});

test("a thinned curve is smoothed from its means", () => {
  const thinned = (smoothing) => sceneOf([-50, 90, "NaN", 70], { means: [1, 4, 4, 10], smoothing }).curves[0];
  assert.deepEqual([...thinned(0.5).smoothed], [1, 3, NaN, 7]);
  assert.deepEqual([...thinned(0).smoothed], [-50, 90, NaN, 70]);
});

test("any two values get a scale that has them, with distinct ticks", () => {
  const sizes = [
    0,
    MIN_VALUE,
    1e-310,
    1e-300,
    1e-45,
    0.1,
    1,
    1 + 1e-15,
    1 + 1e-11,
    3,
    11,
    1e15,
    3e38,
    1e308,
    MAX_VALUE,
  ];
  const values = sizes.flatMap((size) => [size, -size]);
  for (const isLog of [false, true]) {
    for (const pair of values.flatMap((a) => values.map((b) => [a, b]))) {
      const { y } = sceneOf(pair, { isLog });
      const ticks = valueTicks(y, 5);
      const what = `${pair} ${isLog}: ${labels(ticks)}`;
      const isInside = (value) => y.toUnit(value) >= -1e-3 && y.toUnit(value) <= 1.001;
      assert.ok(pair.filter((value) => value > 0 || !y.isLog).every(isInside), what);
      assert.ok(ticks.length >= 2 && ticks.length <= 10 && ticks.every(({ value }) => isInside(value)), what);
      assert.equal(new Set(labels(ticks)).size, ticks.length, what);
    }
  }
});

test("ticks are round", () => {
  assert.deepEqual(labels(valueTicks(createScale([-0.11, 0.32]), 4)), ["-0.1", "0", "0.1", "0.2", "0.3"]);
  assert.deepEqual(labels(valueTicks(createScale([0.9, 60], true), 5)), ["1", "2", "5", "10", "20", "50"]);
  assert.deepEqual(labels(valueTicks(createScale([1e-9, 1], true), 5)), ["1e-8", "1e-6", "0.0001", "0.01", "1"]);
  const along = (axis, ...range) => labels(positionTicks(axis, createScale(range), 300));
  assert.deepEqual(along("step", 0, 2), ["0", "1", "2"]);
  assert.deepEqual(along("step", 0, 65000), ["0", "10k", "20k", "30k", "40k", "50k", "60k"]);
  assert.deepEqual(along("step", 1000000, 1000002), ["1000000", "1000001", "1000002"]);
  assert.deepEqual(along("relative", 0, 7200), ["0 s", "1 h", "2 h"]);
  assert.deepEqual(along("wall", 82000, 94000), ["23:00\n1970-01-01", "00:00\n1970-01-02", "01:00", "02:00"]);
  assert.deepEqual(along("wall", 10, 11), ["00:00:10.0\n1970-01-01", "00:00:10.5", "00:00:11.0"]);
});

test("the automatic range leaves out a steep start, but no spike", () => {
  const loss = sequence(200, (i) => (i < 3 ? 100 / (i + 1) : 1 + (i % 2)));
  const top = (values, options) => Math.round(sceneOf(values, options).y.fromUnit(1.06 / 1.12));
  assert.equal(top(loss), 2);
  assert.equal(top(loss.with(6, 20)), 20);
  assert.equal(top(loss.with(150, 500)), 500);
  assert.equal(top(loss, { fit: "full" }), 100);
  assert.equal(
    top(
      sequence(200, (i) => (i < 3 ? 100 : 0)),
      { smoothing: 0.6 },
    ),
    100,
  );
  assert.equal(top(loss, { zoom: { x: [0, 150] } }), 100);
  assert.equal(top(loss.with(150, 500), { fit: "trimmed" }), 2);
});

test("a line has two points a pixel at most, keeps spikes, and breaks at NaN", () => {
  const scene = sceneOf(sequence(2000, (i) => (i === 777 ? 9 : i === 1500 ? "NaN" : Math.sin(i))));
  const lines = trace(scene.curves[0].xs, scene.curves[0].values, scene, { width: 100, height: 100 });
  assert.equal(lines.length, 2);
  assert.ok(lines.flat().length <= 2 * 2 * 101);
  assert.equal(Math.min(...lines[0].filter((_, i) => i % 2)), (1 - scene.y.toUnit(9)) * 100);
});

test("a line follows a clock that goes back, and crosses a view that has none of its points", () => {
  const leftsOf = (scene) =>
    trace(scene.curves[0].xs, scene.curves[0].values, scene, { width: 10, height: 10 })[0].filter(
      (_, i) => i % 2 === 0,
    );
  assert.deepEqual(
    leftsOf(sceneOf([1, 2, 3], { axis: "wall", wall_times: [4, 8, 2], zoom: { x: [0, 8] } })),
    [5, 10, 2.5],
  );
  assert.deepEqual(leftsOf(sceneOf([1, 2, 3, 4], { zoom: { x: [1.25, 1.75] } })), [-5, 15]);
});

test("a zoom survives the URL, and one that is malformed is none", () => {
  const zoom = { x: [1700000000.25, 1700000001.5], y: [-1e-9, 3e30] };
  assert.deepEqual(parseZoom(formatZoom(zoom, "wall"), "wall"), zoom);
  assert.equal(formatZoom({ x: [1 / 3, 200] }, "step"), "step,0.3333,200");
  assert.deepEqual(parseZoom("wall,1,2", "step"), {});
  for (const text of ["step", "step,2,1,3,3", "step,a,b,0,Infinity"]) {
    assert.deepEqual(parseZoom(text, "step"), { x: undefined, y: undefined });
  }
});

test("zooming and panning stay within the data", () => {
  const scene = sceneOf(sequence(101, Number), { zoom: { x: [60, 100] } });
  assert.deepEqual(zoomTo(scene, { x: [0.5, 1.5] }).x, [61, 101]);
  assert.equal(zoomTo(scene, { x: [-2, 2] }).x, undefined);
  assert.deepEqual(zoomTo(scene, { x: [0.5, 0.5] }).x, [60, 100]);
});

test("CSV keeps names as text", () => {
  const field = (name) =>
    csvRows(name, "t", { steps: [1], wall_times: [2], values: [-3] }).replace(",t,1,2,-3\r\n", "");
  const names = ["a-b", "=1+1", "+1", "-1", "@x", " =1", "\tx", "\rx", 'a"b', "a,b", "a\nb", "a;=1"];
  const fields = [
    "a-b",
    "'=1+1",
    "'+1",
    "'-1",
    "'@x",
    "' =1",
    `"'\tx"`,
    `"'\rx"`,
    '"a""b"',
    '"a,b"',
    '"a\nb"',
    '"a;=1"',
  ];
  assert.deepEqual(names.map(field), fields);
});

test("CSV has numbers as cglua events --csv prints them", () => {
  const exact_steps = ["1", "2", "9007199254740993"];
  const values = ["NaN", "Infinity", "-Infinity"];
  assert.equal(
    csvRows("r", "t", { steps: exact_steps.map(Number), exact_steps, wall_times: [5, 6, 7], values }),
    "r,t,1,5,nan\r\nr,t,2,6,inf\r\nr,t,9007199254740993,7,-inf\r\n",
  );
});

test("numbers and times as text", () => {
  const numbers = [0, -0, 0.123456, 1234.56, 123456.7, 1234567, 1e9, 1.23456e-7, -MAX_VALUE, NaN, -Infinity];
  assert.equal(
    numbers.map((value) => formatNumber(value)).join(" "),
    "0 0 0.12346 1234.6 123457 1234567 1e9 1.2346e-7 -1.7977e308 NaN -∞",
  );
  assert.equal(
    [0, 0.25, 12.54, 59.99, 200, 3599.9, 7500, 273600, -2].map(formatDuration).join(", "),
    "0 s, 250 ms, 12.5 s, 1 min, 3 min 20 s, 1 h, 2 h 5 min, 3 d 4 h, -2 s",
  );
  assert.deepEqual([1700000000.9, 1e300].map(formatTime), ["2023-11-14 22:13:20", "1e300"]);
  assert.deepEqual([1500, 999_600].map(formatMicros), ["1.5 ms", "1 s"]);
  assert.deepEqual([0, 999, 999_600, 1_568_000].map(formatBytes), ["0 B", "999 B", "1 MB", "1.57 MB"]);
});

test("names are in the order of their scopes, and numbers count", () => {
  const names = ["dense", "dense/bias", "dense/kernel", "dense 1/a", "dense_2/bias", "dense_10/bias", "dense-b/a"];
  assert.deepEqual(names.toReversed().sort(compareNames), names);
});
