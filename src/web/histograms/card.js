// A card of the Histograms or Distributions tab. It draws only when something that it shows has changed.

import { element } from "../lib/dom.js";
import { turnToDraw } from "../lib/frames.js";
import { darkTheme } from "../lib/theme.js";
import { createChart } from "./chart.js";
import { isEmpty } from "./scene.js";

/** The most that a chart costs, in the points that `turnToDraw` counts. */
const POINTS = 10_000;

/**
 * @template {object} Options
 * @param {Source} source
 * @param {string} noun What a chart is called.
 * @param {() => Options} currentOptions
 * @param {(series: HistogramSeries, color: string, options: Options) => import("./scene.js").Scene} createScene
 * @returns {import("../lib/card.js").CreateContent}
 */
export function chartCards(source, noun, currentOptions, createScene) {
  return ({ body }, { tag }) => {
    const chart = createChart(`${noun} of ${tag}`);
    const nothing = element("p", { class: "no-chart", hidden: true }, "No values: every histogram is empty.");
    body.append(chart.element, nothing);
    /** @type {unknown[]} All that the last drawing depended on. */
    let drawn = [];

    function release() {
      chart.release();
      drawn = [];
    }

    return {
      async draw({ runs: [run] }) {
        /** @type {HistogramSeries} */
        const series = await source.get("histograms", run.name, tag);
        chart.element.hidden = series.counts.every(isEmpty);
        nothing.hidden = !chart.element.hidden;
        if (chart.element.hidden) return release();
        const { clientWidth, clientHeight } = chart.element;
        const options = currentOptions();
        const inputs = [series, run.color, darkTheme.matches, clientWidth, clientHeight, ...Object.values(options)];
        if (inputs.every((input, i) => input === drawn[i])) return;
        await turnToDraw(POINTS);
        if (chart.element.clientWidth === 0) return;
        chart.show(createScene(series, run.color, options));
        drawn = inputs;
      },
      release,
    };
  };
}
