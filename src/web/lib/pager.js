// A list that may be long comes a page at a time, with a button for more.

import { element, setText } from "./dom.js";
import { formatCount } from "./format.js";

/** The images or sounds of one step. */
export const FILES_PER_PAGE = 24;

/**
 * @param {number} pageSize
 * @param {() => void} onMore
 */
export function createPager(pageSize, onMore) {
  let limit = pageSize;
  const button = element("button", { class: "button show-more", hidden: true });
  button.addEventListener("click", () => {
    limit += pageSize;
    onMore();
  });
  return {
    element: button,
    /**
     * Gives those that are to be shown.
     * @template T
     * @param {T[]} items
     */
    take(items) {
      button.hidden = items.length <= limit;
      setText(button, `Show more (${formatCount(Math.max(0, items.length - limit))} left)`);
      return items.slice(0, limit);
    },
  };
}
