// Data that `cglua board --export` has put into the page.

/**
 * @param {string} json
 * @param {(index: Index) => void} onIndex Called once, after this function has returned.
 * @returns {Source}
 */
export function readExport(json, onIndex) {
  /** @type {{ index: Index, series: { kind: Kind, run: string, tag: string, data: any }[] }} */
  const { index, series } = JSON.parse(json);
  const all = new Map(series.map(({ kind, run, tag, data }) => [JSON.stringify([kind, run, tag]), data]));
  queueMicrotask(() => onIndex(index));
  return {
    isLive: false,
    async get(kind, run, tag) {
      const data = all.get(JSON.stringify([kind, run, tag]));
      if (data === undefined) throw new Error("This was not exported.");
      if (data.error) throw new Error(data.error);
      return data;
    },
  };
}
