// The Scalars tab beside real TensorBoard, on the logs of mnist.lua and xor.lua.

import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, card, exampleLogs, needsExamples, openBoard, tensorboard } from "./support/harness.js";
import { downloadCsv, legendRows, pressInChart, shownTags, tooltipRows } from "./support/scalars.js";

/** The page shows five digits. */
function assertShows(text, expected, what) {
  assert.ok(Math.abs(Number(text) - expected) <= Math.abs(expected) * 5.1e-5, `${what}: ${text} for ${expected}`);
}

/** What TensorBoard's smoothing amounts to: a mean whose weights fall off into the past. */
function smoothedAt(values, index, weight = 0.6) {
  const weights = values.slice(0, index + 1).map((_, i) => weight ** (index - i));
  return weights.reduce((sum, part, i) => sum + part * values[i], 0) / weights.reduce((sum, part) => sum + part);
}

test("each card has TensorBoard's runs, steps, times and values", needsExamples, async (t) => {
  const oracle = await tensorboard();
  const tagsByRun = await oracle.json("scalars/tags");
  const runs = Object.keys(tagsByRun).sort();
  assert.deepEqual(runs, ["mnist/test", "mnist/train", "xor"]);
  const tags = [...new Set(Object.values(tagsByRun).flatMap(Object.keys))].sort();
  const page = await openBoard(t, exampleLogs());
  await becomes(async () => (await shownTags(page)).sort(), tags);

  for (const tag of tags) {
    const expected = new Map();
    for (const run of runs.filter((name) => tag in tagsByRun[name])) {
      expected.set(run, await oracle.json("scalars/scalars", { run, tag }));
    }
    const found = await card(page, tag);

    const legend = await legendRows(found);
    assert.deepEqual(
      legend.map(([run]) => run),
      [...expected.keys()],
    );
    for (const [run, value, step] of legend) {
      assertShows(value, expected.get(run).at(-1)[2], `${run} ${tag}`);
      assert.equal(step, `step ${expected.get(run).at(-1)[1]}`);
    }

    for (const keys of [
      ["Home", "ArrowRight"],
      ["End", "PageUp"],
    ]) {
      await pressInChart(page, tag, ...keys);
      const rows = await tooltipRows(page);
      assert.equal(rows.length, expected.size);
      for (const [run, smoothed, value, step, time] of rows) {
        const points = expected.get(run);
        const index = points.findIndex((point) => point[1] === Number(step));
        assertShows(value, points[index][2], `${run} ${tag} at ${step}`);
        assertShows(
          smoothed,
          smoothedAt(
            points.map((point) => point[2]),
            index,
          ),
          `${run} ${tag} smoothed at ${step}`,
        );
        assert.equal(time, new Date(points[index][0] * 1000).toISOString().slice(0, 19).replace("T", " "));
      }
    }

    const lines = (await downloadCsv(page, found)).text.trim().split("\r\n").slice(1);
    assert.deepEqual(
      lines.map((line) => line.split(",").map((field, i) => (i < 2 ? field : Number(field)))),
      [...expected].flatMap(([run, points]) => points.map(([time, step, value]) => [run, tag, step, time, value])),
    );
  }
});
