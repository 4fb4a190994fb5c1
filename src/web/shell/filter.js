// The filters of runs and tags.

import { element } from "../lib/dom.js";

/**
 * @param {string} pattern A regular expression, or else plain text. Case is ignored.
 * @returns {{ matches: (name: string) => boolean, isPlain: boolean }}
 */
function compileFilter(pattern) {
  try {
    const expression = new RegExp(pattern, "i");
    return { matches: (name) => expression.test(name), isPlain: false };
  } catch {
    return { matches: (name) => name.toLowerCase().includes(pattern.toLowerCase()), isPlain: true };
  }
}

/**
 * @param {Settings} settings
 * @param {"runs" | "tags"} key
 */
export function createFilter(settings, key) {
  const label = `Filter ${key}`;
  const input = element("input", {
    type: "search",
    placeholder: `${label} (regex)`,
    "aria-label": label,
    autocomplete: "off",
    spellcheck: "false",
  });
  input.addEventListener("input", () => settings.set(key, input.value || null));
  const hint = element("p", { class: "hint", hidden: true }, "Not a regular expression, so matched as plain text.");
  return {
    element: element("div", { class: "filter" }, input, hint),
    input,
    /** Shows the setting, and gives its test. */
    update() {
      const pattern = settings.get(key, "");
      if (input.value !== pattern) input.value = pattern;
      const { matches, isPlain } = compileFilter(pattern);
      hint.hidden = !isPlain;
      return matches;
    },
  };
}
