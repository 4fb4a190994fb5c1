// A tab's cards, in a group for each scope. The URL has the closed groups and the expanded cards.

import { Card } from "./card.js";
import { ICONS, icon } from "./controls.js";
import { element, setChildren, setText } from "./dom.js";
import { compareNames, formatCount } from "./format.js";
import { getNames, setNames } from "./name-set.js";
import { createPager } from "./pager.js";
import { hideTooltip } from "./tooltip.js";

/** @typedef {import("./card.js").CardItem} CardItem */

/** A group shows this many cards, and as many more on each request. */
const PAGE = 120;

/**
 * A card for each tag of a kind that passes the filters, with all its runs.
 * @param {Board} board
 * @param {Kind} kind
 * @returns {CardItem[]}
 */
export function itemsByTag(board, kind) {
  /** @type {Map<string, CardItem>} */
  const items = new Map();
  for (const run of board.runs) {
    for (const { tag, kind: tagKind, description } of run.tags) {
      if (tagKind !== kind) continue;
      const item = items.get(tag) ?? { key: tag, tag, runs: [] };
      item.description ||= description;
      item.runs.push(run);
      items.set(tag, item);
    }
  }
  return [...items.values()].filter(({ tag }) => board.matches(tag)).sort((a, b) => compareNames(a.tag, b.tag));
}

/**
 * A card for each tag and run. Each item has `run`.
 * @param {Board} board
 * @param {Kind} kind
 * @returns {CardItem[]}
 */
export function itemsByRun(board, kind) {
  // No run's name has two slashes in a row or ends in one, so keys differ.
  return itemsByTag(board, kind).flatMap((item) =>
    item.runs.map((run) => ({ ...item, key: `${run.name}//${item.tag}`, runs: [run], run })),
  );
}

/**
 * Tags without a scope come first, under "".
 * @param {CardItem[]} items
 */
function byScope(items) {
  /** @type {Map<string, CardItem[]>} */
  const scopes = new Map([["", []]]);
  for (const item of items) {
    const scope = item.tag.slice(0, Math.max(0, item.tag.indexOf("/")));
    if (!scopes.get(scope)?.push(item)) scopes.set(scope, [item]);
  }
  return [...scopes].filter(([, members]) => members.length > 0);
}

/**
 * @param {string} scope
 * @param {(isClosed: boolean) => void} onToggle
 * @param {() => void} onMore
 */
function createGroup(scope, onToggle, onMore) {
  const count = element("span", { class: "group-count" });
  const toggle = element("button", {}, icon(ICONS.chevron), element("span", {}, scope || "Top level"), count);
  const grid = element("div", { class: "card-grid" });
  const pager = createPager(PAGE, onMore);
  toggle.addEventListener("click", () => onToggle(toggle.ariaExpanded === "true"));
  return {
    element: element(
      "section",
      { class: "group", "data-scope": scope },
      element("h2", {}, toggle),
      grid,
      pager.element,
    ),
    /**
     * @param {CardItem[]} items
     * @param {boolean} isClosed
     * @param {(item: CardItem) => HTMLElement} cardOf
     */
    update(items, isClosed, cardOf) {
      toggle.ariaExpanded = String(!isClosed);
      setText(count, formatCount(items.length));
      setChildren(grid, pager.take(isClosed ? [] : items).map(cardOf));
    },
  };
}

/**
 * @param {HTMLElement} main The view's main element, which scrolls.
 * @param {Board} board
 * @param {string} name The tab's name, with which its settings start.
 * @param {import("./card.js").CreateContent} createContent
 * @returns {{ update(items: CardItem[]): void, destroy(): void }}
 */
export function createCards(main, board, name, createContent) {
  const { settings } = board;
  /** @type {Map<string, Card>} */
  let cards = new Map();
  /** @type {Map<string, ReturnType<typeof createGroup>>} */
  let groups = new Map();
  /** @type {CardItem[]} */
  let latest = [];
  /** @type {WeakMap<Element, Card>} */
  const owners = new WeakMap();
  const visibility = new IntersectionObserver(
    (entries) => entries.forEach(({ target, isIntersecting }) => owners.get(target)?.setInView(isIntersecting)),
    { root: main, rootMargin: "200px 0px" },
  );
  // Drawing may change a card's height, which an observer of sizes must not do at once.
  const widths = new ResizeObserver((entries) =>
    requestAnimationFrame(() =>
      entries.forEach((entry) => owners.get(entry.target)?.setWidth(entry.contentRect.width)),
    ),
  );
  // An expanded chart's height follows the window's.
  const onResize = () => update(latest);
  addEventListener("resize", onResize);
  const list = element("div");
  const nothing = element("p", { class: "no-cards" });
  main.append(list, nothing);

  /** @param {CardItem} item */
  function addCard(item) {
    const card = new Card(item, createContent, (is) => setNames(settings, `${name}.expanded`, [item.key], is));
    owners.set(card.element, card);
    visibility.observe(card.element);
    widths.observe(card.element);
    return card;
  }

  /** @param {Card} card */
  function removeCard(card) {
    owners.delete(card.element);
    visibility.unobserve(card.element);
    widths.unobserve(card.element);
    card.setInView(false);
  }

  /** @param {string} scope */
  function addGroup(scope) {
    const onToggle = (/** @type {boolean} */ isClosed) => setNames(settings, `${name}.closed`, [scope], isClosed);
    return createGroup(scope, onToggle, () => update(latest));
  }

  /** @param {CardItem[]} items */
  function update(items) {
    const closed = getNames(settings, `${name}.closed`);
    const expanded = getNames(settings, `${name}.expanded`);
    const [oldCards, oldGroups] = [cards, groups];
    [cards, groups, latest] = [new Map(), new Map(), items];
    for (const [scope, members] of byScope(items)) {
      const group = oldGroups.get(scope) ?? addGroup(scope);
      groups.set(scope, group);
      group.update(members, closed.has(scope), (item) => {
        const card = oldCards.get(item.key) ?? addCard(item);
        cards.set(item.key, card);
        card.update(item, expanded.has(item.key));
        return card.element;
      });
    }
    for (const [key, card] of oldCards) if (!cards.has(key)) removeCard(card);
    const sections = [...groups.values()].map((group) => group.element);
    setChildren(list, sections);
    nothing.hidden = items.length > 0;
    setText(nothing, board.runs.length > 0 ? "No tag of the selected runs matches." : "No run is selected.");
  }

  return {
    update,
    destroy() {
      removeEventListener("resize", onResize);
      cards.forEach(removeCard);
      hideTooltip();
    },
  };
}
