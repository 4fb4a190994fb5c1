// A sidebar's list of keys.

import { element } from "./dom.js";

/**
 * @param {string} id Of the list, with which a chart describes itself to a screen reader.
 * @param {string} title
 * @param {string[][]} keys Pairs of a key and what it does.
 */
export function keyHelp(id, title, keys) {
  const entries = keys.flatMap(([key, action]) => [element("dt", {}, key), element("dd", {}, action)]);
  return element("details", { class: "key-help" }, element("summary", {}, title), element("dl", { id }, ...entries));
}
