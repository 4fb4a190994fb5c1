import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, card, exportBoard, openBoard, openPage } from "./support/harness.js";
import { START, legendRows, notes, pressInChart, tooltipRows, writeCurves } from "./support/scalars.js";

const THINNED = ["Thinned; highs and lows are kept"];
const ZOOMED = "smoothing=0&zoom.x=step,5000,5010";
const rising = () => writeCurves(`curves("a", 0, 9999, function(step) return { x = step } end)`);

/** The values of the last three points in view. */
async function lastInView(page) {
  const values = [];
  await pressInChart(page, "x", "Escape", "ArrowLeft");
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowRight"]) {
    await page.keyboard.press(key);
    values.push((await tooltipRows(page))[0][1]);
  }
  return values;
}

test("zooming into a thinned curve shows every point, which are read again only if they change", async (t) => {
  const logdir = rising();
  const page = await openBoard(t, logdir, { hash: ZOOMED });
  const found = await card(page, "x");
  const readings = () => page.evaluate(() => performance.getEntries().filter(({ name }) => /all=1/.test(name)).length);
  assert.deepEqual(await notes(found), []);
  assert.deepEqual(await lastInView(page), ["5008", "5009", "5010"]);

  writeCurves(`curves("a", 10000, 10099, function(step) return { x = step } end)`, logdir);
  await becomes(() => legendRows(found), [["a", "10099", "step 10,099"]]);
  assert.deepEqual(await lastInView(page), ["5008", "5009", "5010"]);
  assert.equal(await readings(), 1);

  writeCurves(`curves("a", 5009, 9000, function(step) return { x = -step } end, ${START + 1e5})`, logdir);
  await becomes(() => legendRows(found), [["a", "-9000", "step 9,000"]]);
  assert.deepEqual(await lastInView(page), ["5008", "-5009", "-5010"]);

  await pressInChart(page, "x", "0");
  await becomes(() => notes(found), THINNED);
});

test("an export stays thinned, and says so", async (t) => {
  const page = await openPage(t, `${exportBoard(rising())}#${ZOOMED}`);
  assert.deepEqual(await notes(await card(page, "x")), THINNED);
});
