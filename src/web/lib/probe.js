// What a chart is being read at. The page has one tooltip, so only one chart has a probe at a time.

import { hideTooltip } from "./tooltip.js";

/** @type {(() => void) | undefined} Ends the probe of the chart that has the tooltip. */
let endProbe;

/**
 * @template {{ place?: unknown }} Probe It has a `place` if it comes from the pointer.
 * @param {SVGElement} overlay Holds the probe's marks.
 * @param {(probe: Probe) => void} onShow Draws the marks and shows the tooltip.
 */
export function createProbe(overlay, onShow) {
  /** @type {Probe | undefined} */
  let probe;

  function show() {
    if (probe) onShow(probe);
  }

  /** @param {Probe | undefined} latest */
  function set(latest) {
    if (latest && !probe) {
      endProbe?.();
      endProbe = () => set(undefined);
      addEventListener("scroll", show, true);
    } else if (!latest && probe) {
      endProbe = undefined;
      removeEventListener("scroll", show, true);
      overlay.replaceChildren();
      hideTooltip();
    }
    probe = latest;
    show();
  }

  return {
    get: () => probe,
    set,
    /** Again, as after new data. */
    show,
    /**
     * Puts the overlay on an area, and follows the pointer there.
     * @param {HTMLElement} area
     * @param {(event: PointerEvent) => Probe} probeAt
     */
    follow(area, probeAt) {
      area.append(overlay);
      area.onpointerdown = area.onpointermove = (event) => set(probeAt(event));
      // A finger leaves as it lifts, and then the values are yet to be read.
      area.onpointerleave = (event) => event.pointerType !== "touch" && probe?.place && set(undefined);
      area.onpointercancel = () => set(undefined);
    },
  };
}
