// Writing scalars, and reading the Scalars tab as a user sees it.

import { readFileSync } from "node:fs";
import { card } from "./pages.js";
import { writeLog } from "./processes.js";

/** 2023-11-14 22:13:20 UTC */
export const START = 1_700_000_000;

const PRELUDE = `
local EventFile = require("cg.summary.event_file")
local function curves(run, first, last, values_at, start)
  local file = EventFile(logdir .. "/" .. run, "." .. first)
  for step = first, last do
    local values = {}
    for tag, value in pairs(values_at(step)) do table.insert(values, { tag = tag, simple_value = value }) end
    local summary = cg.Summary({ value = values }):SerializeToString()
    file:append({ step = step, wall_time = (start or ${START}) + 2 * step, summary = summary })
  end
end
`;

/**
 * Like `writeLog`. The code can call `curves(run, first_step, last_step, values_at, start_time?)`, where
 * `values_at(step)` gives values by tag. A step takes two seconds.
 */
export function writeCurves(code, logdir) {
  return writeLog(PRELUDE + code, logdir);
}

const cellsOf = (rows) => rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));

export const tooltipRows = (page) => cellsOf(page.getByRole("tooltip").locator("tbody tr"));
export const legendRows = (found) => cellsOf(found.locator(".scalar-legend tr"));
export const notes = (found) => found.locator(".scalar-notes li").allTextContents();
export const shownTags = (page) => page.locator(".card h3").allTextContents();

/** Gives a tag's chart the keyboard's focus, and presses keys. */
export async function pressInChart(page, tag, ...keys) {
  await (await card(page, tag)).getByRole("application").focus();
  for (const key of keys) await page.keyboard.press(key);
}

/** The window's coordinates of a place in a chart, from (0, 0) at the bottom left to (1, 1). */
export async function placeIn(found, x, y) {
  const box = await found.locator(".u-over").boundingBox();
  return [box.x + x * box.width, box.y + (1 - y) * box.height];
}

export async function downloadCsv(page, found) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    found.getByRole("button", { name: "Download CSV" }).click(),
  ]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

export function colorOf(page, run) {
  const box = page.getByRole("checkbox", { name: run, exact: true });
  return box.evaluate((input) => getComputedStyle(input).borderColor);
}

/** For `openPage`'s `prepare`: notes on each canvas the labels that it shows, for `axisLabels`. */
export function recordLabels() {
  const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...args) {
    this.canvas.labels = { x: [], y: [] };
    clearRect.apply(this, args);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, ...args) {
    this.canvas.labels?.[this.textAlign === "center" ? "x" : "y"].push(text);
    fillText.call(this, text, ...args);
  };
}

export const axisLabels = (found) => found.locator("canvas").evaluate((canvas) => canvas.labels);

/** The pixels of a chart that have a run's colour, as places like those of `placeIn`, with their opacity. */
export async function inkOf(found, run) {
  const color = (await colorOf(found.page(), run)).match(/\d+/g).map(Number);
  return found.locator("canvas").evaluate((canvas, color) => {
    const whole = canvas.getBoundingClientRect();
    const area = canvas.parentElement.querySelector(".u-over").getBoundingClientRect();
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const ink = [];
    for (let i = 0; i < data.length / 4; i++) {
      if (data[4 * i + 3] < 25 || color.some((part, k) => Math.abs(data[4 * i + k] - part) > 12)) continue;
      const x = (whole.left + (i % width) + 0.5 - area.left) / area.width;
      const y = (area.bottom - whole.top - Math.floor(i / width) - 0.5) / area.height;
      ink.push({ x, y, opacity: data[4 * i + 3] / 255 });
    }
    return ink;
  }, color);
}

export const near = (ink, x, y) => ink.filter((pixel) => Math.hypot(pixel.x - x, pixel.y - y) < 0.025);
