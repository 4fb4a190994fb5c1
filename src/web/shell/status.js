// Whether the data is live, and what is wrong with the server or the files.

import { element, setText } from "../lib/dom.js";
import { formatError } from "../lib/format.js";

const LABELS = { loading: "Loading", live: "Live", offline: "Offline", exported: "Exported" };

export function createStatus() {
  const badge = element("span", { class: "status", role: "status" });
  const outage = element("p", { class: "banner outage", role: "alert", hidden: true });
  const summary = element("summary");
  const list = element("ul", { tabindex: 0 });
  const notices = element("details", { class: "banner notices", hidden: true }, summary, list);
  let shownNotices = "[]";

  /** @param {Index["notices"]} latest */
  function showNotices(latest) {
    if (JSON.stringify(latest) === shownNotices) return;
    shownNotices = JSON.stringify(latest);
    if (notices.hidden) notices.open = latest.length <= 2;
    notices.hidden = latest.length === 0;
    setText(summary, `${latest.length} ${latest.length === 1 ? "notice" : "notices"} about the log files`);
    list.replaceChildren(
      ...latest.map(({ run, text }) => element("li", {}, run !== "." && element("b", {}, `${run}: `), text)),
    );
  }

  return {
    badge,
    banners: element("div", { class: "banners" }, outage, notices),
    /**
     * @param {Index} index
     * @param {boolean} isLive
     * @param {unknown} failure Why the last request for the index failed, if it did.
     */
    update(index, isLive, failure) {
      const state = !isLive ? "exported" : failure ? "offline" : index.loading ? "loading" : "live";
      badge.dataset.state = state;
      setText(badge, LABELS[state]);
      outage.hidden = !failure;
      const advice = "What you see may be out of date. The page carries on when cglua board is back.";
      setText(outage, failure ? `${formatError(failure)} ${advice}` : "");
      showNotices(index.notices);
    },
  };
}
