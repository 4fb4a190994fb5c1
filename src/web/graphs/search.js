// The field that finds nodes by name, op or source line.

/** @import { Hierarchy, Item } from "./types.js" */

import { element } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";

const MOST_RESULTS = 50;

/**
 * The items that have each word of the query, in any case. The closest matches, and then the outermost, come first.
 * @param {Hierarchy} hierarchy
 * @param {string} query
 */
export function findItems({ byId }, query) {
  const whole = query.trim().toLowerCase();
  const words = whole.split(/\s+/);
  const found = [];
  for (const item of whole ? byId.values() : []) {
    const [name, label] = [item.name.toLowerCase(), item.label.toLowerCase()];
    const text = `${name} ${item.node?.op ?? ""} ${item.node?.source ?? ""}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;
    const grade = [name === whole, label === whole, label.includes(whole), true].indexOf(true);
    found.push({ item, grade });
  }
  return found.sort((a, b) => a.grade - b.grade || a.item.depth - b.item.depth).map(({ item }) => item);
}

/**
 * @param {() => Hierarchy | undefined} hierarchy
 * @param {(item: Item) => void} onChoose
 */
export function createSearch(hierarchy, onChoose) {
  const list = element("ul", { id: "graph-results", role: "listbox", "aria-label": "Nodes found", tabindex: -1 });
  const note = element("p", { class: "hint", role: "status" });
  const popup = element("div", { class: "graph-results", hidden: true }, list, note);
  const input = element("input", {
    type: "search",
    role: "combobox",
    placeholder: "Find a node, op or line",
    "aria-label": "Find a node",
    "aria-controls": list.id,
    "aria-expanded": "false",
    autocomplete: "off",
    spellcheck: "false",
    oninput: refresh,
    onfocus: refresh,
    onblur: () => setOpen(false),
    onkeydown,
  });
  /** @type {Item[]} */
  let results = [];
  let current = 0;

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    popup.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
  }

  /** @param {number} position */
  function highlight(position) {
    current = (position + results.length) % results.length || 0;
    [...list.children].forEach((option, i) => (option.ariaSelected = String(i === current)));
    input.setAttribute("aria-activedescendant", list.children[current]?.id ?? "");
    list.children[current]?.scrollIntoView({ block: "nearest" });
  }

  function refresh() {
    const graph = hierarchy();
    const all = graph ? findItems(graph, input.value) : [];
    results = all.slice(0, MOST_RESULTS);
    const options = results.map((item, i) =>
      element(
        "li",
        { id: `graph-result-${i}`, role: "option", onclick: () => onChoose(item) },
        element("span", {}, item.name),
        element("small", {}, item.node?.op ?? item.kind),
      ),
    );
    list.replaceChildren(...options);
    const rest = all.length - results.length;
    note.textContent = all.length === 0 ? "No node matches." : rest > 0 ? `${formatCount(rest)} more` : "";
    setOpen(input.value.trim() !== "");
    highlight(0);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (popup.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") highlight(current + 1);
    else if (event.key === "ArrowUp") highlight(current - 1);
    else if (event.key === "Enter" && results[current]) onChoose(results[current]);
    else return;
    event.preventDefault();
  }

  // The field must keep the focus until the click arrives.
  popup.addEventListener("mousedown", (event) => event.preventDefault());
  return { element: element("div", { class: "graph-search" }, input, popup), input };
}
