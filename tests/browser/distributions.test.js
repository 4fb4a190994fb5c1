import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, card, eventually, exampleLogs, exportBoard, needsExamples } from "./support/harness.js";
import { openBoard, openPage, setting, tensorboard } from "./support/harness.js";
import { ODD_HISTOGRAMS, assertClose, chartOf, colorAt, numberOf, pointAt } from "./support/media.js";
import { readout, walk, watchLabels, writeSummaries } from "./support/media.js";

const hash = "tab=distributions";
const NAMES = ["Minimum", "7%", "16%", "31%", "Median", "69%", "84%", "93%", "Maximum"];

/** Values spread evenly from 0 to 100. */
const uniform = (steps, logdir) =>
  writeSummaries(
    `for _, step in ipairs({ ${steps} }) do log(step, cg.summary.histogram("even", cg.range(0, 100.01, 0.1))) end`,
    logdir,
  );

test("the tooltip has TensorBoard's nine quantiles for mnist.lua and xor.lua", needsExamples, async (t) => {
  const oracle = await tensorboard();
  const page = await openBoard(t, exampleLogs(), { hash });
  for (const [tag, run] of [
    ["gradients/dense_2/kernel", "xor"],
    ["layer1/activations", "mnist/train"],
    ["layer1/biases/summaries/histogram", "mnist/test"],
    ["weights/dense_1/bias", "xor"],
  ]) {
    const steps = await oracle.json("distributions/distributions", { run, tag });
    const chart = await chartOf(page, tag, run);
    await chart.press("End");
    const [lastTime, lastStep] = steps.at(-1);
    const { Step, time, ...rows } = await readout(page);
    assert.deepEqual([numberOf(Step), Object.keys(rows).reverse()], [lastStep, NAMES]);
    assert.equal(time.slice(0, 19), new Date(lastTime * 1000).toISOString().slice(0, 19).replace("T", " "));

    // Of more than 500 steps, each board keeps its own choice.
    const expected = new Map(steps.map(([, step, quantiles]) => [step, quantiles.map(([, value]) => value)]));
    const shown = await walk(chart, "ArrowLeft", 40);
    await chart.press("Home");
    shown.push(...(await walk(chart, "ArrowRight", 40)));
    const common = shown.filter(([step]) => expected.has(numberOf(step)));
    assert.ok(new Set(common.map(([step]) => step)).size >= (run === "mnist/train" ? 20 : 80));
    for (const [step, ...texts] of common) {
      expected.get(numberOf(step)).forEach((value, rank) => {
        assertClose(Number(texts.at(-1 - rank)), value, Math.abs(value) * 1e-4, `${tag}, step ${step}, ${NAMES[rank]}`);
      });
    }

    await pointAt(chart, 0.5, 0.5);
    assertClose(numberOf((await readout(page)).Step), lastStep / 2, lastStep / 50, "the step in the middle");
  }
});

test("paints bands that darken towards the median, in the run's colour of each theme", async (t) => {
  const page = await openBoard(t, uniform([0, 10]), { hash });
  const chart = await chartOf(page, "even");
  // The axis has a margin of 5% at each end.
  const colorOf = (value) => colorAt(chart, 0.55, 1 - (value + 5) / 110);
  const alphas = (values) => Promise.all(values.map(async (value) => (await colorOf(value))[3]));
  const below = await alphas([-3, 3, 11, 24, 42]);
  assert.ok(below[0] === 0 && below.every((alpha, i) => i === 0 || alpha > below[i - 1]), String(below));
  assert.deepEqual(await alphas([103, 97, 89, 76, 58]), below);

  const colors = new Set();
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await eventually(async () => {
      const color = await page.locator(".card .swatch").evaluate((node) => node.style.backgroundColor);
      assert.ok(!colors.has(color));
      const painted = await colorOf(42);
      color.match(/\d+/g).forEach((channel, i) => assertClose(painted[i], Number(channel), 4, "a channel"));
      colors.add(color);
    });
  }
});

test("has three axes, kept in the URL, and follows new steps while one is read by keyboard", async (t) => {
  const logdir = uniform([0, 10, 20]);
  const page = await openBoard(t, logdir, { hash });
  const labelsOf = await watchLabels(page);
  const chart = await chartOf(page, "even");
  const hasLabel = (pattern) => eventually(async () => assert.match((await labelsOf(chart)).join("|"), pattern));
  await hasLabel(/^0\|5\|10\|15\|20\|/);

  await page.getByRole("button", { name: "Expand" }).focus();
  await page.keyboard.press("Tab");
  assert.equal((await readout(page)).Step, "20");
  assert.equal(await chart.evaluate((node) => getComputedStyle(node).outlineStyle), "solid");
  await page.keyboard.press("ArrowLeft");
  uniform([500], logdir);
  await hasLabel(/\|400\|/);
  assert.equal((await readout(page)).Step, "10");
  await page.keyboard.press("Escape");
  assert.ok(await page.getByRole("tooltip").isHidden());

  await page.getByLabel("Relative").check();
  await hasLabel(/\d m?s\|/);
  await page.getByLabel("Wall").check();
  await becomes(() => setting(page, "axis"), "wall");
  await page.reload();
  await hasLabel(/\d\d:\d\d/);
});

test("draws one step, constants, huge and tiny ranges, and gaps; also exported", async (t) => {
  const page = await openPage(t, `${exportBoard(writeSummaries(ODD_HISTOGRAMS))}#${hash}`);
  const ranges = { once: ["1", "3"], constant: ["3", "3"], huge: ["-1.7e308", "1.7e308"], tiny: ["1e-30", "3e-30"] };
  for (const [tag, range] of Object.entries(ranges)) {
    const chart = await chartOf(page, tag);
    await chart.press("End");
    const { Minimum, Maximum } = await readout(page);
    assert.deepEqual([Minimum, Maximum], range);
    if (tag !== "constant") assert.ok((await colorAt(chart, 0.5, 0.3))[3] > 0, tag);
  }
  const gap = await chartOf(page, "gap");
  const isPainted = async (x) => (await colorAt(gap, x, 0.4))[3] > 0;
  assert.deepEqual(await Promise.all([0.1, 0.45, 0.9].map(isPainted)), [true, false, true]);
  await pointAt(gap, 0.5, 0.5);
  assert.equal((await readout(page)).Values, "none");
  assert.match(await (await card(page, "empty", "run")).innerText(), /No values/);
});
