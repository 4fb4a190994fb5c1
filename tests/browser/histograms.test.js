import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, card, eventually, exampleLogs, exportBoard, needsExamples } from "./support/harness.js";
import { openBoard, openPage, setting, tensorboard } from "./support/harness.js";
import { ODD_HISTOGRAMS, assertClose, chartOf, colorAt, numberOf, pointAt } from "./support/media.js";
import { readout, walk, watchLabels, writeSummaries } from "./support/media.js";

const hash = "tab=histograms";
const BINS = 30;

/** Values from 0 to 30, so that each bin is 1 wide. Step n has 100 n values in the bin from 10 n. */
const peaks = (steps, logdir) =>
  writeSummaries(
    `for _, n in ipairs({ ${steps} }) do
      local limits, counts = { 1, 10 * n, 10 * n + 1, 29, 30 }, { 1, 0, 100 * n, 0, 1 }
      log(n, { tag = "peaks", histo = { min = 0, max = 30, bucket_limit = limits, bucket = counts } })
    end`,
    logdir,
  );

const valuesOf = async (page) => {
  const { Step, Bin, Count } = await readout(page);
  return [Step, Bin, Count];
};

/** How many values lie below an edge, if those of a bucket are spread evenly. */
const countBelow = (buckets, edge) =>
  buckets.reduce((sum, [left, right, count]) => {
    return sum + count * (edge <= left ? 0 : edge >= right ? 1 : (edge - left) / (right - left));
  }, 0);

/** The step, range and count of each bin of the step that is being read. */
async function readBins(chart) {
  await walk(chart, "ArrowLeft", BINS);
  return walk(chart, "ArrowRight", BINS);
}

test("the bins of mnist.lua and xor.lua are TensorBoard's buckets, shared by overlap", needsExamples, async (t) => {
  const oracle = await tensorboard();
  const page = await openBoard(t, exampleLogs(), { hash });
  for (const [tag, run] of [
    ["gradients/dense_2/kernel", "xor"],
    ["layer1/activations", "mnist/test"],
    ["layer2/weights/summaries/histogram", "mnist/test"],
  ]) {
    // TensorBoard gives the buckets of only 51 steps, but the least and greatest value of all.
    const sampled = await oracle.json("histograms/histograms", { run, tag });
    const all = await oracle.json("distributions/distributions", { run, tag });
    const values = all.flatMap(([, , quantiles]) => quantiles.map(([, value]) => value));
    const [min, max] = [Math.min(...values), Math.max(...values)];
    const edge = (bin) => min + ((max - min) * bin) / BINS;
    const chart = await chartOf(page, tag, run);

    for (const [, step, rows] of [sampled[0], sampled[5], sampled.at(-1)]) {
      // The outermost edges are the step's least and greatest value, which the buckets next to them may pass.
      const [least, greatest] = [rows[0][0], rows.at(-1)[1]];
      const buckets = rows.map(([left, right, count]) => [Math.max(left, least), Math.min(right, greatest), count]);
      const index = all.findIndex(([, other]) => other === step);
      await chart.press(index === all.length - 1 ? "End" : "Home");
      await walk(chart, "ArrowDown", index % (all.length - 1));
      const total = countBelow(buckets, Infinity);
      const below = (bin) => (bin === 0 ? 0 : bin === BINS ? total : countBelow(buckets, edge(bin)));
      (await readBins(chart)).forEach(([shownStep, range, count], bin) => {
        const [what, expected] = [`${tag}, step ${step}, bin ${bin}`, below(bin + 1) - below(bin)];
        assert.equal(numberOf(shownStep), step);
        assertClose(Number(count), expected, expected * 1e-3 + total * 1e-6, what);
        range.split(" to ").forEach((text, i) => assertClose(Number(text), edge(bin + i), (max - min) / 1000, what));
      });
    }
  }
});

test("reads the ridge or the line under the pointer, and keeps the mode in the URL", async (t) => {
  const page = await openBoard(t, peaks([1, 2]), { hash });
  const chart = await chartOf(page, "peaks");
  const [first, second] = [10.5 / BINS, 20.5 / BINS];
  // The oldest ridge stands at 0.4 of the height, and the newest, twice as tall, at the bottom.
  const places = [
    [first, 0.35],
    [first, 0.9],
    [second, 0.35],
    [second, 0.9],
  ];
  const painted = await Promise.all(places.map(async (place) => (await colorAt(chart, ...place))[3] > 0));
  assert.deepEqual(painted, [true, false, false, true]);
  await pointAt(chart, first, 0.35);
  assert.deepEqual(await valuesOf(page), ["1", "10 to 11", "100"]);
  await pointAt(chart, second, 0.65);
  assert.deepEqual(await valuesOf(page), ["2", "20 to 21", "200"]);

  await page.getByLabel("Overlay").check();
  assert.ok(await page.getByRole("tooltip").isHidden());
  await becomes(() => setting(page, "histograms.mode"), "overlay");
  const labelsOf = await watchLabels(page);
  await card(page, "peaks", "run");
  assert.deepEqual((await labelsOf(chart)).slice(-5), ["0", "50", "100", "150", "200"]);
  await pointAt(chart, second, 0.1);
  assert.deepEqual(await valuesOf(page), ["2", "20 to 21", "200"]);
  await pointAt(chart, second, 0.9);
  assert.deepEqual(await valuesOf(page), ["1", "20 to 21", "0"]);
});

test("reads bins and steps by keyboard, follows new steps, and offsets by time", async (t) => {
  const logdir = peaks([1]);
  const page = await openBoard(t, logdir, { hash });
  const labelsOf = await watchLabels(page);
  const chart = await chartOf(page, "peaks");
  assert.equal((await labelsOf(chart)).at(-1), "step 1");
  await page.getByRole("button", { name: "Expand" }).focus();
  await page.keyboard.press("Tab");
  assert.deepEqual(await valuesOf(page), ["1", "10 to 11", "100"]);
  peaks([2], logdir);
  await becomes(() => valuesOf(page), ["2", "20 to 21", "200"]);
  for (const [key, values] of [
    ["ArrowRight", ["2", "21 to 22", "0"]],
    ["ArrowUp", ["1", "21 to 22", "0"]],
    ["ArrowLeft", ["1", "20 to 21", "0"]],
    ["ArrowDown", ["2", "20 to 21", "200"]],
    ["ArrowDown", ["2", "20 to 21", "200"]],
  ]) {
    await page.keyboard.press(key);
    assert.deepEqual(await valuesOf(page), values);
  }
  await page.getByLabel("Wall").check();
  await eventually(async () => assert.match((await labelsOf(chart)).at(-1), /^\d\d:\d\d/));
});

test("a spike at one step does not flatten the others", async (t) => {
  const logdir = writeSummaries(`
    for step = 0, 40 do
      local min, max = unpack(step == 0 and { 14, 15 } or { 0, 30 })
      log(step, { tag = "bias", histo = { min = min, max = max, bucket_limit = { max }, bucket = { 3000 } } })
    end`);
  const page = await openBoard(t, logdir, { hash: `${hash}&histograms.mode=overlay` });
  const labelsOf = await watchLabels(page);
  const chart = await chartOf(page, "bias");
  assert.equal((await labelsOf(chart)).at(-1), "140");
  await chart.press("Home");
  assert.deepEqual((await readBins(chart))[14], ["0", "14 to 15", "3000"]);
});

test("draws one step, constants, huge and tiny ranges, and empty histograms; also exported", async (t) => {
  const page = await openPage(t, `${exportBoard(writeSummaries(ODD_HISTOGRAMS))}#${hash}`);
  const labelsOf = await watchLabels(page);
  for (const mode of ["Offset", "Overlay"]) {
    await page.getByRole("radio", { name: mode }).check();
    for (const [tag, total] of Object.entries({ once: 4, constant: 3, huge: 3, tiny: 3, gap: 4 })) {
      const chart = await chartOf(page, tag);
      const labels = await labelsOf(chart);
      assert.ok(labels.length >= 3 && !/NaN|∞/.test(labels), `${tag}: ${labels}`);
      await chart.press("End");
      const bins = await readBins(chart);
      assert.equal(new Set(bins.map(([, range]) => range)).size, BINS, tag);
      assert.doesNotMatch(String(bins), /NaN|∞/);
      assertClose(
        bins.reduce((sum, [, , count]) => sum + Number(count), 0),
        total,
        0.01,
        tag,
      );
    }
    assert.match(await (await card(page, "empty", "run")).innerText(), /No values/);
  }
});

test("of hundreds of cards, only those near the view have a canvas", async (t) => {
  const logdir = writeSummaries(`
    for k = 1, 300 do
      log(0, { tag = ("layer%d/h%d"):format(k % 3, k), histo = { min = 0, max = 1, bucket_limit = { 1 }, bucket = { k } } })
    end`);
  const page = await openBoard(t, logdir, { hash });
  const first = await chartOf(page, "layer0/h3");
  const last = await chartOf(page, "layer2/h299");
  await becomes(() => Promise.all([first, last].map((chart) => chart.locator("canvas").count())), [0, 1]);
  assert.equal(await page.getByRole("article").count(), 300);
  assert.ok((await page.locator("canvas").count()) <= 18);
});
