// One tag's card: it loads the runs' series, and draws when something that it shows has changed.

import { ICONS, iconButton } from "../lib/controls.js";
import { download, element } from "../lib/dom.js";
import { turnToDraw } from "../lib/frames.js";
import { darkTheme } from "../lib/theme.js";
import { createChart } from "./chart.js";
import { CSV_HEADER, csvRows } from "./csv.js";
import { createCurve } from "./curves.js";
import { createDetail, hasRoomForDetail, isThinned } from "./detail.js";
import { legendOf, notesOf } from "./legend.js";
import { createScene } from "./scene.js";
import { formatZoom, parseZoom } from "./zoom.js";

/** Drawing an empty chart takes about as long as drawing this many points. */
const AXES_COST = 8000;

/**
 * @param {import("../lib/card.js").CardParts} parts
 * @param {import("../lib/card.js").CardItem} item
 * @param {Board} board
 * @param {() => import("./scene.js").Options} currentOptions
 * @returns {import("../lib/card.js").CardContent}
 */
export function createScalarCard({ body, actions, showError }, { tag, runs }, { settings, source }, currentOptions) {
  const zoomKey = `zoom.${tag}`;
  const chart = createChart(tag, (zoom) => settings.set(zoomKey, formatZoom(zoom, currentOptions().axis)));
  const footer = element("div");
  const reset = iconButton(ICONS.reset, "Reset zoom", () => {
    settings.set(zoomKey, null);
    chart.element.focus();
  });
  const save = iconButton(ICONS.download, "Download CSV", () => downloadCsv().catch(showError));
  reset.hidden = true;
  actions.append(reset, save);
  body.append(chart.element, footer);

  /** @type {Map<string, ScalarSeries>} By run. A series that fails to load again stays as it was. */
  const loaded = new Map();
  const detail = createDetail(source, tag);
  /** @type {unknown[]} All that the last drawing depended on. */
  let drawn = [];
  /** @type {Promise<void> | undefined} A drawing that waits for its turn. */
  let pending;

  async function downloadCsv() {
    const rowsOf = async (/** @type {Run} */ { name }) =>
      csvRows(name, tag, await source.get("scalars", name, tag, { all: true }));
    download(`${tag}.csv`, "text/csv", [CSV_HEADER, ...(await Promise.all(runs.map(rowsOf)))]);
  }

  const currentZoom = () => parseZoom(settings.get(zoomKey, ""), currentOptions().axis);
  const seriesOf = (/** @type {Run} */ { name }) => (currentZoom().x && detail.of(name)) || loaded.get(name);

  /** @returns {Promise<void>[]} */
  function loadDetail() {
    const { x } = currentZoom();
    if (!x || !source.isLive || !hasRoomForDetail(runs.flatMap(({ name }) => loaded.get(name) ?? []))) {
      detail.clear();
      return [];
    }
    return runs.map(async ({ name }) => {
      const series = loaded.get(name);
      if (series && isThinned(series)) await detail.load(name, series, currentOptions().axis, x[1]);
      else detail.forget(name);
    });
  }

  function inputs() {
    const { clientWidth, clientHeight } = chart.element;
    const look = [clientWidth, clientHeight, darkTheme.matches, settings.get(zoomKey, "")];
    return [...look, ...Object.values(currentOptions()), ...runs.flatMap((run) => [run.color, seriesOf(run)])];
  }

  function redraw() {
    const options = currentOptions();
    const curves = runs.flatMap((run) => {
      const series = seriesOf(run);
      return series?.steps.length ? [createCurve(run, series, options)] : [];
    });
    const scene = createScene(curves, options, currentZoom());
    drawn = inputs();
    chart.show(scene);
    footer.replaceChildren(legendOf(scene), notesOf(scene));
    reset.hidden = !scene.zoom.x && !scene.zoom.y;
    if (!source.isLive && curves.some(({ series }) => isThinned(series))) {
      save.title = save.ariaLabel = "Download CSV of the thinned curves";
    }
  }

  /** Redraws soon, if anything has changed. */
  function refresh() {
    const latest = inputs();
    if (!pending && (latest.length !== drawn.length || latest.some((input, i) => input !== drawn[i]))) {
      const points = runs.reduce((sum, run) => sum + (seriesOf(run)?.steps.length ?? 0), AXES_COST);
      pending = turnToDraw(points).then(() => {
        pending = undefined;
        if (chart.element.clientWidth > 0) redraw();
      });
    }
    return pending;
  }

  return {
    async draw(item) {
      runs = item.runs;
      const load = async (/** @type {Run} */ { name }) => void loaded.set(name, await source.get("scalars", name, tag));
      /** @type {PromiseSettledResult<void>[]} */
      const results = await Promise.allSettled(runs.map(load));
      await refresh();
      results.push(...(await Promise.allSettled(loadDetail())));
      await refresh();
      for (const result of results) if (result.status === "rejected") throw result.reason;
    },
    hurry(item) {
      runs = item.runs;
      if (loaded.size > 0) refresh()?.catch(showError);
    },
    release() {
      chart.release();
      loaded.clear();
      detail.clear();
      drawn = [];
    },
  };
}
