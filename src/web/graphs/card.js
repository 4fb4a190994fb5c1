// The card that describes the selected node or group.

/** @import { Edge, Hierarchy, InputKind, Item, Shape } from "./types.js" */
/** @import { Cost } from "./coloring.js" */
/** @import { Child } from "../lib/dom.js" */

import { iconButton } from "../lib/controls.js";
import { breakable, element } from "../lib/dom.js";
import { formatBytes, formatCount, formatMicros } from "../lib/format.js";
import { isWithin } from "./hierarchy.js";
import { counted } from "./labels.js";
import { formatShape } from "./links.js";

const ROWS_AT_ONCE = 25;
const MOST_SOURCES = 5;
const CLOSE_ICON = "M4 4l8 8M12 4l-8 8";

/**
 * @typedef {{ item?: Item, name: string, kind: InputKind, shape?: Shape }} Neighbour
 * @typedef {Pick<import("./input.js").Actions, "reveal" | "select" | "toggle">} CardActions
 */

/**
 * @param {string} title
 * @param {number | undefined} count
 * @param {...Child} content
 */
function section(title, count, ...content) {
  const heading = element("h3", {}, title, count !== undefined && element("small", {}, ` ${formatCount(count)}`));
  return element("section", { "aria-label": title }, heading, ...content);
}

/** @param {[string, string | undefined | false][]} pairs */
function table(pairs) {
  const list = element("dl");
  for (const [name, value] of pairs) {
    if (typeof value === "string") list.append(element("dt", {}, name), element("dd", {}, value));
  }
  return list;
}

/**
 * @param {string} title
 * @param {Neighbour[]} neighbours
 * @param {CardActions} actions
 */
function neighbourList(title, neighbours, actions) {
  if (neighbours.length === 0) return undefined;
  const list = element("ul");
  const more = element("button", { class: "link", onclick: () => addRows().querySelector("button")?.focus() });
  function addRows() {
    const count = list.children.length;
    for (const { item, name, kind, shape } of neighbours.slice(count, count + Math.max(ROWS_AT_ONCE, count))) {
      const detail = !item ? "not in the graph" : kind === "control" ? "control" : formatShape(shape);
      const label = item
        ? element("button", { class: "link", onclick: () => actions.reveal(item) }, ...breakable(name))
        : element("span", {}, name);
      list.append(element("li", { class: kind }, label, element("small", {}, detail)));
    }
    more.textContent = `${formatCount(neighbours.length - list.children.length)} more`;
    more.hidden = list.children.length === neighbours.length;
    return list.children[count];
  }
  addRows();
  return section(title, neighbours.length, list, more);
}

/** @type {(edge: Edge) => Neighbour} */
const producerOf = ({ from, output, kind, shape }) => ({
  item: from,
  name: from.name + (output ? `:${output}` : ""),
  kind,
  shape,
});

/** @type {(edge: Edge) => Neighbour} */
const consumerOf = ({ to, kind, shape }) => ({ item: to, name: to.name, kind, shape });

/**
 * A node's inputs in their order, or what crosses a group's border.
 * @param {Item} item
 * @param {Item[]} members
 * @param {Hierarchy} hierarchy
 * @returns {{ inputs: Neighbour[], outputs: Neighbour[] }}
 */
function neighboursOf(item, members, { nodes }) {
  if (item.node) {
    const inputs = item.node.inputs.map(({ node, missing, output, kind }) => {
      const from = nodes[node ?? -1];
      return from
        ? producerOf({ from, to: item, output, kind, shape: from.node?.shapes[output] })
        : { name: missing ?? "", kind };
    });
    return { inputs, outputs: item.outputs.map(consumerOf) };
  }
  const inside = new Set(members);
  /** @param {Neighbour[]} all */
  const outside = (all) => {
    const others = all.filter((other) => other.item && !inside.has(other.item));
    return [...new Map(others.map((other) => [`${other.kind} ${other.name}`, other])).values()];
  };
  return {
    inputs: outside(members.flatMap(({ inputs }) => inputs.map(producerOf))),
    outputs: outside(members.flatMap(({ outputs }) => outputs.map(consumerOf))),
  };
}

/** @param {Item[]} members */
function sourceLines(members) {
  const places = [...new Set(members.flatMap(({ node }) => node?.source ?? []))];
  if (places.length === 0) return undefined;
  const lines = places.slice(0, MOST_SOURCES).map((place) => element("code", {}, ...breakable(place)));
  const rest = places.length - lines.length;
  return section(
    "Defined at",
    undefined,
    ...lines,
    rest > 0 && element("small", {}, `and ${counted(rest, "other line")}`),
  );
}

/** @param {Shape[]} [shapes] */
const shapeList = (shapes = []) =>
  shapes.length > 0 && shapes.map((shape) => formatShape(shape) || "unknown").join(", ");

/** @param {Cost | undefined} cost */
function costTable(cost) {
  if (!cost) return element("small", {}, "Not in the trace.");
  return table([
    ["Compute time", formatMicros(cost.micros)],
    ["Memory", formatBytes(cost.bytes)],
    ["Runs", cost.own && cost.own.runs > 1 && formatCount(cost.own.runs)],
    ["Shapes", shapeList(cost.own?.shapes)],
  ]);
}

/**
 * @param {Item} item
 * @param {Hierarchy} hierarchy
 * @param {CardActions} actions
 */
function describe(item, hierarchy, actions) {
  const { node } = item;
  const members = node ? [item] : hierarchy.nodes.filter((other) => isWithin(item, other));
  const { inputs, outputs } = neighboursOf(item, members, hierarchy);
  const toggle = element("button", { class: "button", onclick: () => actions.toggle(item) });
  const trace = element("div");
  const kind = node?.op ?? `${item.kind === "scope" ? "Scope" : "Series"} of ${counted(item.count, "node")}`;
  const header = element(
    "header",
    {},
    element("div", { "aria-live": "polite" }, element("h2", {}, ...breakable(item.name)), element("p", {}, kind)),
    !node && toggle,
    iconButton(CLOSE_ICON, "Close the card", () => actions.select(undefined)),
  );
  const facts = table([
    [node?.shapes.length === 1 ? "Shape" : "Shapes", shapeList(node?.shapes)],
    ["Device", node?.device],
  ]);
  const isResult = (/** @type {Neighbour} */ { kind }) => Boolean(node) && kind === "result";
  const body = element(
    "div",
    { class: "graph-card-body" },
    node?.note && element("p", { class: "warning" }, node.note),
    facts,
    sourceLines(members),
    trace,
    node && node.attributes.length > 0 && section("Attributes", node.attributes.length, table(node.attributes)),
    neighbourList(
      "Inputs",
      inputs.filter((input) => !isResult(input)),
      actions,
    ),
    neighbourList("Results of its functions", inputs.filter(isResult), actions),
    neighbourList("Outputs", outputs, actions),
  );
  return { item, header, body, toggle, trace, costs: /** @type {unknown} */ (undefined) };
}

/** @param {CardActions} actions */
export function createCard(actions) {
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && actions.select(undefined);
  const card = element("aside", { class: "graph-card", "aria-label": "Selected node", hidden: true, onkeydown });
  /** @type {ReturnType<typeof describe> | undefined} */
  let shown;
  return {
    element: card,
    /**
     * Leaves alone what has not changed, so that new data costs neither the focus nor the scroll position.
     * @param {Item | undefined} item
     * @param {{ hierarchy: Hierarchy, isOpen: boolean, costs?: Map<Item, Cost>, traceTag?: string }} context
     */
    update(item, { hierarchy, isOpen, costs, traceTag }) {
      card.hidden = !item;
      if (item !== shown?.item) {
        shown = item && describe(item, hierarchy, actions);
        card.replaceChildren(...(shown ? [shown.header, shown.body] : []));
      }
      if (!shown) return;
      shown.toggle.textContent = isOpen ? "Collapse" : "Expand";
      if (shown.costs === costs) return;
      shown.costs = costs;
      shown.trace.replaceChildren(
        costs ? section(`Trace ${traceTag}`, undefined, costTable(costs.get(shown.item))) : "",
      );
    },
  };
}
