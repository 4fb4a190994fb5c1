// The list of runs. The URL has those that are not ticked, so a new run shows up by itself.

import { element, setChildren, setText } from "../lib/dom.js";
import { getNames, setNames } from "../lib/name-set.js";
import { createFilter } from "./filter.js";

/** @param {Settings} settings */
export function createRunList(settings) {
  const filter = createFilter(settings, "runs");
  const list = element("ul", { class: "run-list", onkeydown: moveFocus });
  const count = element("span", { class: "run-count" });
  const all = element("input", { type: "checkbox", "aria-label": "All runs" });
  const nothing = element("p", { class: "hint" }, "No run matches.");
  /** @type {Map<string, ReturnType<typeof createRow>>} The rows that pass the filter. */
  let rows = new Map();
  /** @type {string | undefined} The one row that Tab stops at; the arrow keys reach the others. */
  let current;
  all.addEventListener("change", () => setNames(settings, "hide", [...rows.keys()], !all.checked));

  /** @param {string} name */
  function createRow(name) {
    const box = element("input", { type: "checkbox" });
    box.addEventListener("change", () => setNames(settings, "hide", [name], !box.checked));
    const showOnly = () => {
      setNames(settings, "hide", [...rows.keys()], true);
      setNames(settings, "hide", [name], false);
    };
    const only = element("button", { class: "run-only", "aria-label": `Only ${name}`, onclick: showOnly }, "only");
    const label = element("label", {}, box, element("span", {}, name));
    const onfocusin = () => {
      current = name;
      placeTabStop();
    };
    return { element: element("li", { "data-run": name, onfocusin }, label, only), box, only };
  }

  function placeTabStop() {
    if (current === undefined || !rows.has(current)) [current] = rows.keys();
    for (const [name, { box, only }] of rows) box.tabIndex = only.tabIndex = name === current ? 0 : -1;
  }

  /** @param {KeyboardEvent} event */
  function moveFocus(event) {
    const names = [...rows.keys()];
    const at = names.indexOf(current ?? "");
    const target = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: names.length - 1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    rows.get(names[target])?.box.focus();
  }

  return {
    element: element(
      "section",
      { class: "runs", "aria-label": "Runs" },
      element("label", { class: "runs-heading control-label" }, all, "Runs", count),
      filter.element,
      list,
      nothing,
    ),
    /**
     * @param {ColoredRun[]} runs
     * @returns {ColoredRun[]} Those that pass the filter and are ticked.
     */
    update(runs) {
      const matches = filter.update();
      const hidden = getNames(settings, "hide");
      const listed = runs.filter(({ name }) => matches(name));
      const selected = listed.filter(({ name }) => !hidden.has(name));
      const oldRows = rows;
      rows = new Map();
      for (const { name, color } of listed) {
        const row = oldRows.get(name) ?? createRow(name);
        row.box.checked = !hidden.has(name);
        row.box.style.setProperty("--run-color", color);
        rows.set(name, row);
      }
      const items = [...rows.values()].map((row) => row.element);
      setChildren(list, items);
      placeTabStop();
      all.checked = selected.length > 0 && selected.length === listed.length;
      all.indeterminate = selected.length > 0 && !all.checked;
      setText(count, `${selected.length} of ${runs.length}`);
      nothing.hidden = listed.length > 0 || runs.length === 0;
      return selected;
    },
  };
}
