// The surface that shows a scene. Of a large one it draws only what is near the view.

/** @import { Box, Item, Rect, Scene } from "./types.js" */
/** @import { Coloring } from "./coloring.js" */

import { svg } from "../lib/dom.js";
import { bearer } from "./attachments.js";
import { MARGIN, createCamera } from "./camera.js";
import { drawScene } from "./drawing.js";
import { contains, middleOf } from "./rects.js";

const MOST_DRAWN_WHOLE = 600;

/** Text is left out below the first scale, and can be read from the second. */
const TEXT_SCALE = 0.25;
const READABLE_SCALE = 0.7;
/** A scene that would be smaller than this starts with only its beginning in view. */
const SMALLEST_FIRST_SCALE = 0.4;
const LARGEST_FITTED_SCALE = 1.25;

/** @param {() => number} coveredWidth How much of the right side lies under the card. */
export function createCanvas(coveredWidth) {
  const world = svg("g");
  const surface = svg("svg", { class: "graph-canvas", tabindex: 0, role: "application", "aria-label": "Graph" }, world);
  const camera = createCamera(surface, schedule);
  /** @type {{ scene: Scene, coloring: Coloring, boxes: Map<Item, Box> } | undefined} */
  let shown;
  /** @type {{ area?: Rect, hasText: boolean } | undefined} */
  let drawn;
  let selectedId = "";
  let frame = 0;

  const freeWidth = () => surface.clientWidth - coveredWidth();
  const center = () => ({ x: freeWidth() / 2, y: surface.clientHeight / 2 });
  /** @param {{ width: number, height: number }} size */
  const scaleToFit = ({ width, height }) =>
    Math.max(1e-4, Math.min((freeWidth() - 2 * MARGIN) / width, (surface.clientHeight - 2 * MARGIN) / height));

  function schedule() {
    frame ||= requestAnimationFrame(paint);
  }

  function paint() {
    frame = 0;
    if (!shown) return;
    const { scene, coloring } = shown;
    const view = camera.inView();
    const isLarge = scene.boxes.length + scene.wires.length > MOST_DRAWN_WHOLE;
    const hasText = !isLarge || camera.scale >= TEXT_SCALE;
    if (!drawn || drawn.hasText !== hasText || (drawn.area && !contains(drawn.area, view))) {
      const { x, y, width, height } = view;
      const area = { x: x - width / 2, y: y - height / 2, width: 2 * width, height: 2 * height };
      drawn = { area: isLarge && (hasText || !contains(area, { ...scene, x: 0, y: 0 })) ? area : undefined, hasText };
      world.replaceChildren(drawScene(scene, { coloring, hasText }, drawn.area));
      markSelection();
    }
    world.setAttribute("transform", `translate(${camera.x} ${camera.y}) scale(${camera.scale})`);
    surface.removeAttribute("aria-busy");
  }

  function markSelection() {
    for (const part of world.querySelectorAll(".selected")) part.classList.remove("selected");
    const id = CSS.escape(selectedId);
    const parts = `:is(.node, .mark)[data-id="${id}"], .wire[data-from="${id}"], .wire[data-to="${id}"]`;
    for (const part of world.querySelectorAll(parts)) part.classList.add("selected");
  }

  /**
   * The box that shows an item, which is that of a group if the item is hidden in one.
   * @param {Item | undefined} item
   */
  function boxOf(item) {
    for (let at = item && bearer(item); at; at = at.parent) if (shown?.boxes.has(at)) return shown.boxes.get(at);
    return undefined;
  }

  function fit() {
    if (!shown) return;
    const scale = Math.min(LARGEST_FITTED_SCALE, scaleToFit(shown.scene));
    camera.aim(middleOf({ ...shown.scene, x: 0, y: 0 }), center(), scale);
    camera.isSteered = false;
  }

  /** Shows all of the scene, or else its inputs. */
  function start() {
    fit();
    if (!shown || camera.scale >= SMALLEST_FIRST_SCALE) return;
    const { scene } = shown;
    const main = scene.boxes.filter(({ isOpen, isAuxiliary }) => !isOpen && !isAuxiliary);
    const lowest = main.reduce((best, box) => (box.y > best.y ? box : best), main[0] ?? scene.boxes[0]);
    const fitsAcross = scene.width * READABLE_SCALE < freeWidth();
    const point = { x: fitsAcross ? scene.width / 2 : middleOf(lowest).x, y: lowest.y + lowest.height };
    camera.aim(point, { x: center().x, y: surface.clientHeight - 2 * MARGIN }, READABLE_SCALE);
    camera.bringIntoView({ ...scene, x: 0, y: 0 }, freeWidth());
    camera.isSteered = true;
  }

  const resizes = new ResizeObserver(() => (camera.isSteered ? schedule() : fit()));
  resizes.observe(surface);

  return {
    element: surface,
    camera,
    fit,
    boxOf,
    shown: () => shown,

    /**
     * @param {Scene} scene
     * @param {Coloring} coloring
     * @param {{ isNewGraph: boolean, steady?: Item }} options `steady` has been opened or closed, and stays in place.
     */
    show(scene, coloring, { isNewGraph, steady }) {
      if (scene === shown?.scene && coloring === shown.coloring) return;
      const [isNewScene, before] = [scene !== shown?.scene, steady && shown?.boxes.get(steady)];
      shown = { scene, coloring, boxes: new Map(scene.boxes.map((box) => [box.item, box])) };
      drawn = undefined;
      surface.setAttribute("aria-busy", "true");
      camera.smallestScale = Math.min(0.2, scaleToFit(scene) / 2);
      schedule();
      const after = steady && shown.boxes.get(steady);
      if (!isNewScene) return;
      if (isNewGraph) start();
      else if (!camera.isSteered && scaleToFit(scene) >= READABLE_SCALE) fit();
      else if (before && after) {
        const scale = Math.min(camera.scale, Math.max(READABLE_SCALE, scaleToFit(after)));
        camera.aim(middleOf(after), camera.toSurface(middleOf(before)), scale);
        camera.bringIntoView(after, freeWidth());
        camera.isSteered = true;
      } else if (!camera.isSteered || !scene.boxes.some((box) => contains(camera.inView(), box))) start();
    },

    /** @param {Item | undefined} item */
    select(item) {
      if (selectedId === (item?.id ?? "")) return;
      selectedId = item?.id ?? "";
      markSelection();
    },

    /**
     * Brings a box into view at a size that can be read.
     * @param {Box} box
     */
    reveal(box) {
      const roomy = { x: box.x - 100, y: box.y - 30, width: box.width + 200, height: box.height + 60 };
      const scale = Math.max(camera.scale, Math.min(READABLE_SCALE, scaleToFit(roomy)));
      const [x, y] = [camera.x, camera.y];
      const isNear = contains(camera.inView(), { ...middleOf(box), width: 0, height: 0 });
      if (scale > camera.scale || !isNear) camera.aim(middleOf(box), center(), scale);
      else camera.bringIntoView(roomy, freeWidth());
      camera.isSteered ||= Math.hypot(camera.x - x, camera.y - y) > 1;
    },

    destroy() {
      cancelAnimationFrame(frame);
      resizes.disconnect();
    },
  };
}
