// One card of the Text tab: its steps, the newest first, a page at a time.

import { element, setChildren, setText } from "../lib/dom.js";
import { formatCount, formatTime } from "../lib/format.js";
import { renderTensor, weightOf } from "./tensor.js";

/** A page has this many steps, or fewer if they are long. */
const PAGE = 25;

/** After this much work, the browser gets its turn. */
const SLICE_MS = 15;

/**
 * The index at which a page begins.
 * @param {TextSeries} series
 * @param {number} end The index after its newest step.
 */
function pageStart({ texts }, end) {
  let start = end;
  for (let weight = 0; start > Math.max(0, end - PAGE) && weight < 1;) weight += weightOf(texts[--start]);
  return start;
}

/**
 * @param {Board} board
 * @param {() => boolean} isPlain
 * @param {import("../lib/card.js").CardParts} parts
 * @param {import("../lib/card.js").CardItem} item
 * @returns {import("../lib/card.js").CardContent}
 */
export function createEntries(board, isPlain, { body, showError }, { tag, runs: [run] }) {
  const list = element("div", { class: "text-entries", role: "group", "aria-label": "Steps", tabindex: 0 });
  const more = element("button", { class: "button show-more" });
  const thinned = element("p", { class: "hint" });
  /** @type {Map<string, HTMLElement>} Kept between drawings, so that a selection and the scroll position last. */
  let entries = new Map();
  /** @type {TextSeries | undefined} */
  let shown;
  /** The index in `shown` of the oldest entry. */
  let first = 0;
  /** The oldest step that the user has asked for. */
  let askedFor = Infinity;
  let drawings = 0;

  more.addEventListener("click", () => {
    if (shown) askedFor = shown.steps[pageStart(shown, first)];
    list.focus({ preventScroll: true }); // the button moves on, or goes away
    draw().catch(showError);
  });

  /** @type {(series: TextSeries, index: number, isPlain: boolean) => HTMLElement} */
  function createEntry({ steps, wall_times, texts }, index, isPlain) {
    const heading = element(
      "header",
      {},
      element("strong", {}, `Step ${formatCount(steps[index])}`),
      element("span", { class: "step-time" }, formatTime(wall_times[index])),
    );
    const content = renderTensor(texts[index], isPlain, `${run.name}_${tag}_${steps[index]}`);
    const text = element("div", { class: "text-content" }, ...content);
    return element("section", { class: "text-entry", "data-step": steps[index] }, heading, text);
  }

  async function draw() {
    const drawing = ++drawings;
    /** @type {TextSeries} */
    const series = await board.source.get("text", run.name, tag);
    const { steps } = series;
    const plain = isPlain();
    // New steps push old ones out, but not from under a reader.
    const oldest = Math.min(askedFor, shown && list.scrollTop > 0 ? shown.steps[first] : Infinity);
    let start = pageStart(series, steps.length);
    while (start > 0 && steps[start - 1] >= oldest) start--;
    const next = new Map();
    for (let index = steps.length - 1, since = performance.now(); index >= start; index--) {
      if (performance.now() - since > SLICE_MS) {
        await new Promise((resolve) => setTimeout(resolve));
        since = performance.now();
      }
      if (drawing !== drawings) return;
      let key = `${plain} ${steps[index]} ${series.wall_times[index]}`;
      while (next.has(key)) key += "+";
      next.set(key, entries.get(key) ?? createEntry(series, index, plain));
    }
    [entries, shown, first] = [next, series, start];
    setText(more, `Show older steps (${formatCount(start)} left)`);
    setText(thinned, `These are ${formatCount(steps.length)} of the log's ${formatCount(series.count)} steps.`);
    setChildren(list, [...entries.values(), ...(start > 0 ? [more] : [])]);
    setChildren(body, steps.length < series.count ? [list, thinned] : [list]);
  }

  return { draw };
}
