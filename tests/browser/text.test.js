// The comparison with TensorBoard is in audio-and-text.test.js.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { becomes, card, exportBoard, openBoard, openPage, setting } from "./support/harness.js";
import { writeSummaries } from "./support/media.js";

const hash = "tab=text";

const notes = (from, to, logdir) =>
  writeSummaries(`for step = ${from}, ${to} do log(step, cg.summary.text("notes", "**note** " .. step)) end`, logdir);
const contentsOf = (found) => found.locator(".text-content").allTextContents();
const countdown = (from, to) => Array.from({ length: from - to + 1 }, (_, i) => `note ${from - i}`);

test("lists the newest step first, a page at a time, and adds new steps without moving what is being read", async (t) => {
  const logdir = notes(1, 40);
  const page = await openBoard(t, logdir, { hash });
  const found = await card(page, "notes", "run");
  assert.deepEqual(await contentsOf(found), countdown(40, 16));
  notes(41, 42, logdir);
  await becomes(() => contentsOf(found), countdown(42, 18));

  const entry = found.locator('[data-step="18"]');
  await entry.scrollIntoViewIfNeeded();
  const { y } = await entry.boundingBox();
  notes(43, 45, logdir);
  await becomes(() => contentsOf(found), countdown(45, 18));
  assert.ok(Math.abs((await entry.boundingBox()).y - y) <= 1);

  await found.getByRole("button", { name: "Show older steps (17 left)" }).press("Enter");
  await becomes(() => contentsOf(found), countdown(45, 1));
  assert.ok(await found.getByRole("group").evaluate((node) => node === document.activeElement));
});

test("has a switch for plain text, which the URL keeps; also exported", async (t) => {
  const page = await openPage(t, `${exportBoard(notes(1, 1))}#${hash}`);
  const found = await card(page, "notes", "run");
  assert.equal(await found.locator(".text-content strong").textContent(), "note");
  await page.getByLabel("Plain text").press("Space");
  await becomes(() => contentsOf(found), ["**note** 1"]);
  await becomes(() => setting(page, "text.plain"), "1");
  await page.reload();
  await becomes(() => contentsOf(found), ["**note** 1"]);
});

test("a list of one string is shown as a text, and a longer one as a table", async (t) => {
  const logdir = writeSummaries(`
    log(0, cg.summary.text("one", cg.constant({ "a" })))
    log(0, cg.summary.text("two", cg.constant({ "a", "b" })))`);
  const page = await openBoard(t, logdir, { hash });
  const [one, two] = [await card(page, "one", "run"), await card(page, "two", "run")];
  assert.deepEqual(await contentsOf(one), ["a"]);
  assert.deepEqual([await one.locator("td").count(), await two.locator("td").count()], [0, 2]);
});

test("HTML, images and links other than http, https and mailto stay text", async (t) => {
  const inert = [
    "<script>document.title = 1</script>",
    '<img src="missing.png" onerror="document.title = 1">',
    '<a href="missing.html">a</a> <!-- comment --> <style>p { display: none }</style>',
    "![picture](missing.png)",
    "[a](javascript:document.title=1) [b](JaVaScRiPt:1) [c](&#106;avascript:1) [d](data:text/html,x)",
    "[e](file:///missing) [f](data/index) [g](#tab=images) <javascript:1>",
  ];
  const links = "[a](http://localhost/a) [b](HTTPS://localhost/b) [c](mailto:someone@localhost)";
  const logdir = writeSummaries(`
    log(0, cg.summary.text("inert", [==[${inert.join("\n\n")}]==]))
    log(0, cg.summary.text("links", "${links}"))`);
  const page = await openBoard(t, logdir, { hash });
  const found = await card(page, "inert", "run");
  assert.deepEqual(await found.locator(".markdown p").allInnerTexts(), inert);
  assert.equal(await found.locator(".markdown :not(p)").count(), 0);
  const anchors = (await card(page, "links", "run")).getByRole("link");
  assert.deepEqual(
    await anchors.evaluateAll((all) => all.map((node) => `${node.href} ${node.rel}`)),
    ["http://localhost/a", "https://localhost/b", "mailto:someone@localhost"].map(
      (url) => `${url} noopener noreferrer`,
    ),
  );
});

test("shows a bounded part of what is long or intricate, says so, and offers all of it", async (t) => {
  const logdir = writeSummaries(`
    for step = 1, 3 do log(step, cg.summary.text("long", ("word "):rep(200000))) end
    log(0, cg.summary.text("quotes", ("> "):rep(20000) .. "x"))
    log(0, cg.summary.text("lists", ("- "):rep(20000) .. "x"))
    log(0, cg.summary.text("cells", ("a|"):rep(5000) .. "\\n" .. ("-|"):rep(5000) .. ("\\nb"):rep(5000)))
    local strings = {}
    for k = 1, 300 * 300 do strings[k] = "x" end
    log(0, cg.summary.text("matrix", cg.constant(strings, cg.string, { 300, 300 })))
    log(0, cg.summary.text("nothing", ""))
    log(1, cg.summary.text("nothing", cg.constant({}, cg.string, { 0 })))`);
  const page = await openBoard(t, logdir, { hash });

  for (const [tag, length] of Object.entries({ cells: 30_001, lists: 40_001, quotes: 40_001 })) {
    const found = await card(page, tag, "run");
    assert.match(await found.locator(".text-note").textContent(), /shown as plain text/);
    assert.equal((await found.locator(".plain-text").textContent()).length, length);
  }

  const long = await card(page, "long", "run");
  assert.match(await long.locator(".text-note").first().textContent(), /only the start of 1,000,000 characters/);
  assert.ok((await long.textContent()).length < 51_000);
  const download = page.waitForEvent("download");
  await long.getByRole("button", { name: "Download all of it" }).click();
  assert.equal(readFileSync(await (await download).path(), "utf8"), "word ".repeat(200_000));

  const matrix = await card(page, "matrix", "run");
  assert.match(await matrix.locator(".text-note").first().textContent(), /only the start of 300 × 300 strings/);
  assert.equal(await matrix.locator("td").count(), 2000);
  assert.deepEqual(await contentsOf(await card(page, "nothing", "run")), ["Empty", "Empty"]);
});
