// The tabs, and the bar that switches between them.

import { element } from "../lib/dom.js";

/**
 * @typedef {object} Tab
 * @property {string} name Its folder, and its name in the URL.
 * @property {string} title
 * @property {Kind} kind What it needs in order to show anything.
 * @property {() => Promise<{ createView(place: Place, board: Board): View }>} load
 */

/** @type {Tab[]} */
export const TABS = [
  { name: "scalars", title: "Scalars", kind: "scalars", load: () => import("../scalars/view.js") },
  { name: "images", title: "Images", kind: "images", load: () => import("../images/view.js") },
  { name: "audio", title: "Audio", kind: "audio", load: () => import("../audio/view.js") },
  { name: "text", title: "Text", kind: "text", load: () => import("../text/view.js") },
  { name: "distributions", title: "Distributions", kind: "histograms", load: () => import("../distributions/view.js") },
  { name: "histograms", title: "Histograms", kind: "histograms", load: () => import("../histograms/view.js") },
  { name: "graphs", title: "Graphs", kind: "graph", load: () => import("../graphs/view.js") },
];

/** @param {Settings} settings */
export function createTabBar(settings) {
  const buttons = TABS.map(({ name, title }) => {
    const onclick = () => settings.set("tab", name);
    return element("button", { role: "tab", id: `tab-${name}`, "aria-controls": "panel", onclick }, title);
  });

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const at = buttons.findIndex((button) => button === event.target);
    const target = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    buttons.at(target)?.focus();
    buttons.at(target)?.click();
  }

  return {
    element: element("div", { class: "tabs", role: "tablist", "aria-label": "Views", onkeydown }, ...buttons),
    /**
     * @param {Tab} current
     * @param {Set<Kind>} kinds Those that the log has.
     */
    update(current, kinds) {
      TABS.forEach((tab, i) => {
        buttons[i].ariaSelected = String(tab === current);
        buttons[i].tabIndex = tab === current ? 0 : -1;
        buttons[i].classList.toggle("without-data", !kinds.has(tab.kind));
      });
    },
  };
}
