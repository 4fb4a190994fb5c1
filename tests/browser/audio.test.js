// The comparison with TensorBoard is in audio-and-text.test.js.

import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, card, exportBoard, openBoard, openPage, setting } from "./support/harness.js";
import { stepOf, writeSummaries } from "./support/media.js";

const hash = "tab=audio";

/** A step's sound lasts 100 seconds more than the step's number. */
const silences = (steps, logdir) =>
  writeSummaries(
    `for _, step in ipairs({ ${steps} }) do
      log(step, cg.summary.audio("sound", cg.zeros({ 1, (100 + step) * 3000 }), 3000, 1))
    end`,
    logdir,
  );

const stateOf = (found) => found.locator("audio").evaluate(({ duration, paused }) => ({ duration, paused }));

test("new steps wait until the sound that is playing has ended", async (t) => {
  const logdir = silences([1]);
  const page = await openBoard(t, logdir, { hash });
  const found = await card(page, "sound/audio", "run");
  const audio = found.locator("audio");
  silences([2], logdir);
  await becomes(() => stateOf(found), { duration: 102, paused: true });

  await audio.press("Space");
  await becomes(() => stateOf(found), { duration: 102, paused: false });
  silences([3], logdir);
  await becomes(() => found.getByRole("slider").getAttribute("max"), "2");
  await card(page, "sound/audio", "run");
  assert.deepEqual([await stepOf(found), await stateOf(found)], ["Step 2", { duration: 102, paused: false }]);

  await audio.evaluate((node) => (node.currentTime = 101.9));
  await becomes(async () => [await stepOf(found), await stateOf(found)], ["Step 3", { duration: 103, paused: true }]);
  assert.ok(await audio.evaluate((node) => node === document.activeElement));
});

test("the slider changes the sound even while it plays, and the URL keeps its step", async (t) => {
  const logdir = silences([1, 2]);
  const page = await openBoard(t, logdir, { hash });
  const found = await card(page, "sound/audio", "run");
  await becomes(() => stateOf(found), { duration: 102, paused: true });
  await found.locator("audio").press("Space");
  silences([3], logdir);
  await becomes(() => found.getByRole("slider").getAttribute("max"), "2");
  await found.getByRole("slider").press("End");
  await becomes(() => stateOf(found), { duration: 103, paused: true });

  await found.getByRole("slider").press("Home");
  await becomes(() => setting(page, "audio.step.run//sound/audio"), "1");
  await page.reload();
  await becomes(() => stateOf(found), { duration: 101, paused: true });
});

test("a sound plays on out of view, where idle players are unloaded, and stops with its tab", async (t) => {
  const logdir = writeSummaries(`log(0, cg.summary.audio("tail", cg.zeros({ 60, 3000 }), 3000, 60))`, silences([1]));
  const page = await openBoard(t, logdir, { hash });
  const [found, idle] = [await card(page, "sound/audio", "run"), await card(page, "tail/audio/0", "run")];
  await becomes(() => stateOf(found), { duration: 101, paused: true });
  await found.locator("audio").press("Space");
  await card(page, "tail/audio/59", "run");
  await becomes(() => idle.locator("audio").getAttribute("src"), null);
  assert.deepEqual(await stateOf(found), { duration: 101, paused: false });
  await idle.scrollIntoViewIfNeeded();
  await becomes(() => stateOf(idle), { duration: 1, paused: true });

  const audio = await found.locator("audio").elementHandle();
  await page.getByRole("tab", { name: "Text" }).click();
  await becomes(() => audio.evaluate((node) => node.paused), true);
});

test("has a player for each sound of a step, and says which is damaged; also exported", async (t) => {
  const logdir = writeSummaries(`
    local function wav(seconds)
      local summary = cg.Session():run(cg.summary.audio("x", cg.zeros({ 1, seconds * 8000 }), 8000))
      return cg.Summary.FromString(summary).value[1].audio.encoded_audio_string
    end
    for step, second in ipairs({ wav(2), "no sound" }) do
      local tensor = { dtype = 7, tensor_shape = { dim = { { size = 2 }, { size = 2 } } }, string_val = { wav(1), "", second, "" } }
      log(step, { tag = "pair", tensor = tensor, metadata = { plugin_data = { plugin_name = "audio" } } })
    end`);
  for (const page of [await openBoard(t, logdir, { hash }), await openPage(t, `${exportBoard(logdir)}#${hash}`)]) {
    const found = await card(page, "pair", "run");
    const durations = () => found.locator("audio:visible").evaluateAll((all) => all.map((node) => node.duration));
    const failures = () => found.locator(".unreadable:visible").allTextContents();
    await becomes(async () => [await durations(), await failures()], [[1], ["This sound cannot be decoded."]]);
    await found.getByRole("slider").press("Home");
    await becomes(async () => [await durations(), await failures()], [[1, 2], []]);
  }
});
