// The page of `cglua board`. Whatever changes (the logs, the URL, the theme) leads to one `render`.

import { compareNames } from "./lib/format.js";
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
  index.runs.sort((a, b) => compareNames(a.name, b.name));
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

function currentTab() {
  const chosen = TABS.find(({ name }) => name === settings.get("tab", ""));
  return chosen ?? TABS.find(({ kind }) => kinds.has(kind)) ?? TABS[0];
}

/** A tab that opened by default gives way when an earlier one gets data, but not once it is in use. */
function keepTab() {
  if (currentTab() !== TABS[0]) settings.set("tab", currentTab().name);
}

function render() {
  isScheduled = false;
  const tab = currentTab();
  board.matches = tagFilter.update();
  board.runs = runList.update(withColors(board.index, darkTheme.matches));
  layout.update(tab.title, board.index.logdir);
  status.update(board.index, board.source.isLive, failure);
  tabBar.update(tab, kinds);
  stage.update(tab, kinds.has(tab.kind));
}

for (const part of [stage.sidebar, stage.panel]) {
  for (const type of ["pointerdown", "keydown", "wheel"])
    part.addEventListener(type, keepTab, { capture: true, passive: true });
}
darkTheme.addEventListener("change", scheduleRender);
scheduleRender();
