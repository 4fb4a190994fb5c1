// The files of one step. A step may have hundreds, so they come a page at a time.

import { element, setText } from "./dom.js";
import { formatCount } from "./format.js";

const PAGE = 24;

/** @param {() => void} onMore */
export function createFilePager(onMore) {
  let limit = PAGE;
  const button = element("button", { class: "button show-more", hidden: true });
  button.addEventListener("click", () => {
    limit += PAGE;
    onMore();
  });
  return {
    element: button,
    /**
     * Gives those that are to be shown.
     * @param {string[]} sources
     */
    take(sources) {
      button.hidden = sources.length <= limit;
      setText(button, `Show more (${formatCount(Math.max(0, sources.length - limit))} left)`);
      return sources.slice(0, limit);
    },
  };
}

/**
 * @param {string} url Of a file on the server.
 * @returns {Promise<Blob>}
 */
export async function fetchFile(url) {
  const response = await fetch(url).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!response.ok) throw new Error("The server no longer has this step.");
  return response.blob();
}
