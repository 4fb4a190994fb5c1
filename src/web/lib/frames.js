// Spreads drawing over frames, so that input is answered between heavy charts.

/** About how many points can be drawn in a frame. */
const POINTS_PER_FRAME = 40_000;

/** @type {{ points: number, resolve: () => void }[]} */
const waiting = [];

function startFrame() {
  for (let budget = POINTS_PER_FRAME; budget > 0 && waiting.length > 0; waiting.shift()) {
    budget -= waiting[0].points;
    waiting[0].resolve();
  }
  if (waiting.length > 0) requestAnimationFrame(startFrame);
}

/**
 * @param {number} points How many the caller is about to draw.
 * @returns {Promise<void>}
 */
export function turnToDraw(points) {
  if (waiting.length === 0) requestAnimationFrame(startFrame);
  return new Promise((resolve) => waiting.push({ points, resolve }));
}
