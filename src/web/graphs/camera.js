// Pan and zoom, by wheel, by dragging and by pinching.

/** @import { Point, Rect } from "./types.js" */

const LARGEST_SCALE = 4;

/** A press that moves less than this is a click. */
const DRAG_DISTANCE = 4;
export const MARGIN = 24;

/**
 * A point of the scene is shown on the surface at `scale` times itself, plus (x, y).
 * @typedef {object} Camera
 * @property {number} x
 * @property {number} y
 * @property {number} scale
 * @property {number} smallestScale
 * @property {boolean} isSteered Whether the user has panned or zoomed.
 * @property {boolean} wasDragged Whether the latest press was a drag.
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, pivot?: Point) => void} zoom The pivot is on the surface.
 * @property {(point: Point, place: Point, scale?: number) => void} aim Puts a point of the scene at one of the surface.
 * @property {(point: Point) => Point} toSurface
 * @property {() => Rect} inView The part of the scene.
 * @property {(rect: Rect, width: number) => void} bringIntoView Pans as little as it takes to show a rectangle, or as
 *   much of it as fits, in the left `width` of the surface.
 */

/**
 * @param {SVGSVGElement} surface
 * @param {() => void} onChange
 */
export function createCamera(surface, onChange) {
  /** @type {Camera} */
  const camera = {
    x: 0,
    y: 0,
    scale: 1,
    smallestScale: 0.1,
    isSteered: false,
    wasDragged: false,

    pan(dx, dy) {
      Object.assign(camera, { x: camera.x + dx, y: camera.y + dy, isSteered: true });
      onChange();
    },

    zoom(factor, pivot = { x: surface.clientWidth / 2, y: surface.clientHeight / 2 }) {
      const scale = Math.min(LARGEST_SCALE, Math.max(camera.smallestScale, camera.scale * factor));
      const shrinkage = 1 - scale / camera.scale;
      camera.scale = scale;
      camera.pan((pivot.x - camera.x) * shrinkage, (pivot.y - camera.y) * shrinkage);
    },

    aim(point, place, scale = camera.scale) {
      Object.assign(camera, { x: place.x - point.x * scale, y: place.y - point.y * scale, scale });
      onChange();
    },

    toSurface: ({ x, y }) => ({ x: x * camera.scale + camera.x, y: y * camera.scale + camera.y }),

    inView() {
      const { x, y, scale } = camera;
      return { x: -x / scale, y: -y / scale, width: surface.clientWidth / scale, height: surface.clientHeight / scale };
    },

    bringIntoView(rect, width) {
      /** @type {(start: number, length: number, room: number) => number} */
      const shift = (start, length, room) => {
        const limits = [MARGIN - start, room - MARGIN - start - length];
        return Math.max(Math.min(...limits), Math.min(0, Math.max(...limits)));
      };
      const corner = camera.toSurface(rect);
      const dx = shift(corner.x, rect.width * camera.scale, width);
      const dy = shift(corner.y, rect.height * camera.scale, surface.clientHeight);
      camera.aim(rect, { x: corner.x + dx, y: corner.y + dy });
    },
  };

  /** @param {MouseEvent} event */
  function placeOf({ clientX, clientY }) {
    const { left, top } = surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {WheelEvent} event */
  function onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) camera.pan(-event.deltaX * pixels, 0);
    else camera.zoom(Math.exp(-event.deltaY * pixels * (event.ctrlKey ? 0.006 : 0.0018)), placeOf(event));
  }

  /** @type {Map<number, Point>} */
  const presses = new Map();
  surface.addEventListener("wheel", onWheel, { passive: false });
  surface.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) presses.clear();
    if (event.button === 0) presses.set(event.pointerId, placeOf(event));
    camera.wasDragged = false;
  });
  surface.addEventListener("pointermove", (event) => {
    const last = presses.get(event.pointerId);
    if (!last || event.buttons === 0) return;
    const now = placeOf(event);
    /** @type {(a: Point, b: Point) => number} */
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!camera.wasDragged && distance(now, last) < DRAG_DISTANCE) return;
    camera.wasDragged = true;
    surface.setPointerCapture(event.pointerId);
    presses.set(event.pointerId, now);
    const other = [...presses.values()].find((press) => press !== now);
    if (other) camera.zoom(distance(now, other) / (distance(last, other) || 1), other);
    else camera.pan(now.x - last.x, now.y - last.y);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    surface.addEventListener(type, (event) => presses.delete(event.pointerId));
  }
  return camera;
}
