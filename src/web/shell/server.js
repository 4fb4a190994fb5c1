// Data from a running `cglua board`.

import { fetchJson } from "../lib/requests.js";

const POLL_MS = 1000;
const LOADING_POLL_MS = 150;

/** Fewer than a browser's six connections, so that the index never waits behind series. */
const MAX_REQUESTS = 5;
const MAX_CACHED = 5000;

/**
 * Requests go in order, except that an urgent one passes all that waited before this turn of the event loop. After
 * scrolling, the cards in view thus load first, and from the top.
 * @returns {(url: string, isUrgent: boolean) => Promise<any>}
 */
function createQueue() {
  /** @type {((value?: unknown) => void)[]} */
  const waiting = [];
  let running = 0;
  let passing = 0;
  return async (url, isUrgent) => {
    if (running < MAX_REQUESTS) running++;
    else {
      if (isUrgent && passing === 0) queueMicrotask(() => (passing = 0));
      await new Promise((resolve) => waiting.splice(isUrgent ? passing++ : waiting.length, 0, resolve));
    }
    try {
      return await fetchJson(url);
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}

/**
 * Polls for as long as the page is open and visible.
 * @param {(index: Index) => void} onIndex
 * @param {(error: unknown) => void} onFailure Until the next `onIndex`.
 * @returns {Source}
 */
export function connectToServer(onIndex, onFailure) {
  const request = createQueue();
  /** @type {Map<string, { version: string | undefined, data: Promise<any> }>} The least recently used comes first. */
  const cache = new Map();
  /** @type {Index | undefined} */
  let index;
  /** @type {Map<string, Map<string, string>>} By run, then by kind and tag; filled as needed. */
  const versions = new Map();
  let hasFailed = false;

  /** @type {(kind: Kind, run: string, tag: string) => string | undefined} */
  function versionOf(kind, run, tag) {
    if (!versions.has(run)) {
      const tags = index?.runs.find(({ name }) => name === run)?.tags ?? [];
      versions.set(run, new Map(tags.map((entry) => [`${entry.kind} ${entry.tag}`, entry.version])));
    }
    return versions.get(run)?.get(`${kind} ${tag}`);
  }

  /** @returns {Promise<Index | undefined>} undefined if there is no news. */
  async function fetchIndex() {
    try {
      const since = index && !hasFailed ? `?since=${encodeURIComponent(index.version)}` : "";
      const latest = await fetchJson(`data/index${since}`);
      hasFailed = false;
      return latest;
    } catch (error) {
      hasFailed = true;
      onFailure(error);
      return undefined;
    }
  }

  async function poll() {
    const latest = index && document.hidden ? undefined : await fetchIndex();
    index = latest ?? index;
    setTimeout(poll, index?.loading && !hasFailed ? LOADING_POLL_MS : POLL_MS);
    if (!latest) return;
    versions.clear();
    onIndex(latest);
  }
  poll();

  return {
    isLive: true,
    get(kind, run, tag, options) {
      const url = `data/${kind}?run=${encodeURIComponent(run)}&tag=${encodeURIComponent(tag)}`;
      if (options?.all) return request(`${url}&all=1`, true);
      const version = versionOf(kind, run, tag);
      let entry = cache.get(url);
      if (!entry || entry.version !== version) {
        const data = request(url, !entry);
        data.catch(() => cache.get(url)?.data === data && cache.delete(url));
        entry = { version, data };
      }
      cache.delete(url);
      cache.set(url, entry);
      if (cache.size > MAX_CACHED) cache.delete(cache.keys().next().value ?? "");
      return entry.data;
    },
  };
}
