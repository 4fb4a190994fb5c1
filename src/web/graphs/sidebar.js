// The tab's controls.

/** @import { Choice, Pick } from "./choice.js" */

import { checkboxControl, choiceControl } from "../lib/controls.js";
import { element } from "../lib/dom.js";
import { createLegend } from "./legend.js";

/**
 * A menu, which is hidden while it is empty.
 * @param {string} label
 * @param {(value: string) => void} onChoose
 */
function createMenu(label, onChoose) {
  const select = element("select", { "aria-label": label });
  select.addEventListener("change", () => onChoose(select.value));
  const menu = element("label", { class: "graph-menu" }, element("span", { class: "control-label" }, label), select);
  let listed = "";
  return {
    element: menu,
    /** @param {Pick} pick */
    update({ options, value = "" }) {
      menu.hidden = options.length === 0;
      if (listed !== JSON.stringify(options)) {
        listed = JSON.stringify(options);
        select.replaceChildren(...options.map((name) => element("option", { value: name }, name || "Default")));
      }
      if (select.value !== value) select.value = value;
    },
  };
}

/**
 * @param {HTMLElement} sidebar
 * @param {Settings} settings
 */
export function createSidebar(sidebar, settings) {
  const menus = {
    run: createMenu("Run", (name) => settings.set("graph.run", name)),
    graph: createMenu("Graph", (tag) => settings.set("graph.tag", tag || null)),
    trace: createMenu("Trace", (tag) => settings.set("graph.trace", tag)),
  };
  const color = choiceControl(settings, {
    key: "graph.color",
    label: "Colour by",
    options: [
      ["structure", "Structure"],
      ["time", "Time"],
      ["memory", "Memory"],
    ],
  });
  const stacks = checkboxControl(settings, { key: "graph.stacks", label: "Stack numbered series", fallback: true });
  const legend = createLegend();
  sidebar.append(
    element("div", { class: "graph-menus" }, menus.run.element, menus.graph.element, menus.trace.element),
    element("div", {}, color.element, legend.colors),
    stacks.element,
    element("div", {}, ...legend.elements),
  );
  return {
    legend,
    color: color.value,
    stacks: stacks.value,
    /** @param {Choice} choice */
    update({ run, graph, trace }) {
      menus.run.update(run);
      menus.graph.update(graph.options.some(Boolean) ? graph : { options: [] });
      menus.trace.update(trace);
      color.update();
      stacks.update();
    },
  };
}
