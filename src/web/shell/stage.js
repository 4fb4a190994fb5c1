// Holds the current tab's view, or a message in its place.

import { element } from "../lib/dom.js";
import { formatError } from "../lib/format.js";
import { adviceFor, message } from "./advice.js";

/** @param {Board} board */
export function createStage(board) {
  const sidebar = element("div");
  const panel = element("div", { id: "panel", role: "tabpanel", tabindex: -1 });
  /** @type {{ key: string, view?: View }} `key` says what is shown, or is being loaded. */
  let shown = { key: "" };
  let lacksModule = false;

  /**
   * @param {string} key
   * @param {...HTMLElement} content
   */
  function clear(key, ...content) {
    shown.view?.destroy();
    shown = { key };
    sidebar.replaceChildren();
    panel.replaceChildren(...content);
  }

  /** @param {import("./tabs.js").Tab} tab */
  async function open(tab) {
    const place = {
      sidebar: element("div", { class: "view-settings", "data-view": tab.name }),
      main: element("div", { class: "view", "data-view": tab.name }),
    };
    clear(tab.name, place.main);
    sidebar.append(place.sidebar);
    const opening = shown;
    try {
      const { createView } = await tab.load().catch((error) => {
        lacksModule = true;
        throw error;
      });
      if (shown !== opening) return;
      shown.view = createView(place, board);
      shown.view.update();
    } catch (error) {
      if (shown !== opening) return;
      const reload = element("button", { class: "button", onclick: () => location.reload() }, "Reload the page");
      panel.replaceChildren(message(`${tab.title} could not be opened`, element("p", {}, formatError(error)), reload));
    }
  }

  return {
    sidebar,
    panel,
    /** A browser does not try again to fetch a module, so only a reload mends this. */
    lacksModule: () => lacksModule,
    /**
     * @param {import("./tabs.js").Tab} tab
     * @param {boolean} hasData
     */
    update(tab, hasData) {
      const { index, source } = board;
      panel.setAttribute("aria-labelledby", `tab-${tab.name}`);
      if (!hasData) {
        const key = JSON.stringify([tab.name, index.logdir, index.loading, index.runs.length > 0]);
        if (key !== shown.key) clear(key, adviceFor(tab.kind, index, source.isLive));
      } else if (shown.key !== tab.name) open(tab);
      else shown.view?.update();
    },
  };
}
