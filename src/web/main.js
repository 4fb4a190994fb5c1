// The page of `cglua board`. Whatever changes (the logs, the URL, the theme) leads to one `render`.

import { darkTheme } from "./lib/theme.js";
import { createColoring } from "./shell/colors.js";
import { readExport } from "./shell/exported.js";
import { createFilter } from "./shell/filter.js";
import { createLayout } from "./shell/layout.js";
import { createRunList } from "./shell/runs.js";
import { connectToServer } from "./shell/server.js";
import { createSettings } from "./shell/settings.js";
import { createStage } from "./shell/stage.js";
import { createStatus } from "./shell/status.js";
import { TABS, createTabBar } from "./shell/tabs.js";

const exported = document.getElementById("board-data")?.textContent;
const settings = createSettings(scheduleRender);

/** @type {Board} */
const board = {
  index: { logdir: "", version: "", loading: true, notices: [], runs: [] },
  runs: [],
  matches: () => true,
  settings,
  source: exported ? readExport(exported, onIndex) : connectToServer(onIndex, onFailure),
};

const withColors = createColoring();
const tabBar = createTabBar(settings);
const tagFilter = createFilter(settings, "tags");
const runList = createRunList(settings);
const status = createStatus();
const stage = createStage(board);
const layout = createLayout(
  {
    tabs: tabBar.element,
    badge: status.badge,
    banners: status.banners,
    sidebar: [tagFilter.element, stage.sidebar, runList.element],
    panel: stage.panel,
  },
  tagFilter.input,
);

/** @type {Set<Kind>} What the log has. */
let kinds = new Set();
/** @type {unknown} Why the server cannot be reached, if so. */
let failure;
let isScheduled = false;

/** @param {Index} index */
function onIndex(index) {
  if (failure && stage.lacksModule()) location.reload();
  board.index = index;
  failure = undefined;
  kinds = new Set();
  for (const run of index.runs) for (const { kind } of run.tags) kinds.add(kind);
  scheduleRender();
}

/** @param {unknown} error */
function onFailure(error) {
  failure = error;
  status.update(board.index, true, failure);
}

function scheduleRender() {
  if (!isScheduled) queueMicrotask(render);
  isScheduled = true;
}

function render() {
  isScheduled = false;
  const chosen = TABS.find(({ name }) => name === settings.get("tab", ""));
  const tab = chosen ?? TABS.find(({ kind }) => kinds.has(kind)) ?? TABS[0];
  board.matches = tagFilter.update();
  board.runs = runList.update(withColors(board.index, darkTheme.matches));
  layout.update(tab.title, board.index.logdir);
  status.update(board.index, board.source.isLive, failure);
  tabBar.update(tab, kinds);
  stage.update(tab, kinds.has(tab.kind));
}

darkTheme.addEventListener("change", scheduleRender);
scheduleRender();
