// The frame of one card. Its content is made when it first comes into view, and is drawn only while in view.

import { ICONS, iconButton, swatch } from "./controls.js";
import { breakable, element, setText } from "./dom.js";
import { formatError } from "./format.js";

/**
 * What a card shows.
 * @typedef {object} CardItem
 * @property {string} key Tells it from the tab's other cards, in the URL too.
 * @property {string} tag
 * @property {string} [description]
 * @property {ColoredRun[]} runs The runs that have the tag.
 * @property {ColoredRun} [run] Only of a card for one run, whose heading then names it.
 */

/**
 * Where a view puts a card's content.
 * @typedef {object} CardParts
 * @property {HTMLElement} body As high as its content. `--chart-height` is larger in an expanded card.
 * @property {HTMLElement} actions For buttons in the heading.
 * @property {(error: unknown) => void} showError Until the next drawing.
 */

/**
 * @typedef {object} CardContent
 * @property {(item: CardItem) => void | Promise<void>} draw Follows each update and each change of width while the
 *   card is in view. Calls never overlap. What it throws is shown in the card.
 * @property {(item: CardItem) => void} [hurry] Follows an update that must wait for a `draw` that is still loading,
 *   so that a setting can take effect on the data at hand.
 * @property {() => void} [release] Frees what is costly, as the card leaves the view or the page. `draw` may follow.
 */

/** @typedef {(parts: CardParts, item: CardItem) => CardContent} CreateContent */

export class Card {
  #item;
  #createContent;
  /** @type {CardContent | undefined} */
  #content;
  #isInView = false;
  #isDrawing = false;
  #isStale = true;
  #width = 0;
  #color = "";
  #body = element("div", { class: "card-body" });
  #actions = element("div", { class: "card-actions" });
  #description = element("p", { class: "card-description" });
  #error = element("p", { class: "card-error", role: "alert" });
  #swatch = swatch("none");
  #expander;

  /**
   * @param {CardItem} item
   * @param {CreateContent} createContent
   * @param {(isExpanded: boolean) => void} onExpand
   */
  constructor(item, createContent, onExpand) {
    this.#item = item;
    this.#createContent = createContent;
    this.#expander = iconButton(ICONS.expand, "Expand", () => {
      onExpand(!this.element.classList.contains("expanded"));
      requestAnimationFrame(() => this.element.scrollIntoView({ block: "nearest" }));
    });
    const { tag, run } = item;
    const title = element(
      "div",
      { class: "card-title" },
      element("h3", {}, ...breakable(tag)),
      run && element("div", { class: "card-run" }, this.#swatch, run.name),
    );
    /** @type {HTMLElement} */
    this.element = element(
      "article",
      { class: "card", "aria-label": run ? `${tag}, ${run.name}` : tag, "data-tag": tag, "data-run": run?.name },
      element("header", {}, title, this.#actions, this.#expander),
      this.#description,
      this.#error,
      this.#body,
    );
    this.element.ariaBusy = "true";
  }

  /**
   * @param {CardItem} item
   * @param {boolean} isExpanded
   */
  update(item, isExpanded) {
    this.#item = item;
    if (item.run && item.run.color !== this.#color) this.#swatch.style.background = this.#color = item.run.color;
    setText(this.#description, item.description ?? "");
    if (this.#expander.ariaPressed !== String(isExpanded)) {
      this.#expander.ariaPressed = String(isExpanded);
      this.element.classList.toggle("expanded", isExpanded);
    }
    this.#invalidate();
  }

  /** @param {boolean} isInView */
  setInView(isInView) {
    if (isInView === this.#isInView) return;
    this.#isInView = isInView;
    this.element.classList.toggle("in-view", isInView);
    if (isInView) this.#invalidate();
    else if (!this.#isDrawing) this.#content?.release?.();
  }

  /** @param {number} width */
  setWidth(width) {
    if (width === this.#width || width === 0) return;
    const isFirst = this.#width === 0;
    this.#width = width;
    if (!isFirst) this.#invalidate();
  }

  #invalidate() {
    this.#isStale = true;
    if (!this.#isInView) return;
    if (this.#isDrawing) this.#content?.hurry?.(this.#item);
    else this.#draw();
  }

  async #draw() {
    const showError = (/** @type {unknown} */ error) => setText(this.#error, formatError(error));
    this.#isDrawing = true;
    this.element.ariaBusy = "true";
    while (this.#isStale && this.#isInView) {
      this.#isStale = false;
      try {
        this.#content ??= this.#createContent({ body: this.#body, actions: this.#actions, showError }, this.#item);
        await this.#content.draw(this.#item);
        setText(this.#error, "");
      } catch (error) {
        showError(error);
      }
    }
    this.#isDrawing = false;
    this.element.ariaBusy = "false";
    if (!this.#isInView) this.#content?.release?.();
  }
}
