// What the page says when it has nothing to show.

import { element } from "../lib/dom.js";

/** @type {Partial<Record<Kind, { noun: string, summary?: string }>>} */
const KINDS = {
  scalars: { noun: "scalars", summary: 'cg.summary.scalar("loss", loss)' },
  images: { noun: "images", summary: 'cg.summary.image("input", images) -- [batch, height, width, channels]' },
  audio: { noun: "audio", summary: 'cg.summary.audio("sound", samples, 16000) -- [batch, frames], from -1 to 1' },
  text: { noun: "text", summary: 'cg.summary.text("notes", cg.constant("Some *Markdown*"))' },
  histograms: { noun: "histograms", summary: 'cg.summary.histogram("weights", weights)' },
  graph: { noun: "graph" },
};

/**
 * @param {string} title
 * @param {...import("../lib/dom.js").Child} content
 */
export function message(title, ...content) {
  return element("div", { class: "message" }, element("h2", {}, title), ...content);
}

/**
 * A few lines of Lua that write data of a kind where the board finds it.
 * @param {Kind} kind
 * @param {string} logdir
 */
function example(kind, logdir) {
  const summary = KINDS[kind]?.summary;
  const folder = JSON.stringify(`${logdir.replace(/\/$/, "")}/train`);
  const lines = [`local writer = cg.summary.FileWriter(${folder}, sess.graph)`];
  if (summary) lines.push(`local summary = ${summary}`, "writer:add_summary(sess:run(summary), step)");
  return element("pre", { tabindex: 0 }, element("code", {}, lines.join("\n")));
}

/**
 * @param {Kind} kind Of the current tab.
 * @param {Index} index It has no tag of that kind.
 * @param {boolean} isLive
 */
export function adviceFor(kind, { logdir, loading, runs }, isLive) {
  if (loading) return message("Reading the logs…");
  const folder = element("code", {}, logdir);
  const promise = isLive && element("p", {}, "This page updates by itself as soon as there is something to show.");
  if (runs.length === 0) {
    return message(
      "No runs yet",
      element("p", {}, "There are no event files in ", folder, " or below it. A program writes them like this:"),
      example(kind, logdir),
      element("p", {}, "If your logs are elsewhere, run ", element("code", {}, "cglua board --logdir DIR"), "."),
      promise,
    );
  }
  return message(
    `No ${KINDS[kind]?.noun}`,
    element("p", {}, "No run in ", folder, " has any. A program writes such data like this:"),
    example(kind, logdir),
    promise,
  );
}
