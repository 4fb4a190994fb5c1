import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, card, eventually, exampleLogs, exportBoard, needsExamples } from "./support/harness.js";
import { openBoard, openPage, setting, tensorboard } from "./support/harness.js";
import { bytesOf, liveUpdate, stepOf, writeSummaries } from "./support/media.js";

const hash = "tab=images";

/** A step's picture is 2 by 2, and as bright as the step's number. */
const greys = (steps, logdir) =>
  writeSummaries(
    `for _, step in ipairs({ ${steps} }) do
      log(step, cg.summary.image("grey", cg.cast(cg.fill({ 1, 2, 2, 1 }, step), cg.uint8), 1))
    end`,
    logdir,
  );

const firstPixel = (image) =>
  image.evaluate((node) => {
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(node, 0, 0);
    return [...context.getImageData(0, 0, 1, 1).data];
  });
const greyOf = async (found) => (await firstPixel(found.locator("img")))[0];
const styleOf = (locator, name) => locator.evaluate((node, name) => getComputedStyle(node)[name], name);

test("shows TensorBoard's images of mnist.lua, at the last step and at chosen ones", needsExamples, async (t) => {
  const oracle = await tensorboard();
  const page = await openBoard(t, exampleLogs(), { hash });
  const tags = await oracle.json("images/tags");
  const expected = Object.entries(tags).flatMap(([run, byTag]) => Object.keys(byTag).map((tag) => `${tag}, ${run}`));
  const names = () => page.getByRole("article").evaluateAll((all) => all.map((node) => node.ariaLabel).sort());
  assert.equal(expected.length, 20);
  await becomes(names, expected.sort());

  for (const [run, tag] of [
    ["mnist/test", "input_reshape/input/image/0"],
    ["mnist/train", "input_reshape/input/image/9"],
  ]) {
    const steps = await oracle.json("images/images", { run, tag });
    const found = await card(page, tag, run);
    const shows = async ({ step, query }) => {
      const bytes = await oracle.bytes("images/individualImage", query);
      await becomes(() => bytesOf(found.locator("img")), bytes);
      assert.equal(await stepOf(found), `Step ${step}`);
    };
    await shows(steps.at(-1));
    await found.getByRole("slider").press("ArrowLeft");
    await shows(steps.at(-2));
    await found.getByRole("slider").press("Home");
    await shows(steps[0]);
  }

  await page.goto(page.url().replace(/#.*/, `#${hash}&runs=test&tags=image/[37]`));
  await becomes(names, ["input_reshape/input/image/3, mnist/test", "input_reshape/input/image/7, mnist/test"]);
});

test("follows new steps only at the end, and keeps a chosen step in the URL", async (t) => {
  const logdir = greys([10, 20]);
  const page = await openBoard(t, logdir, { hash });
  const found = await card(page, "grey/image", "run");
  greys([30], logdir);
  await becomes(() => greyOf(found), 30);

  await found.getByRole("slider").press("ArrowLeft");
  await becomes(() => setting(page, "images.step.run//grey/image"), "20");
  greys([40], logdir);
  await becomes(() => found.getByRole("slider").getAttribute("max"), "3");
  assert.deepEqual([await stepOf(found), await greyOf(found)], ["Step 20", 20]);
  await page.reload();
  await becomes(() => greyOf(found), 20);

  await found.getByRole("slider").press("End");
  await becomes(() => setting(page, "images.step.run//grey/image"), null);
  greys([50], logdir);
  await becomes(() => greyOf(found), 50);

  for (const [step, nearest] of [
    ["33", 30],
    ["nonsense", 50],
    ["-5", 10],
  ]) {
    await page.goto(page.url().replace(/#.*/, `#${hash}&images.step.run//grey/image=${step}`));
    await becomes(() => greyOf(found), nearest);
  }
});

test("keeps the old picture until the new one has arrived, and ends a drag at the last step chosen", async (t) => {
  const page = await openBoard(t, greys([10, 20, 30, 40]), { hash });
  const found = await card(page, "grey/image", "run");
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(/data\/file/, (route) => held.then(() => route.continue()));
  const { x, y, width, height } = await found.getByRole("slider").boundingBox();
  const asked = page.waitForRequest(/data\/file/);
  await page.mouse.move(x + width - 6, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 2, y + height / 2, { steps: 6 });
  await page.mouse.up();
  await asked;
  assert.equal(await greyOf(found), 40);
  release();
  await becomes(async () => [await stepOf(found), await greyOf(found)], ["Step 10", 10]);
});

test("scales up crisply and down smoothly; has actual size, brightness and contrast", async (t) => {
  const logdir = writeSummaries(`log(0, cg.summary.image("large", cg.ones({ 1, 20, 900, 1 }), 1))`, greys([10]));
  const page = await openBoard(t, logdir, { hash });
  const small = (await card(page, "grey/image", "run")).locator("img");
  const large = (await card(page, "large/image", "run")).locator("img");
  const widths = () => Promise.all([small, large].map(async (image) => (await image.boundingBox()).width));
  assert.ok((await widths()).every((width) => width > 280 && width < 400));
  assert.deepEqual(
    [await styleOf(small, "imageRendering"), await styleOf(large, "imageRendering")],
    ["pixelated", "auto"],
  );

  await page.getByLabel("Show actual size").check();
  await page.getByRole("slider", { name: "Brightness" }).fill("1.5");
  await page.getByRole("slider", { name: "Contrast" }).fill("3");
  await becomes(() => setting(page, "images.contrast"), "3");
  await page.reload();
  await becomes(widths, [2, 900]);
  assert.equal(await styleOf(small, "filter"), "contrast(3) brightness(1.5)");
  await page.getByRole("button", { name: "Reset" }).click();
  await becomes(() => styleOf(small, "filter"), "none");
});

test("shows 1, 3 and 4 channels, several images of a step, and which file is damaged; also exported", async (t) => {
  const logdir = writeSummaries(`
    local function png(pixel)
      local summary = cg.Session():run(cg.summary.image("x", cg.constant({ { { pixel } } }, cg.uint8)))
      return cg.Summary.FromString(summary).value[1].image.encoded_image_string
    end
    local function several(tag, files)
      local tensor = { dtype = 7, tensor_shape = { dim = { { size = #files + 2 } } }, string_val = { "1", "1", unpack(files) } }
      log(0, { tag = tag, tensor = tensor, metadata = { plugin_data = { plugin_name = "images" } } })
    end
    several("channels", { png({ 9 }), png({ 1, 2, 3 }), "<svg onload=alert(1)>", png({ 255, 0, 0, 51 }), png({ 9 }):sub(1, 40) })
    several("none", {})
    local many = {}
    for k = 1, 30 do many[k] = png({ 9 }) end
    several("many", many)`);
  for (const page of [await openBoard(t, logdir, { hash }), await openPage(t, `${exportBoard(logdir)}#${hash}`)]) {
    const channels = await card(page, "channels", "run");
    const pixels = await Promise.all((await channels.locator("img").all()).map(firstPixel));
    assert.deepEqual(pixels, [
      [9, 9, 9, 255],
      [1, 2, 3, 255],
      [255, 0, 0, 51],
    ]);
    assert.equal(await channels.getByText("This image cannot be decoded.").count(), 2);
    assert.match(await (await card(page, "none", "run")).textContent(), /This step has no images/);
    const many = await card(page, "many", "run");
    assert.equal(await many.locator("img").count(), 24);
    await many.getByRole("button", { name: "Show more (6 left)" }).click();
    await becomes(() => many.locator("img").count(), 30);
  }
});

test("does not blame a file for a lost connection, and loads it later", async (t) => {
  const logdir = greys([10, 20]);
  const page = await openBoard(t, logdir, { hash, allow: /Failed to load resource/ });
  const found = await card(page, "grey/image", "run");
  await page.route(/data\/file/, (route) => route.abort());
  await found.getByRole("slider").press("Home");
  await becomes(() => found.getByRole("alert").textContent(), "The server does not answer.");
  await page.unroute(/data\/file/);
  writeSummaries(`log(0, cg.summary.image("later", cg.ones({ 1, 1, 1, 1 }), 1))`, logdir);
  await liveUpdate(page, "later/image");
  await eventually(async () => assert.equal(await greyOf(found), 10));
});
