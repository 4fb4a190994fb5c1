// The page's state, kept in the URL's hash as a query string.

/** Changes of one key that follow each other this closely, as in typing or dragging, share an entry of the history. */
const GESTURE_MS = 800;

/** Browsers refuse to change the history too often. */
const WRITE_INTERVAL_MS = 120;

/**
 * @param {() => void} onChange
 * @returns {Settings}
 */
export function createSettings(onChange) {
  let values = new URLSearchParams(location.hash.slice(1));
  let last = { key: "", time: -Infinity };
  let writtenAt = -Infinity;
  /** @type {{ timer: number, isNewEntry: boolean } | undefined} */
  let pending;

  function write() {
    if (!pending) return;
    clearTimeout(pending.timer);
    const hash = `#${values.toString().replace(/%2F|%2C|%3A/g, decodeURIComponent)}`;
    if (pending.isNewEntry) history.pushState(null, "", hash);
    else history.replaceState(null, "", hash);
    pending = undefined;
    writtenAt = performance.now();
  }

  addEventListener("popstate", () => {
    clearTimeout(pending?.timer);
    pending = undefined;
    last = { key: "", time: -Infinity };
    values = new URLSearchParams(location.hash.slice(1));
    onChange();
  });

  return {
    get: (key, fallback) => values.get(key) ?? fallback,
    set(key, value) {
      if (values.get(key) === value) return;
      if (value === null) values.delete(key);
      else values.set(key, value);
      const time = performance.now();
      const isNewEntry = key === "tab" || key !== last.key || time - last.time > GESTURE_MS;
      last = { key, time };
      pending ??= { timer: setTimeout(write, writtenAt + WRITE_INTERVAL_MS - time), isNewEntry };
      pending.isNewEntry ||= isNewEntry;
      // In a microtask, so that what one handler sets is one entry.
      if (isNewEntry) queueMicrotask(write);
      onChange();
    },
  };
}
