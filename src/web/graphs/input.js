// What clicks and keys on the canvas do.

/** @import { Box, Item, Point } from "./types.js" */

import { middleOf } from "./rects.js";

/**
 * @typedef {object} Actions
 * @property {(id: string) => Item | undefined} find
 * @property {() => Item | undefined} selected
 * @property {(item: Item | undefined) => void} select
 * @property {(item: Item) => void} reveal Also opens the groups around it, and brings it into view.
 * @property {(item: Item) => void} toggle
 * @property {() => void} search
 */

const PAN_STEP = 80;
export const ZOOM_STEP = 1.3;

/** @type {Map<string, Point>} */
const DIRECTIONS = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

/**
 * An open group is found at its header.
 * @param {Box} box
 */
const placeOf = (box) => (box.isOpen ? { x: middleOf(box).x, y: box.y } : middleOf(box));

/**
 * The nearest box in a direction; one that lies off to the side counts as farther.
 * @param {Box[]} boxes
 * @param {Box} start
 * @param {Point} direction
 */
function neighbour(boxes, start, direction) {
  const from = placeOf(start);
  let [best, least] = [start, Infinity];
  for (const box of boxes) {
    const [dx, dy] = [placeOf(box).x - from.x, placeOf(box).y - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    const cost = ahead + Math.abs(dx * direction.y + dy * direction.x) * (direction.x ? 6 : 1.5);
    if (ahead > 1 && cost < least) [best, least] = [box, cost];
  }
  return best;
}

/**
 * @param {ReturnType<typeof import("./canvas.js").createCanvas>} canvas
 * @param {Actions} actions
 */
export function listen(canvas, actions) {
  const { element: surface, camera } = canvas;

  /** @param {Event} event */
  function partAt({ target }) {
    const part = target instanceof Element ? target.closest("[data-id]") : null;
    const item = actions.find(part?.getAttribute("data-id") ?? "");
    const isToggle = target instanceof Element && Boolean(target.closest(".toggle"));
    return { item, isToggle, isStub: Boolean(part?.classList.contains("stub")) };
  }

  let hasToggled = false;
  surface.addEventListener("click", (event) => {
    if (camera.wasDragged) return;
    const { item, isToggle, isStub } = partAt(event);
    // After a toggle, the second click of a double one lands on something else.
    if (event.detail > 1) {
      if (item && !hasToggled && event.detail === 2) (isStub ? actions.reveal : actions.toggle)(item);
    } else if ((hasToggled = isToggle) && item) actions.toggle(item);
    else actions.select(item);
  });

  /** @param {Point} direction */
  function step(direction) {
    const shown = canvas.shown();
    const selected = actions.selected();
    if (!shown?.scene.boxes.length) return;
    const { boxes } = shown.scene;
    const start = canvas.boxOf(selected);
    const lowest = () => boxes.reduce((best, box) => (placeOf(box).y > placeOf(best).y ? box : best));
    actions.reveal((start ? neighbour(boxes, start, direction) : lowest()).item);
  }

  function closeAround() {
    const group = canvas.boxOf(actions.selected())?.item.parent;
    if (!group?.parent) return;
    actions.select(group);
    actions.toggle(group);
  }

  function toggleSelected() {
    const selected = actions.selected();
    if (selected) actions.toggle(selected);
  }

  const commands = new Map([
    ["Enter", toggleSelected],
    [" ", toggleSelected],
    ["Backspace", closeAround],
    ["Escape", () => actions.select(undefined)],
    ["+", () => camera.zoom(ZOOM_STEP)],
    ["=", () => camera.zoom(ZOOM_STEP)],
    ["-", () => camera.zoom(1 / ZOOM_STEP)],
    ["0", canvas.fit],
    ["f", actions.search],
  ]);

  surface.addEventListener("keydown", (event) => {
    const [direction, command] = [DIRECTIONS.get(event.key), commands.get(event.key)];
    if (event.altKey || event.ctrlKey || event.metaKey || !(direction || command)) return;
    event.preventDefault();
    if (!direction) command?.();
    else if (event.shiftKey) camera.pan(-direction.x * PAN_STEP, -direction.y * PAN_STEP);
    else step(direction);
  });
}
