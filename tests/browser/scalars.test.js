import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, card, eventually, openBoard, setting } from "./support/harness.js";
import {
  START,
  axisLabels,
  downloadCsv,
  inkOf,
  legendRows,
  near,
  notes,
  placeIn,
  pressInChart,
  recordLabels,
  shownTags,
  tooltipRows,
  writeCurves,
} from "./support/scalars.js";

const logdir = writeCurves(`
  curves("train", 0, 100, function(step)
    return { line = step, ["wave/square"] = math.floor(step / 10) % 2, ["wave/growth"] = 10 ^ (step / 25) }
  end)
  curves("test", 0, 50, function(step) return { line = 100 - step } end, ${START + 600})
`);
const open = (t, hash, folder = logdir) => openBoard(t, folder, { hash, prepare: recordLabels });

/** Where a share of the data's range lies, given the margins of a chart. */
const xOf = (share) => (share + 0.01) / 1.02;
const yOf = (share) => (share + 0.06) / 1.12;

test("cards are grouped by scope, and groups close and cards expand", async (t) => {
  const page = await open(t);
  await card(page, "line");
  assert.deepEqual(await page.locator(".group h2").allTextContents(), ["Top level1", "wave2"]);
  assert.deepEqual(await shownTags(page), ["line", "wave/growth", "wave/square"]);

  const size = async () => (await card(page, "line")).locator("canvas").boundingBox();
  const small = await size();
  await (await card(page, "line")).getByRole("button", { name: "Expand" }).click();
  await page.getByRole("button", { name: "wave" }).click();
  for (const step of [() => {}, () => page.reload()]) {
    await step();
    await becomes(() => shownTags(page), ["line"]);
    await eventually(async () => {
      const large = await size();
      assert.ok(large.width > 2.5 * small.width && large.height > 2 * small.height);
    });
  }
});

test("runs are overlaid in their colours, and the tooltip has them all", async (t) => {
  const page = await open(t, "smoothing=0");
  const line = await card(page, "line");
  assert.deepEqual(await legendRows(line), [
    ["test", "50", "step 50"],
    ["train", "100", "step 100"],
  ]);
  const [train, test] = [await inkOf(line, "train"), await inkOf(line, "test")];
  assert.ok(near(train, xOf(0.3), yOf(0.3)).length > 0 && near(train, xOf(0.3), yOf(0.7)).length === 0);
  assert.ok(near(test, xOf(0.3), yOf(0.7)).length > 0 && near(test, xOf(0.3), yOf(0.3)).length === 0);

  await page.mouse.move(...(await placeIn(line, xOf(0.3), yOf(0.35))));
  await becomes(
    () => tooltipRows(page),
    [
      ["test", "70", "30", "2023-11-14 22:24:20", "1 min"],
      ["train", "30", "30", "2023-11-14 22:14:20", "1 min"],
    ],
  );
  assert.equal(await page.locator(".tooltip .current td").first().textContent(), "train");
  await page.mouse.move(0, 0);
  await page.getByRole("tooltip").waitFor({ state: "hidden" });
});

test("the keyboard reads points", async (t) => {
  const page = await open(t, "smoothing=0.5");
  const current = async () => (await page.locator(".tooltip .current td").allTextContents()).slice(0, 4);
  await (await card(page, "line")).getByRole("button", { name: "Expand" }).focus();
  for (const [key, expected] of [
    ["Tab", ["test", "51", "50", "50"]],
    ["Home", ["test", "100", "100", "0"]],
    ["ArrowRight", ["test", "99.333", "99", "1"]],
    ["ArrowDown", ["train", "0.66667", "1", "1"]],
    ["End", ["train", "99", "100", "100"]],
    ["PageUp", ["train", "88", "89", "89"]],
    ["ArrowLeft", ["train", "87", "88", "88"]],
  ]) {
    await page.keyboard.press(key);
    assert.deepEqual(await current(), expected, key);
  }
  await page.keyboard.press("Escape");
  assert.ok(await page.getByRole("tooltip").isHidden());
});

test("the slider smooths, with the raw curve faint behind", async (t) => {
  const page = await open(t);
  const square = await card(page, "wave/square");
  const opacityAt = async (x, y) =>
    Math.max(0, ...near(await inkOf(square, "train"), x, y).map((pixel) => pixel.opacity));
  await page.getByRole("slider", { name: "Smoothing" }).fill("0.99");
  await eventually(async () => assert.ok((await opacityAt(xOf(0.95), yOf(0.49))) > 0.7));
  const raw = await opacityAt(xOf(0.95), yOf(1));
  assert.ok(raw > 0.1 && raw < 0.5, `${raw}`);
  await becomes(() => setting(page, "smoothing"), "0.99");

  await page.getByRole("spinbutton", { name: "Smoothing value" }).fill("-3");
  await page.keyboard.press("Enter");
  await becomes(() => opacityAt(xOf(0.95), yOf(0.49)), 0);
  assert.ok((await opacityAt(xOf(0.95), yOf(1))) > 0.7);
  await becomes(() => setting(page, "smoothing"), "0");
});

test("the axes show steps, relative or wall time, and a log scale", async (t) => {
  const page = await open(t, "smoothing=0&fit=full");
  const [line, growth] = [await card(page, "line"), await card(page, "wave/growth")];
  const horizontal = async () => (await axisLabels(line)).x;
  assert.deepEqual(await horizontal(), ["0", "20", "40", "60", "80", "100"]);
  await page.getByRole("radio", { name: "Relative" }).check();
  await becomes(horizontal, ["0 s", "1 min", "2 min", "3 min"]);
  assert.ok(near(await inkOf(line, "test"), xOf(0), yOf(1)).length > 0);
  await page.getByRole("radio", { name: "Wall" }).check();
  await becomes(horizontal, ["22:14", "2023-11-14", "22:16", "22:18", "22:20", "22:22", "22:24"]);
  assert.ok(near(await inkOf(line, "test"), xOf(6 / 7), yOf(1)).length > 0);

  await page.getByRole("checkbox", { name: "Log scale" }).check();
  await becomes(async () => (await axisLabels(growth)).y, ["1", "10", "100", "1000", "10000"]);
  assert.ok(near(await inkOf(growth, "train"), xOf(0.4), yOf(0.4)).length > 0);
  await becomes(() => notes(line), ["○ Zero or less, first at step 0"]);
});

test("dragging zooms, the URL keeps the zoom, and it can be reset", async (t) => {
  const page = await open(t, "smoothing=0&hide=test");
  const line = await card(page, "line");
  const whole = await axisLabels(line);
  async function drag(from, to) {
    await page.mouse.move(...(await placeIn(line, ...from)));
    await page.mouse.down();
    await page.mouse.move(...(await placeIn(line, ...to)), { steps: 3 });
    await page.mouse.up();
  }
  await drag([xOf(0.18), 0.5], [xOf(0.42), 0.5]);
  const zoomed = { x: ["20", "25", "30", "35", "40"], y: ["20", "25", "30", "35", "40"] };
  await becomes(() => axisLabels(line), zoomed);
  await page.reload();
  await becomes(() => axisLabels(line), zoomed);
  await line.getByRole("button", { name: "Reset zoom" }).click();
  await becomes(() => axisLabels(line), whole);
  assert.equal(await setting(page, "zoom.line"), null);

  await drag([xOf(0.18), yOf(0.58)], [xOf(0.42), yOf(0.82)]);
  await becomes(() => axisLabels(line), { x: zoomed.x, y: ["60", "65", "70", "75", "80"] });
  await page.mouse.dblclick(...(await placeIn(line, 0.5, 0.5)));
  await becomes(() => axisLabels(line), whole);

  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await eventually(async () => assert.match(await setting(page, "zoom.line"), /^step,1\d\.\d+,8\d\.\d+$/));
});

test("the keyboard zooms and pans", async (t) => {
  const page = await open(t, "hide=test");
  for (const [keys, zoom] of [
    [["Home", "+"], "step,-0.5,50.5"],
    [["Shift+ArrowRight"], "step,12.25,63.25"],
    [["End"], "step,50,101"],
    [["-"], null],
    [["+", "0"], null],
  ]) {
    for (const key of keys) await pressInChart(page, "line", key);
    await becomes(() => setting(page, "zoom.line"), zoom);
  }
});

test("odd values are drawn or marked", async (t) => {
  const odd = writeCurves(`
    curves("a", 0, 100, function(step)
      return {
        broken = ({ [20] = 0 / 0, [50] = 1 / 0, [80] = -1 / 0 })[step] or step,
        constant = 0.5, huge = (step - 50) * 6e36, negative = -1 - step, single = step == 7 and 3 or nil, void = 0 / 0,
      }
    end)
  `);
  const page = await open(t, "smoothing=0", odd);
  const isInked = async (tag, x, y) => near(await inkOf(await card(page, tag), "a"), x, y).length > 0;
  const broken = await card(page, "broken");
  assert.deepEqual(await notes(broken), ["✕ NaN, first at step 20", "▲ ∞, first at step 50", "▼ -∞, first at step 80"]);
  assert.ok((await isInked("broken", xOf(0.5), 0.98)) && (await isInked("broken", xOf(0.8), 0.02)));
  assert.ok(await isInked("void", xOf(0), 0.5));
  assert.ok(await isInked("single", 0.5, 0.5));
  assert.ok(await isInked("constant", 0.3, 0.5));
  assert.ok(await isInked("huge", xOf(0.9), yOf(0.9)));
  assert.deepEqual((await axisLabels(await card(page, "huge"))).y.slice(0, 2), ["-3e38", "-2e38"]);
  await pressInChart(page, "void", "End");
  assert.deepEqual((await tooltipRows(page))[0].slice(0, 3), ["a", "NaN", "100"]);

  await page.getByRole("checkbox", { name: "Log scale" }).check();
  await becomes(async () => notes(await card(page, "negative")), ["Linear scale, since no value is above zero"]);
  assert.ok(await isInked("negative", xOf(0.1), yOf(0.9)));
});

test("a long curve keeps its spike, and its CSV has every point", async (t) => {
  const long = writeCurves(`
    curves("=a,b", 0, 9999, function(step) return { ["@x/y"] = step == 7001 and 50 or step == 3 and 0 / 0 or step % 2 } end)
    curves("c", 5, 5, function() return { ["@x/y"] = 0.25 } end)
  `);
  const page = await open(t, "", long);
  const found = await card(page, "@x/y");
  assert.deepEqual(await notes(found), ["✕ NaN, first at step 3", "Thinned; highs and lows are kept"]);
  assert.ok(near(await inkOf(found, "=a,b"), xOf(0.7), yOf(0.98)).length > 0);

  const valueAt = (step) => (step === 7001 ? 50 : step === 3 ? "nan" : step % 2);
  const rows = Array.from({ length: 10000 }, (_, step) => `"'=a,b",'@x/y,${step},${START + 2 * step},${valueAt(step)}`);
  const text = ["run,tag,step,wall_time,value", ...rows, `c,'@x/y,5,${START + 10},0.25`, ""].join("\r\n");
  assert.deepEqual(await downloadCsv(page, found), { name: "_x_y.csv", text });
});

test("of 1,000 tags, only those in view are loaded and drawn", async (t) => {
  const many = writeCurves(`
    curves("a", 0, 1, function(step)
      local values = {}
      for k = 1, 1000 do values[("layer%d/v%d"):format(k <= 200 and 0 or k % 10 + 1, k)] = k + step end
      return values
    end)
  `);
  const page = await open(t, "", many);
  const requests = () =>
    page.evaluate(() => performance.getEntries().filter(({ name }) => name.includes("data/scalars")).length);
  await card(page, "layer0/v1");
  assert.deepEqual(await legendRows(await card(page, "layer10/v999")), [["a", "1000", "step 1"]]);
  assert.ok((await requests()) < 50);
  assert.equal(await page.locator('[data-tag="layer0/v1"] canvas').count(), 0);
  await page.getByRole("button", { name: "Show more (80 left)" }).click();
  assert.deepEqual(await legendRows(await card(page, "layer0/v200")), [["a", "201", "step 1"]]);
  assert.equal(await page.locator(".card").count(), 1000);
});

test("of 100 runs, the tooltip has those near the pointer", async (t) => {
  const many = writeCurves(`for k = 1, 100 do curves("run" .. k, 0, 9, function() return { level = k } end) end`);
  const page = await open(t, "", many);
  const level = await card(page, "level");
  await page.mouse.move(...(await placeIn(level, 0.5, yOf(49 / 99))));
  await becomes(() => page.locator(".tooltip caption").textContent(), "Runs 45 to 56 of 100, highest first");
  assert.equal(await page.locator(".tooltip .current td").first().textContent(), "run50");
  assert.deepEqual(
    (await legendRows(level)).map(([run]) => run),
    ["run1", "run2", "run3", "run4"],
  );
  assert.equal(await level.locator("caption").textContent(), "and 96 more runs");
});
