// One card of the Audio tab.

import { FILES_PER_PAGE, createPager } from "../lib/pager.js";
import { fetchFile } from "../lib/requests.js";
import { createStepSlider } from "../lib/step-slider.js";
import { element, setChildren } from "../lib/dom.js";

/**
 * A browser can seek in a data: URL, but not in a file from a server that sends no ranges.
 * @param {string} source
 * @returns {Promise<string>}
 */
async function seekable(source) {
  if (source.startsWith("data:")) return source;
  const reader = new FileReader();
  reader.readAsDataURL(await fetchFile(source));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return String(reader.result);
}

/**
 * It outlasts a change of step, and so keeps the focus and the volume.
 * @param {string} label
 * @param {() => void} onEnded
 */
function createPlayer(label, onEnded) {
  const audio = element("audio", { controls: true, preload: "metadata", "aria-label": label, onended: onEnded });
  const failure = element("p", { class: "unreadable", hidden: true }, "This sound cannot be decoded.");
  const setFailed = (/** @type {boolean} */ hasFailed) => {
    audio.hidden = hasFailed;
    failure.hidden = !hasFailed;
  };
  audio.addEventListener("error", () => setFailed(true));
  audio.addEventListener("loadedmetadata", () => setFailed(false));
  let current = "";
  return {
    element: element("div", { class: "player" }, audio, failure),
    /** Playing, or paused in the middle. */
    isInUse: () => !audio.error && !audio.ended && (!audio.paused || audio.currentTime > 0),
    has: (/** @type {string} */ source) => source === current,
    /**
     * @param {string} source
     * @param {string} url The same sound, as `seekable` gives it.
     */
    load(source, url) {
      current = source;
      audio.src = url;
    },
    /** A browser allows a page only so many loaded players. */
    unload() {
      current = "";
      audio.removeAttribute("src");
      audio.load();
    },
  };
}

/**
 * @param {Board} board
 * @param {import("../lib/card.js").CardParts} parts
 * @param {import("../lib/card.js").CardItem} item
 * @returns {import("../lib/card.js").CardContent}
 */
export function createPlayers(board, { body, showError }, { key, tag, runs: [run] }) {
  const redraw = () => void draw().catch(showError);
  const slider = createStepSlider(board.settings, `audio.step.${key}`, () => {
    shown = undefined;
    redraw();
  });
  const pager = createPager(FILES_PER_PAGE, redraw);
  const list = element("div", { class: "players" });
  const nothing = element("p", { class: "hint" }, "This step has no sounds.");
  /** @type {ReturnType<typeof createPlayer>[]} */
  let players = [];
  /** @type {{ wanted: number, step: number, sources: string[] } | undefined} What the players have, and why. */
  let shown;
  let drawings = 0;

  /** New data waits while someone listens; another choice of step does not. */
  const held = () =>
    Object.is(shown?.wanted, slider.wanted()) && players.some((player) => player.isInUse()) ? shown : undefined;

  async function draw() {
    const drawing = ++drawings;
    /** @type {MediaSeries} */
    const series = await board.source.get("audio", run.name, tag);
    if (drawing !== drawings) return;
    const [wanted, kept] = [slider.wanted(), held()];
    const index = slider.show(series, kept?.step ?? wanted);
    const next = kept ?? { wanted, step: series.steps[index], sources: series.sources[index] };
    const sources = pager.take(next.sources);
    const urls = await Promise.all(sources.map((source, i) => (players[i]?.has(source) ? "" : seekable(source))));
    if (drawing !== drawings) return;
    if (!kept && held()) return draw(); // playing began while the next sounds were on their way
    shown = next;
    for (const player of players.slice(sources.length)) player.unload();
    players = sources.map((_, i) => players[i] ?? createPlayer(`${tag}, sound ${i + 1}`, redraw));
    urls.forEach((url, i) => url && players[i].load(sources[i], url));
    setChildren(list, players.length > 0 ? players.map((player) => player.element) : [nothing]);
    setChildren(body, [slider.element, list, pager.element]);
  }

  return {
    draw,
    release() {
      drawings++;
      // A card that was only scrolled away plays on.
      if (!body.isConnected || !held()) for (const player of players) player.unload();
    },
  };
}
