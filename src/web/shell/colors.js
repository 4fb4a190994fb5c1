// The colours of runs. A run gets a place in the palette once, and the browser remembers it for the log folder.

export const PALETTES = {
  light: ["#2563d9", "#e8710a", "#12965a", "#d6336c", "#8a4fdc", "#0a9bb0", "#a38500", "#8c5a3c", "#d455d0", "#5f6b7a"],
  dark: ["#5c9dff", "#ff9a3d", "#3ecf8e", "#ff6b8f", "#b28cff", "#3fd0e0", "#e0cc45", "#c4916e", "#f58ff0", "#a3afbf"],
};

const MAX_REMEMBERED = 2000;

/**
 * Gives each new run the least used colour that its neighbours in the list do not have. The oldest runs choose first,
 * so a browser that comes later mostly arrives at the same colours.
 * @param {Map<string, number>} slots Indices into a palette, by run. Entries are only added.
 * @param {Pick<Run, "name" | "start_time">[]} runs
 */
export function assignSlots(slots, runs) {
  const uses = PALETTES.light.map((_, slot) => runs.filter(({ name }) => slots.get(name) === slot).length);
  const startOf = (/** @type {number} */ i) => runs[i].start_time ?? Number.MAX_VALUE;
  const newcomers = [...runs.keys()].filter((i) => !slots.has(runs[i].name));
  for (const i of newcomers.sort((a, b) => startOf(a) - startOf(b))) {
    const taken = [runs[i - 1], runs[i + 1]].map((neighbour) => neighbour && slots.get(neighbour.name));
    const costs = uses.map((count, slot) => (taken.includes(slot) ? Infinity : count));
    const slot = costs.indexOf(Math.min(...costs));
    slots.set(runs[i].name, slot);
    uses[slot]++;
  }
}

/**
 * @param {string} key
 * @returns {Map<string, number>}
 */
function recall(key) {
  try {
    return new Map(JSON.parse(localStorage.getItem(key) ?? "[]"));
  } catch {
    return new Map();
  }
}

/**
 * @param {string} key
 * @param {Map<string, number>} slots
 */
function remember(key, slots) {
  try {
    localStorage.setItem(key, JSON.stringify([...slots].slice(-MAX_REMEMBERED)));
  } catch {
    // Storage is switched off or full. The colours then last as long as the page.
  }
}

/** @returns {(index: Index, isDark: boolean) => ColoredRun[]} */
export function createColoring() {
  let key = "";
  /** @type {Map<string, number>} */
  let slots = new Map();
  return ({ logdir, runs }, isDark) => {
    if (key !== `colors ${logdir}`) {
      key = `colors ${logdir}`;
      slots = recall(key);
    }
    if (runs.some(({ name }) => !slots.has(name))) {
      assignSlots(slots, runs);
      remember(key, slots);
    }
    const palette = isDark ? PALETTES.dark : PALETTES.light;
    return runs.map((run) => ({ ...run, color: palette[slots.get(run.name) ?? 0] }));
  };
}
