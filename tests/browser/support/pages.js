// Pages in headless Chromium. A test fails if its page logs an error, breaks the CSP or asks another origin.

import assert from "node:assert/strict";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./browser.js";
import { startBoard } from "./processes.js";

const PATIENCE_MS = Number(process.env.CGLUA_PATIENCE_MS ?? 60_000);

let browser;
after(async () => (await browser)?.close());

/**
 * Opens a URL until the test `t` ends. `allow` matches console errors that the test expects, and `prepare` runs in
 * the page before its scripts. Other options are those of Playwright's `newContext`, such as `colorScheme`.
 */
export async function openPage(t, url, { allow, prepare, ...options } = {}) {
  browser ??= launch();
  const defaults = { viewport: { width: 1440, height: 900 }, timezoneId: "UTC", locale: "en-US" };
  const context = await (await browser).newContext({ ...defaults, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (line) => line.type() === "error" && !allow?.test(line.text()) && problems.push(line.text()));
  const own = url.startsWith("file:") ? url.split("#")[0] : `${new URL(url).origin}/`;
  page.on("request", (request) => {
    if (![own, "data:", "blob:"].some((start) => request.url().startsWith(start))) {
      problems.push(`a request for ${request.url()}`);
    }
  });
  await page.addInitScript(() => {
    addEventListener("securitypolicyviolation", (event) => console.error(`CSP: ${event.violatedDirective}`));
  });
  if (prepare) await page.addInitScript(prepare);
  t.after(async () => {
    const seen = [...problems];
    await context.close();
    assert.deepEqual(seen, []);
  });
  await page.goto(url);
  return page;
}

/** Serves a folder until the test ends, and opens it. `hash` is the page's state, such as "tab=images". */
export async function openBoard(t, logdir, { hash, ...options } = {}) {
  const { url, stop } = await startBoard(logdir);
  try {
    return await openPage(t, hash ? `${url}#${hash}` : url, options);
  } finally {
    t.after(stop);
  }
}

/** Repeats `check` until it no longer throws, and gives its result. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/** Waits until `read` gives a value that is deeply equal to `expected`. */
export function becomes(read, expected) {
  return eventually(async () => assert.deepEqual(await read(), expected));
}

/** Scrolls to the card of a tag (and of a run, where each has its own), and waits until it is drawn. */
export async function card(page, tag, run) {
  const found = page.getByRole("article", { name: run === undefined ? tag : `${tag}, ${run}`, exact: true });
  await found.scrollIntoViewIfNeeded();
  await becomes(() => found.evaluate((node) => node.matches(".in-view[aria-busy=false]")), true);
  return found;
}

/** A setting in the page's URL, or null. */
export function setting(page, key) {
  return page.evaluate((name) => new URLSearchParams(location.hash.slice(1)).get(name), key);
}
