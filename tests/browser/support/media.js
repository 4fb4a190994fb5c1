// What the tests of the Images, Audio, Text, Distributions and Histograms tabs share.

import assert from "node:assert/strict";
import { card, eventually, writeLog } from "./harness.js";
import { axisLabels, recordLabels } from "./scalars.js";

/** Like `writeLog`, with `log(step, summary)`, which takes a summary op or one value of a cg.Summary. */
export function writeSummaries(code, logdir) {
  return writeLog(
    `local writer = cg.summary.FileWriter(logdir .. "/run")
    local function log(step, summary)
      writer:add_summary(getmetatable(summary) and cg.Session():run(summary) or cg.Summary({ summary }), step)
      cg.reset_default_graph()
    end
    ${code}`,
    logdir,
  );
}

/** The bytes of an image or audio element's file. */
export async function bytesOf(locator) {
  return Buffer.from(await (await fetch(await locator.evaluate((node) => node.src))).arrayBuffer());
}

export const stepOf = (found) => found.locator(".step-slider strong").textContent();

export async function chartOf(page, tag, run = "run") {
  return (await card(page, tag, run)).getByRole("application");
}

/** The tooltip's rows by their names, and its caption as `time`. */
export function readout(page) {
  return page.getByRole("tooltip").evaluate((tooltip) => ({
    ...Object.fromEntries([...tooltip.querySelectorAll("tr")].map((row) => [...row.cells].map((c) => c.textContent))),
    time: tooltip.querySelector("caption").textContent,
  }));
}

/** Presses a key many times in one go, and gives the tooltip's values as they were before each press. */
export function walk(chart, key, length) {
  return chart.evaluate(
    (node, { key, length }) =>
      Array.from({ length }, () => {
        const cells = [...document.querySelectorAll("[role=tooltip] td")].map((cell) => cell.textContent);
        node.dispatchEvent(new KeyboardEvent("keydown", { key }));
        return cells;
      }),
    { key, length },
  );
}

export const numberOf = (text) => Number(text.replaceAll(",", ""));

/** Moves the pointer to shares of a chart's width and height, from the top left. */
export async function pointAt(chart, x, y) {
  const area = chart.locator(".u-over");
  const { width, height } = await area.boundingBox();
  await area.hover({ position: { x: x * width, y: y * height } });
}

/**
 * The colour of a chart at shares of its width and height, as [red, green, blue, alpha]. Of the pixels next to
 * each other there, it is the clearest, and so no line of the grid.
 */
export function colorAt(chart, x, y) {
  return chart.evaluate(
    (node, [x, y]) => {
      const canvas = node.querySelector("canvas");
      const [whole, area] = [canvas, node.querySelector(".u-over")].map((part) => part.getBoundingClientRect());
      const [left, top] = [area.left - whole.left + x * area.width, area.top - whole.top + y * area.height];
      const { data } = canvas.getContext("2d").getImageData(left - 1, top - 1, 3, 3);
      return [0, 16, 32].map((at) => [...data.slice(at, at + 4)]).sort((a, b) => a[3] - b[3])[0];
    },
    [x, y],
  );
}

/** Reloads the page. Gives a function for a chart's labels: those along x, and then those along y. */
export async function watchLabels(page) {
  await page.addInitScript(recordLabels);
  await page.reload();
  return async (chart) => Object.values(await axisLabels(chart)).flat();
}

export function assertClose(actual, expected, tolerance, what) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what}: ${actual} is not ${expected} ± ${tolerance}`);
}

/** Waits for a card that new data brings. What was logged before it has then reached the page too. */
export async function liveUpdate(page, tag) {
  await eventually(async () => assert.equal(await page.locator(`article[data-tag="${tag}"]`).count(), 1));
  await card(page, tag, "run");
}

/** Histograms that are hard to draw, for `writeSummaries`. */
export const ODD_HISTOGRAMS = `
  local function histogram(name, values) return cg.summary.histogram(name, cg.constant(values, cg.float64)) end
  log(7, histogram("once", { 1, 2, 2, 3 }))
  for step = 0, 4 do
    log(step, histogram("constant", { 3, 3, 3 }))
    log(step, histogram("huge", { -1.7e308, 1e19, 1.7e308 }))
    log(step, histogram("tiny", { 1e-30, 2e-30, 3e-30 }))
    log(step, cg.summary.histogram("empty", cg.zeros({ 0 })))
    log(step, step == 2 and cg.summary.histogram("gap", cg.zeros({ 0 })) or histogram("gap", { 50, 51, 52, 53 }))
  end`;
