// Filters, the URL, the keyboard, themes and narrow windows.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PALETTES, assignSlots } from "../../src/web/shell/colors.js";
import { becomes, card, eventually, exportBoard, openBoard, openPage, setting } from "./support/harness.js";
import {
  colorOf,
  downloadCsv,
  inkOf,
  legendRows,
  pressInChart,
  shownTags,
  tooltipRows,
  writeCurves,
} from "./support/scalars.js";

const logdir = writeCurves(`
  for _, run in ipairs({ "train", "test", "lr(10", "lr(9" }) do
    curves(run, 0, 9, function(step) return { loss = #run - step, ["layer/Mean"] = step } end)
  end
`);

const listedRuns = (page) => page.locator(".run-list label").allTextContents();
const drawnRuns = async (page, tag = "loss") => (await legendRows(await card(page, tag))).map(([run]) => run);
const currentTab = (page) => page.getByRole("tab", { selected: true }).textContent();

test("filters are regular expressions, or else plain text", async (t) => {
  const page = await openBoard(t, logdir);
  await becomes(() => listedRuns(page), ["lr(9", "lr(10", "test", "train"]);
  await page.getByLabel("Filter runs").fill("^t(e|r)");
  await becomes(() => drawnRuns(page), ["test", "train"]);
  await page.getByLabel("Filter runs").fill("r(1");
  await becomes(() => drawnRuns(page), ["lr(10"]);
  assert.deepEqual(await listedRuns(page), ["lr(10"]);
  assert.equal(await page.getByText("matched as plain text").filter({ visible: true }).count(), 1);

  await page.getByLabel("Filter tags").fill("mean$");
  await becomes(() => shownTags(page), ["layer/Mean"]);
  await page.getByLabel("Filter tags").fill("nothing");
  await page.getByText("No tag of the selected runs matches.").waitFor();
});

test("runs are ticked one by one, alone, or all at once", async (t) => {
  const page = await openBoard(t, logdir);
  await page.getByRole("checkbox", { name: "test" }).uncheck();
  await becomes(() => drawnRuns(page), ["lr(9", "lr(10", "train"]);
  await page.getByRole("button", { name: "Only test" }).click();
  await becomes(() => drawnRuns(page), ["test"]);
  await page.getByRole("checkbox", { name: "All runs" }).check();
  await becomes(() => drawnRuns(page), ["lr(9", "lr(10", "test", "train"]);
  await page.getByRole("checkbox", { name: "All runs" }).uncheck();
  await page.getByText("No run is selected.").waitFor();
});

test("the URL has the state, through reload, back and forward", async (t) => {
  const page = await openBoard(t, logdir);
  const state = async () => [
    await currentTab(page),
    await page.getByLabel("Filter tags").inputValue(),
    await page.getByRole("checkbox", { name: "train" }).isChecked(),
  ];
  await page.getByRole("radio", { name: "Wall" }).check();
  await page.getByLabel("Filter tags").fill("a&b=%|loss");
  await page.getByRole("checkbox", { name: "train" }).uncheck();
  await page.getByRole("tab", { name: "Text" }).click();
  await page.reload();
  await becomes(state, ["Text", "a&b=%|loss", false]);
  await page.goBack();
  await becomes(state, ["Scalars", "a&b=%|loss", false]);
  await becomes(() => drawnRuns(page), ["lr(9", "lr(10", "test"]);
  assert.ok(await page.getByRole("radio", { name: "Wall" }).isChecked());
  await page.goBack();
  await page.goBack();
  await becomes(state, ["Scalars", "", true]);
  await page.goForward();
  await becomes(state, ["Scalars", "a&b=%|loss", true]);
});

test("a URL with nonsense opens with the defaults", async (t) => {
  const hash = "tab=constructor&smoothing=x&axis=%&fit=7&hide=%E0,,&zoom.loss=step,9,NaN&scalars.closed=%%";
  const page = await openBoard(t, logdir, { hash });
  assert.deepEqual(await drawnRuns(page), ["lr(9", "lr(10", "test", "train"]);
  assert.equal(await page.getByRole("slider").inputValue(), "0.6");
  assert.ok(await page.getByRole("radio", { name: "Step" }).isChecked());
});

test("the keyboard reaches everything, and the focus shows", async (t) => {
  const page = await openBoard(t, logdir, { hash: "tags=loss" });
  await card(page, "loss");
  const focused = () =>
    page.evaluate(() => {
      const node = document.activeElement;
      const outlined = node.type === "radio" ? node.nextElementSibling : node;
      const name = node.ariaLabel ?? (node.labels?.[0] ?? node).textContent;
      return getComputedStyle(outlined).outlineStyle === "none" ? `${name} has no outline` : name;
    });
  const press = async (key) => (await page.keyboard.press(key), focused());
  const stops = ["Skip to the content", "Scalars", "Filter tags", "Smoothing", "Smoothing value", "Step", "Auto"];
  stops.push("Log scale", "Mouse and keys", "All runs", "Filter runs", "lr(9");
  for (const stop of stops) assert.equal(await press("Tab"), stop);
  assert.equal(await press("End"), "train");
  assert.equal(await press("ArrowUp"), "test");
  await press("Space");
  await becomes(() => drawnRuns(page), ["lr(9", "lr(10", "train"]);
  for (const stop of ["Only test", "Top level1", "Download CSV", "Expand", "Chart of loss"]) {
    assert.equal(await press("Tab"), stop);
  }
  assert.equal(await press("/"), "Filter tags");
  assert.equal(await press("Shift+Tab"), "Scalars");
  assert.equal(await press("ArrowRight"), "Images");
  assert.equal(await setting(page, "tab"), "images");
  assert.equal(await press("End"), "Graphs");
  assert.equal(await press("ArrowRight"), "Scalars");
});

test("the theme follows the system, also in the charts", async (t) => {
  const page = await openBoard(t, logdir, { colorScheme: "dark", hash: "runs=train" });
  const look = async () => {
    const color = await colorOf(page, "train");
    assert.ok((await inkOf(await card(page, "loss"), "train")).length > 100);
    return { color, background: await page.evaluate(() => getComputedStyle(document.body).backgroundColor) };
  };
  const dark = await look();
  await page.emulateMedia({ colorScheme: "light" });
  await eventually(async () => assert.notEqual((await look()).color, dark.color));
  assert.deepEqual([dark.background, (await look()).background], ["rgb(18, 21, 26)", "rgb(244, 245, 247)"]);
});

test("neighbouring runs differ in colour, and colours stand out from the cards", () => {
  const runs = Array.from({ length: 100 }, (_, i) => ({ name: `run${i}`, start_time: (i * 37) % 100 }));
  const slots = new Map();
  assignSlots(slots, runs);
  assert.ok(runs.slice(1).every(({ name }, i) => slots.get(name) !== slots.get(runs[i].name)));

  const channels = (color) => color.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  const brightness = (color) =>
    channels(color).reduce((sum, part, i) => sum + [0.2126, 0.7152, 0.0722][i] * (part / 255) ** 2.2, 0.05);
  for (const [palette, surface] of [
    [PALETTES.light, "#ffffff"],
    [PALETTES.dark, "#1b1f27"],
  ]) {
    for (const color of palette) {
      const ratio = brightness(color) / brightness(surface);
      assert.ok(Math.max(ratio, 1 / ratio) >= 3, color);
      for (const other of palette.filter((candidate) => candidate !== color)) {
        assert.ok(Math.hypot(...channels(color).map((part, i) => part - channels(other)[i])) > 55, color + other);
      }
    }
  }
});

test("in a narrow window, the sidebar is a drawer and nothing sticks out", async (t) => {
  const page = await openBoard(t, logdir, { viewport: { width: 360, height: 640 } });
  await pressInChart(page, "loss", "End");
  for (const part of [
    await card(page, "loss"),
    page.getByRole("tooltip"),
    page.getByRole("status"),
    ...(await page.getByRole("tab").all()),
  ]) {
    const { x, width } = await part.boundingBox();
    assert.ok(x >= 0 && x + width <= 360);
  }
  assert.ok(await page.getByLabel("Filter runs").isHidden());
  await page.getByRole("button", { name: "Settings and runs" }).click();
  await page.getByRole("button", { name: "Only train" }).click();
  await page.keyboard.press("Escape");
  assert.ok(await page.getByLabel("Filter runs").isHidden());
  await becomes(() => drawnRuns(page), ["train"]);
});

const HOSTILE = ["<img src=x onerror=alert(1)>", "</script><script>alert(1)</script>", "__proto__", `a,b%2C&#"'+ é`];
const hostile = writeCurves(`
  local names = { ${HOSTILE.map((name) => `[==[${name}]==]`)} }
  for _, run in ipairs(names) do
    curves(run, 0, 1, function(step) return { [names[1]] = step, [names[2]] = step, [names[3]] = step, [names[4]] = step } end)
  end
`);

for (const [kind, open] of [
  ["served", (t) => openBoard(t, hostile)],
  ["exported", (t) => openPage(t, exportBoard(hostile))],
]) {
  test(`hostile tags and run names stay text in the ${kind} page`, async (t) => {
    const page = await open(t);
    const names = HOSTILE.toSorted();
    await becomes(async () => (await listedRuns(page)).sort(), names);
    await becomes(async () => (await shownTags(page)).sort(), names);
    for (const tag of names) {
      assert.deepEqual((await drawnRuns(page, tag)).sort(), names);
      await pressInChart(page, tag, "End");
      assert.deepEqual((await tooltipRows(page)).map(([run]) => run).sort(), names);
    }
    assert.equal(await page.locator("body img, body script").count(), 0);

    await page.getByRole("button", { name: "Only __proto__" }).click();
    await page.reload();
    await becomes(() => drawnRuns(page, HOSTILE[3]), ["__proto__"]);
  });
}

test("a tag with 100,000 slashes gets a card like any other", async (t) => {
  const slashes = writeCurves(`curves("a", 0, 1, function() return { loss = 1, ["z" .. ("/"):rep(1e5)] = 2 } end)`);
  const page = await openPage(t, exportBoard(slashes));
  assert.deepEqual(await drawnRuns(page), ["a"]);
  assert.equal(await page.getByRole("article").count(), 2);
});

test("an exported page works from a file", async (t) => {
  const page = await openPage(t, `${exportBoard(logdir)}#runs=train`);
  assert.deepEqual(await legendRows(await card(page, "loss")), [["train", "-4", "step 9"]]);
  assert.equal(await page.getByRole("status").textContent(), "Exported");
  assert.ok((await inkOf(await card(page, "loss"), "train")).length > 100);
  assert.match((await downloadCsv(page, await card(page, "loss"))).text, /\r\ntrain,loss,9,1700000018,-4\r\n$/);
  await page.getByRole("tab", { name: "Audio" }).click();
  await page.getByRole("heading", { name: "No audio" }).waitFor();
  await page.goBack();
  await becomes(() => drawnRuns(page), ["train"]);
});
