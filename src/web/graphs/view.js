// The Graphs tab. Each update works out the picture from the data and the URL, and repeats only what has changed.

/** @import { GraphData, Hierarchy, Item, TraceData } from "./types.js" */
/** @import { Cost } from "./coloring.js" */

import { ICONS, iconButton } from "../lib/controls.js";
import { download, element, setText } from "../lib/dom.js";
import { formatError } from "../lib/format.js";
import { darkTheme } from "../lib/theme.js";
import { bearer } from "./attachments.js";
import { createCanvas } from "./canvas.js";
import { createCard } from "./card.js";
import { choose } from "./choice.js";
import { byCost, byStructure, findAlike, sumCosts } from "./coloring.js";
import { toSvgFile } from "./drawing.js";
import { ancestors, buildHierarchy, isGroup } from "./hierarchy.js";
import { ZOOM_STEP, listen } from "./input.js";
import { counted } from "./labels.js";
import { layOut } from "./layout.js";
import { createSearch } from "./search.js";
import { createSidebar } from "./sidebar.js";
import { createState, remembering } from "./state.js";

const EMPTY = "This graph has no nodes. TensorFlow 2 writes such a graph when no tf.function was traced.";

const FIT_ICON = "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10";
const COLLAPSE_ICON = "M4.5 2.5L8 6l3.5-3.5M4.5 13.5L8 10l3.5 3.5";

/**
 * @param {Place} place
 * @param {Board} board
 * @returns {View}
 */
export function createView(place, board) {
  const { settings } = board;
  /** @type {Hierarchy | undefined} */
  let hierarchy;
  /** @type {{ steady?: Item, reveal?: Item }} What the next picture should do with the camera. */
  let intent = {};
  let shownName = "";
  let requests = 0;

  const state = createState(settings);
  const selected = () => hierarchy && state.selected(hierarchy);
  const isOpen = (/** @type {Item} */ item) => Boolean(hierarchy && state.openGroups(hierarchy).has(item));

  /** @type {import("./input.js").Actions} */
  const actions = {
    find: (id) => hierarchy?.byId.get(id),
    selected,
    select(item) {
      if (card.element.contains(document.activeElement)) canvas.element.focus();
      state.select(item);
    },
    reveal(item) {
      intent.reveal = bearer(item);
      for (const group of ancestors(intent.reveal)) if (!isOpen(group)) state.flip(group);
      actions.select(item);
      update();
    },
    toggle(item) {
      if (!isGroup(item)) return;
      intent.steady = item;
      state.flip(item);
    },
    search: () => search.input.select(),
  };

  const sidebar = createSidebar(place.sidebar, settings);
  const card = createCard(actions);
  const canvas = createCanvas(() => (place.main.clientWidth > 700 ? card.element.offsetWidth : 0));
  const search = createSearch(
    () => hierarchy,
    (item) => {
      canvas.element.focus();
      actions.reveal(item);
    },
  );
  listen(canvas, actions);

  function save() {
    const shown = canvas.shown();
    const name = [choose(board).run.value, choose(board).graph.value].filter((part) => part && part !== ".");
    if (shown) download(`${[...name, "graph"].join("-")}.svg`, "image/svg+xml", toSvgFile(shown.scene, shown.coloring));
  }

  const buttons = element(
    "div",
    { class: "graph-buttons" },
    iconButton("M3.5 8h9M8 3.5v9", "Zoom in", () => canvas.camera.zoom(ZOOM_STEP)),
    iconButton("M3.5 8h9", "Zoom out", () => canvas.camera.zoom(1 / ZOOM_STEP)),
    iconButton(FIT_ICON, "Fit to the window", canvas.fit),
    iconButton(COLLAPSE_ICON, "Collapse all", () => {
      canvas.camera.isSteered = false;
      state.collapseAll();
    }),
    iconButton(ICONS.download, "Download SVG", save),
  );
  const totals = element("p", { class: "graph-totals" });
  const toolbar = element("div", { class: "graph-toolbar" }, search.element, buttons, totals);
  const stage = element("div", { class: "graph-stage" }, canvas.element, card.element);
  const message = element("p", { class: "no-cards", role: "status" });
  place.main.append(toolbar, stage, message);

  /** @param {string} text Shown in the picture's place, unless it is empty. */
  function say(text) {
    setText(message, text);
    message.hidden = !text;
    toolbar.hidden = stage.hidden = Boolean(text);
  }

  const solved = new Map();
  const hierarchyOf = remembering((/** @type {GraphData} */ graph, /** @type {boolean} */ stacks) => {
    const edges = graph.nodes.reduce((sum, { inputs }) => sum + inputs.length, 0);
    totals.textContent = `${counted(graph.nodes.length, "node")}, ${counted(edges, "edge")}`;
    solved.clear();
    return buildHierarchy(graph, { stacks });
  });
  const sceneOf = remembering((/** @type {Hierarchy} */ { root }, /** @type {Set<Item>} */ open) =>
    layOut(root, (item) => open.has(item), solved),
  );
  const [costsOf, alikeIn] = [remembering(sumCosts), remembering(findAlike)];

  /** @type {(graph: Hierarchy, mode: string, costs: Map<Item, Cost> | undefined, lack: string, isDark: boolean) => import("./coloring.js").Coloring} */
  const coloringOf = remembering((graph, mode, costs, lack, isDark) => {
    const coloring = costs
      ? byCost(costs, mode === "time" ? "micros" : "bytes", isDark)
      : byStructure(alikeIn(graph), isDark);
    const meaning = costs
      ? "A scope has the sum of its nodes. Faded ones are not in the trace."
      : "Scopes of one colour are built alike.";
    sidebar.legend.update(coloring, lack || meaning);
    return coloring;
  });

  /**
   * @param {GraphData} graph
   * @param {string} name
   * @param {{ tag?: string, data?: TraceData, problem?: string }} trace
   */
  function show(graph, name, trace) {
    say(graph.nodes.length > 0 ? "" : EMPTY);
    hierarchy = hierarchyOf(graph, sidebar.stacks());
    const summed = trace.data && costsOf(hierarchy, trace.data);
    const costs = summed?.size ? summed : undefined;
    const mode = sidebar.color();
    const lack =
      trace.problem ??
      (summed ? "The trace has none of this graph's nodes." : "This needs a trace: see FileWriter:add_run_metadata.");
    const isByCost = mode !== "structure";
    const coloring = coloringOf(
      hierarchy,
      mode,
      isByCost ? costs : undefined,
      isByCost && !costs ? lack : "",
      darkTheme.matches,
    );
    if (graph.nodes.length === 0) return;

    const item = selected();
    card.update(item, { hierarchy, isOpen: Boolean(item && isOpen(item)), costs, traceTag: trace.tag });
    const isNewGraph = name !== shownName;
    canvas.show(sceneOf(hierarchy, state.openGroups(hierarchy)), coloring, {
      isNewGraph,
      steady: intent.steady,
    });
    canvas.select(item);
    const box = canvas.boxOf(isNewGraph ? item : intent.reveal);
    if (box) canvas.reveal(box);
    [shownName, intent] = [name, {}];
  }

  async function update() {
    const request = ++requests;
    const choice = choose(board);
    sidebar.update(choice);
    const [run, tag, traceTag] = [choice.run.value, choice.graph.value, choice.trace.value];
    if (run === undefined || tag === undefined) {
      shownName = "";
      return say("No graph passes the run and tag filters.");
    }
    const name = JSON.stringify([run, tag]);
    if (name !== shownName && !message.textContent) say("Loading the graph…");
    const trace =
      traceTag !== undefined &&
      board.source.get("trace", run, traceTag).then(
        (data) => ({ tag: traceTag, data }),
        (error) => ({ problem: `The trace cannot be read: ${formatError(error)}` }),
      );
    try {
      const [graph, traced] = await Promise.all([board.source.get("graph", run, tag), trace]);
      if (request === requests) show(graph, name, traced || {});
    } catch (error) {
      if (request !== requests) return;
      shownName = "";
      say(`The graph cannot be shown: ${formatError(error)}`);
    }
  }

  return {
    update,
    destroy() {
      requests++;
      canvas.destroy();
    },
  };
}
