// The page while the logs change, and while the server comes and goes.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  becomes,
  card,
  openBoard,
  openPage,
  setting,
  startBoard,
  temporaryFolder,
  writeLog,
} from "./support/harness.js";
import {
  START,
  axisLabels,
  colorOf,
  legendRows,
  pressInChart,
  recordLabels,
  tooltipRows,
  writeCurves,
} from "./support/scalars.js";

const steps = (run, first, last) => `curves("${run}", ${first}, ${last}, function(step) return { loss = step } end)`;
const legend = async (page, tag = "loss") => legendRows(await card(page, tag));
const currentTab = (page) => page.getByRole("tab", { selected: true }).textContent();

test("new data keeps the scroll position, the focus and the zoom", async (t) => {
  const manyTags = (first, last) => `
    curves("train", ${first}, ${last}, function(step)
      local values = {}
      for k = 1, 30 do values["v" .. k] = step end
      return values
    end)`;
  const logdir = writeCurves(manyTags(0, 100));
  const page = await openBoard(t, logdir, { hash: "zoom.v20=step,20,40", prepare: recordLabels });
  await pressInChart(page, "v20", "ArrowLeft");
  const state = async () => ({
    scroll: await page.locator(".view").evaluate((view) => view.scrollTop),
    focus: await page.evaluate(() => document.activeElement.ariaLabel),
    labels: await axisLabels(await card(page, "v20")),
    tooltip: await tooltipRows(page),
  });
  const before = await state();
  assert.ok(before.scroll > 0 && before.focus === "Chart of v20" && before.tooltip[0][3] === "39");
  writeCurves(manyTags(101, 200), logdir);
  await becomes(() => legend(page, "v20"), [["train", "200", "step 200"]]);
  assert.deepEqual(await state(), before);

  await page.getByLabel("Smoothing value").fill("0.12");
  writeCurves(manyTags(201, 202), logdir);
  await becomes(() => legend(page, "v20"), [["train", "202", "step 202"]]);
  assert.equal(await page.evaluate(() => document.activeElement.value), "0.12");
});

test("a run keeps its colour when others come and go, are filtered, and after a reload", async (t) => {
  const logdir = writeCurves(steps("test", 0, 1) + steps("train", 0, 1));
  const page = await openBoard(t, logdir);
  const color = await colorOf(page, "train");
  const others = [await colorOf(page, "test")];
  writeCurves(`curves("an older run", 0, 1, function() return { loss = 1 } end, ${START - 1000})`, logdir);
  others.push(await colorOf(page, "an older run"));
  assert.equal(new Set([color, ...others]).size, 3);
  rmSync(join(logdir, "test"), { recursive: true });
  await becomes(async () => (await legend(page)).map(([run]) => run), ["an older run", "train"]);
  await page.getByLabel("Filter runs").fill("train");
  assert.equal(await colorOf(page, "train"), color);
  await page.reload();
  assert.equal(await colorOf(page, "train"), color);
});

test("an empty folder and empty tabs give advice that works", async (t) => {
  const logdir = temporaryFolder();
  const page = await openBoard(t, logdir);
  await page.getByRole("heading", { name: "No runs yet" }).waitFor();
  assert.ok((await page.locator(".message").textContent()).includes(`no event files in ${logdir}`));

  const tabs = ["Scalars", "Images", "Audio", "Text", "Distributions", "Histograms", "Graphs"];
  assert.deepEqual(await page.getByRole("tab").allTextContents(), tabs);
  const examples = [];
  for (const name of tabs) {
    await page.getByRole("tab", { name }).click();
    examples.push(await page.locator(".message pre").textContent());
  }
  const setup = `local sess, step, loss, weights = cg.Session(), 1, cg.constant(1), cg.ones({ 3 })
    local images, samples = cg.ones({ 1, 2, 2, 1 }), cg.zeros({ 1, 100 })`;
  writeLog([setup, ...examples.map((example) => `${example}\nwriter:close()`)].join("\n"));
  await becomes(() => page.locator(".without-data").count(), 0);
  assert.equal(await page.locator(".message").count(), 0);
});

test("a folder that is missing is named, and waited for", async (t) => {
  const logdir = join(temporaryFolder(), "later");
  const page = await openBoard(t, logdir);
  assert.equal(await page.locator(".notices li").innerText(), `there is no folder '${logdir}' yet`);
  writeCurves(steps("train", 0, 9), logdir);
  assert.deepEqual(await legend(page), [["train", "9", "step 9"]]);
  assert.ok(await page.locator(".notices").isHidden());
});

test("the first tab with data opens, and stays once it is in use", async (t) => {
  const write = (summary, logdir) =>
    writeLog(`cg.summary.FileWriter(logdir):add_summary(cg.Session():run(cg.summary.${summary}), 1)`, logdir);
  const logdir = write(`histogram("h", cg.ones({ 2 }))`);
  const page = await openBoard(t, logdir);
  await becomes(() => currentTab(page), "Distributions");
  write(`text("t", cg.constant("words"))`, join(logdir, "b"));
  await becomes(() => currentTab(page), "Text");
  await page.locator(".card h3").click();
  await becomes(() => setting(page, "tab"), "text");
  writeCurves(steps("c", 0, 1), logdir);
  await page.getByRole("checkbox", { name: "c", exact: true }).waitFor();
  assert.equal(await currentTab(page), "Text");
  await page.getByRole("tab", { name: "Images" }).click();
  await page.getByRole("heading", { name: "No images" }).waitFor();
});

test("a damaged file has a notice, and its start is shown", async (t) => {
  const logdir = writeCurves(steps("<b>train", 0, 9));
  const folder = join(logdir, "<b>train");
  const file = join(folder, readdirSync(folder)[0]);
  const bytes = readFileSync(file);
  bytes[bytes.length - 6] ^= 1;
  writeFileSync(file, bytes);
  const page = await openBoard(t, logdir);
  assert.deepEqual(await legend(page), [["<b>train", "8", "step 8"]]);
  await page.getByText("1 notice about the log files").waitFor();
  assert.match(await page.locator(".notices li").innerText(), /^<b>train: .*events\.out\.tfevents.* at byte \d+/);
  rmSync(folder, { recursive: true });
  await page.locator(".notices").waitFor({ state: "hidden" });
});

test("the page says when the server is gone, and carries on when it is back", async (t) => {
  const logdir = writeCurves(steps("train", 0, 9) + `cg.summary.FileWriter(logdir .. "/train", cg.constant(1).graph)`);
  let server = await startBoard(logdir);
  const page = await openPage(t, server.url, { allow: /net::ERR_/ });
  t.after(() => server.stop());
  async function whileGone(action) {
    await server.stop();
    await becomes(() => page.locator(".status").textContent(), "Offline");
    assert.match(await page.locator(".outage").innerText(), /The server does not answer/);
    await action();
    server = await startBoard(logdir, new URL(server.url).port);
    await becomes(() => page.locator(".status").textContent(), "Live");
  }

  await card(page, "loss");
  await whileGone(async () => {
    assert.deepEqual(await legend(page), [["train", "9", "step 9"]]);
    writeCurves(steps("train", 10, 12), logdir);
  });
  await becomes(() => legend(page), [["train", "12", "step 12"]]);
  assert.ok(await page.locator(".outage").isHidden());

  await whileGone(async () => {
    await page.getByRole("tab", { name: "Graphs" }).click();
    await page.getByText("Graphs could not be opened").waitFor();
  });
  await page.locator('.view[data-view="graphs"]').waitFor();
});

test("settings take effect while new data is on its way", async (t) => {
  const logdir = writeCurves(steps("train", 0, 100));
  const page = await openBoard(t, logdir, { prepare: recordLabels });
  const loss = await card(page, "loss");
  let release;
  let isHeld = false;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(/data\/scalars/, async (route) => {
    isHeld = true;
    await released;
    await route.continue();
  });
  writeCurves(steps("train", 101, 102), logdir);
  await becomes(() => isHeld, true);
  await page.getByRole("radio", { name: "Relative" }).check();
  await becomes(async () => (await axisLabels(loss)).x[0], "0 s");
  release();
  await becomes(() => legend(page), [["train", "102", "step 102"]]);
});
