// What the shapes, the colours and the keys mean.

/** @import { Item, Link } from "./types.js" */
/** @import { Coloring } from "./coloring.js" */

import { element, svg } from "../lib/dom.js";
import { shortArrow } from "./lines.js";
import { outline } from "./shapes.js";

const KEYS = [
  ["Arrows", "Select a neighbour"],
  ["Enter", "Open or close"],
  ["Backspace", "Close the scope around"],
  ["Shift+arrows", "Pan"],
  ["+ − 0", "Zoom in, out, to fit"],
  ["F", "Find"],
  ["Esc", "Select nothing"],
];

/** @type {(kind: Item["kind"], width: number, height: number) => SVGElement[]} */
const shape = (kind, width, height) => outline(kind, { x: 14 - width / 2, y: 9 - height / 2, width, height });

/** @type {(kind: Link["kind"], width: number) => SVGElement[]} */
const edge = (kind, width) => shortArrow({ x: 1, y: 9 }, { x: 27, y: 9 }, kind, width);

function shapeRows() {
  /** @type {[string, string, SVGElement[]][]} */
  const rows = [
    ["Scope", "Double-click to open", shape("scope", 26, 15)],
    ["Data edge", "Wider for larger tensors", edge("data", 2.5)],
    ["Op", "A node that computes", shape("op", 24, 13)],
    ["Control edge", "One node waits for another", edge("control", 1)],
    ["Series", "Numbered ops of one kind; double-click to open", shape("series", 24, 16)],
    ["Reference edge", "The op that it enters changes the variable", edge("reference", 2.5)],
    ["Constant", "Drawn beside each node that uses it", shape("constant", 9, 9)],
    [
      "Stub",
      "An edge to a node that is drawn elsewhere",
      [svg("g", { "stroke-dasharray": "2 1.5" }, ...shape("scope", 16, 10))],
    ],
    ["Summary", "Drawn beside the node that it records", shape("summary", 13, 13)],
  ];
  return rows.map(([name, title, parts]) =>
    element("li", { title }, svg("svg", { width: 28, height: 18, "aria-hidden": "true" }, ...parts), name),
  );
}

export function createLegend() {
  const shapes = element("ul", {}, ...shapeRows());
  const colors = element("div", { class: "graph-colors" });
  const keys = element(
    "dl",
    {},
    ...KEYS.flatMap(([key, meaning]) => [element("dt", {}, key), element("dd", {}, meaning)]),
  );
  /** @type {(title: string, open: boolean, content: HTMLElement) => HTMLElement} */
  const folder = (title, open, content) =>
    element("details", { class: "graph-legend", open }, element("summary", { class: "control-label" }, title), content);
  return {
    colors,
    elements: [folder("Legend", true, shapes), folder("Keys", false, keys)],
    /**
     * @param {Coloring} coloring
     * @param {string} explanation
     */
    update({ scale }, explanation) {
      shapes.replaceChildren(...shapeRows());
      colors.replaceChildren(element("p", { class: "hint" }, explanation));
      if (!scale) return;
      colors.prepend(
        element("div", { class: "graph-scale", style: `background: linear-gradient(to right, ${scale.colors})` }),
        element("div", { class: "graph-scale-labels" }, ...scale.labels.map((label) => element("span", {}, label))),
      );
    },
  };
}
