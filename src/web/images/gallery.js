// One card of the Images tab.

import { element, setChildren } from "../lib/dom.js";
import { FILES_PER_PAGE, createPager } from "../lib/pager.js";
import { fetchFile } from "../lib/requests.js";
import { createStepSlider } from "../lib/step-slider.js";

/** At its actual size, an image wider than this may not fit a card, which then takes the whole row. */
const CARD_WIDTH = 290;

/**
 * Gives an element only once it can be painted, so that it replaces another without a blank frame.
 * @param {string} source
 * @param {string} label
 */
async function loadPicture(source, label) {
  const image = element("img", { alt: label, src: source });
  // decode() also fails for a sound image when memory is short; that one has a size.
  await image.decode().catch(() => {});
  const { naturalWidth: width, naturalHeight: height } = image;
  if (width > 0) {
    const style = `--width: ${width}; --height: ${height}`;
    return element("div", { class: "picture", style, title: `${width} × ${height} pixels` }, image);
  }
  if (!source.startsWith("data:")) await fetchFile(source); // throws if the fault is not the file's
  return element("p", { class: "unreadable" }, "This image cannot be decoded.");
}

/**
 * @param {Board} board
 * @param {import("../lib/card.js").CardParts} parts
 * @param {import("../lib/card.js").CardItem} item
 * @returns {import("../lib/card.js").CardContent}
 */
export function createGallery(board, { body, showError }, { key, tag, runs: [run] }) {
  const slider = createStepSlider(board.settings, `images.step.${key}`);
  const pictures = element("div", { class: "pictures" });
  const pager = createPager(FILES_PER_PAGE, () => draw().catch(showError));
  /** @type {Map<string, HTMLElement>} By source. */
  let shown = new Map();
  let drawings = 0;

  /** Squares for pixels suit only an image that is scaled up: one that is scaled down would lose its thin lines. */
  function chooseScaling() {
    const images = [...pictures.querySelectorAll("img")];
    const widest = Math.max(0, ...images.map((image) => image.naturalWidth));
    pictures.classList.toggle("wide", widest > CARD_WIDTH);
    pictures.style.setProperty("--aspect", String(images[0] ? images[0].naturalWidth / images[0].naturalHeight : 1));
    const areReduced = images.map((image) => image.width * devicePixelRatio < image.naturalWidth);
    images.forEach((image, i) => image.classList.toggle("reduced", areReduced[i]));
  }

  async function draw() {
    const drawing = ++drawings;
    /** @type {MediaSeries} */
    const series = await board.source.get("images", run.name, tag);
    const index = slider.show(series, slider.wanted());
    const sources = pager.take(series.sources[index]);
    // An export may have the same source twice in a step.
    const keys = sources.map((source, i) => `${i} ${series.steps[index]} ${source}`);
    const labelOf = (/** @type {number} */ i) =>
      `${tag} at step ${series.steps[index]}${sources.length > 1 ? `, image ${i + 1}` : ""}`;
    const loaded = await Promise.all(sources.map((source, i) => shown.get(keys[i]) ?? loadPicture(source, labelOf(i))));
    if (drawing !== drawings) return;
    shown = new Map(loaded.map((picture, i) => [keys[i], picture]));
    setChildren(pictures, loaded.length > 0 ? loaded : [element("p", { class: "hint" }, "This step has no images.")]);
    setChildren(body, [slider.element, pictures, pager.element]);
    chooseScaling();
  }

  return { draw };
}
