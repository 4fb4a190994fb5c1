// The examples log neither audio nor text, so these two comparisons share a TensorBoard on a log of their own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { becomes, card, eventually, needsExamples, openBoard } from "./support/harness.js";
import { bytesOf, stepOf, writeSummaries } from "./support/media.js";
import { startServer } from "./support/processes.js";

const MARKDOWN = [
  "*Emphasis*, **strong**, **_both_**, `a < b && c`, snake_case_name, 2 * 3 * 4, ~5 or ~6, \\*stars\\*",
  "a line  \nbreak, &amp; &lt; &copy; &#65; AT&T, www.example.com, <b>bold</b> <script>alert(1)</script>",
  "[a link](https://example.com/?a=1&b=2) and <https://example.com/x>",
  "# One\n\n## Two\n\n### Three\n\n> quoted\n\n---\n\nafter",
  "- one\n- two\n    - nested\n\nbetween\n\n1. first\n2. second",
  "| name | value |\n|:--|--:|\n| rate | `0.01` |\n| **batch** | 128 |",
  "```\nif a < b then\n  *c* &amp;\nend\n```\n\ntext\n\n    indented <i>\n    code",
];

const LOG = `
  for step = 1, 3 do
    log(step, cg.summary.audio("tone", cg.reshape(cg.sin(cg.range(0, 1600, 1, cg.float32) / step), { 1, 800, 2 }), 8000, 1))
  end
  for step, text in ipairs({ ${MARKDOWN.map((text) => `[==[${text}]==]`)} }) do
    log(step, cg.summary.text("markdown", text))
  end
  log(1, cg.summary.text("tensors", cg.constant({ "*x*", "y" })))
  log(2, cg.summary.text("tensors", cg.constant({ { "**a**", "b", "é" }, { "1", "2", "3" } })))
  log(3, cg.summary.text("tensors", cg.constant({ { { "0", "1" }, { "2", "3" } }, { { "4", "5" }, { "6", "7" } } })))`;

/** Runs in the page. For each step: the elements and words that it shows, and those of TensorBoard's HTML. */
function outlines(card, htmls) {
  function outline(node, headingShift) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    const inner = [...node.childNodes].map((child) => outline(child, headingShift)).join("");
    if (["div", "body"].includes(node.localName)) return inner;
    if (node.matches(".text-note") || (node.localName === "p" && inner.includes("Warning:"))) return "";
    const name = node.localName.replace(/(?<=^h)\d/, (level) => level - headingShift);
    return `«${name} ${node.getAttribute("href") ?? ""}»${inner}«/»`;
  }
  const tidy = (text) => text.replace(/\s*\n\s*(?=«|$)|(?<=»)\n/g, "");
  return {
    shown: [...card.querySelectorAll(".text-content")].map((node) => tidy(outline(node, 3))),
    expected: htmls.map((html) => tidy(outline(new DOMParser().parseFromString(html, "text/html").body, 0))),
  };
}

test("audio and text are TensorBoard's", needsExamples, async (t) => {
  const logdir = writeSummaries(LOG);
  const options = ["--logdir", logdir, "--host", "127.0.0.1", "--port", "0", "--load_fast", "true"];
  const { url, stop } = await startServer(join(process.env.CGLUA_ORACLE, "bin/tensorboard"), options);
  t.after(stop);
  const route = (name, query) => fetch(`${url}data/plugin/${name}?${new URLSearchParams(query)}`);
  const stepsOf = (name, tag, count) =>
    eventually(async () => {
      const steps = await (await route(name, { run: "run", tag })).json();
      assert.equal(steps.length, count);
      return steps.reverse();
    });

  await t.test("the bytes of each step's sound", async (t) => {
    const found = await card(await openBoard(t, logdir, { hash: "tab=audio" }), "tone/audio", "run");
    for (const { step, query } of await stepsOf("audio/audio", "tone/audio", 3)) {
      const bytes = Buffer.from(await (await route("audio/individualAudio", query)).arrayBuffer());
      assert.equal(bytes.length, 44 + 2 * 1600);
      await becomes(() => bytesOf(found.locator("audio")), bytes);
      assert.equal(await stepOf(found), `Step ${step}`);
      await found.getByRole("slider").press("ArrowLeft");
    }
  });

  await t.test("the elements and words of each step's text", async (t) => {
    const page = await openBoard(t, logdir, { hash: "tab=text" });
    for (const [tag, count] of Object.entries({ markdown: MARKDOWN.length, tensors: 3 })) {
      const htmls = (await stepsOf("text/text", tag, count)).map(({ text }) => text);
      const { shown, expected } = await (await card(page, tag, "run")).evaluate(outlines, htmls);
      assert.deepEqual(shown, expected);
    }
  });
});
