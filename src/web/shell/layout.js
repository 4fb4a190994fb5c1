// Puts the parts of the shell into the page. In a narrow window, the sidebar is a drawer.

import { ICONS, iconButton } from "../lib/controls.js";
import { element, setText } from "../lib/dom.js";

/**
 * @param {Record<"tabs" | "badge" | "banners" | "panel", HTMLElement> & { sidebar: HTMLElement[] }} parts
 * @param {HTMLElement} search What the key "/" leads to.
 */
export function createLayout({ tabs, badge, banners, panel, sidebar }, search) {
  const folder = element("bdi");
  const aside = element("aside", { id: "sidebar", "aria-label": "Settings" }, ...sidebar);
  const opener = iconButton(ICONS.menu, "Settings and runs", () => setDrawer(opener.ariaExpanded !== "true"));
  opener.classList.add("drawer-opener");
  opener.setAttribute("aria-controls", "sidebar");

  /** @param {boolean} isOpen */
  function setDrawer(isOpen) {
    opener.ariaExpanded = String(isOpen);
    aside.classList.toggle("open", isOpen);
  }
  setDrawer(false);

  document.body.append(
    element("button", { class: "button skip", onclick: () => panel.focus() }, "Skip to the content"),
    element(
      "header",
      { class: "top" },
      opener,
      element("h1", {}, "cglua ", element("span", {}, "board")),
      tabs,
      element("span", { class: "logdir" }, folder),
      badge,
    ),
    banners,
    element("div", { class: "columns" }, aside, element("main", { onpointerdown: () => setDrawer(false) }, panel)),
  );

  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const isTyping = document.activeElement?.matches("input:not([type=checkbox], [type=radio], [type=range]), select");
    if (event.key === "/" && !isTyping) {
      event.preventDefault();
      setDrawer(true);
      search.focus();
    } else if (event.key === "Escape" && opener.ariaExpanded === "true") {
      setDrawer(false);
      opener.focus();
    }
  });

  return {
    /**
     * @param {string} title Of the current tab.
     * @param {string} logdir
     */
    update(title, logdir) {
      document.title = [title, logdir, "cglua board"].filter(Boolean).join(" · ");
      setText(folder, logdir);
      folder.title = logdir;
    },
  };
}
