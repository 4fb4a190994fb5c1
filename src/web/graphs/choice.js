// Which run, graph and trace are shown: those in the URL, as far as the filters leave them.

import { compareNames } from "../lib/format.js";

/**
 * @typedef {{ options: string[], value?: string }} Pick
 * @typedef {{ run: Pick, graph: Pick, trace: Pick }} Choice
 */

/** @type {(run: Run | undefined, kind: Kind) => string[]} */
const tagsOf = (run, kind) => (run?.tags ?? []).filter((entry) => entry.kind === kind).map(({ tag }) => tag);

/**
 * @param {Board} board
 * @returns {Choice}
 */
export function choose({ runs, matches, settings }) {
  /** @type {(key: string, options: string[], fallback: string | undefined) => Pick} */
  const pick = (key, options, fallback) => {
    const wanted = settings.get(key, "");
    return { options, value: options.includes(wanted) ? wanted : fallback };
  };
  // A run's own graph has no tag, so the filter hides it only in favour of a graph that it names.
  const hasMatch = runs.some((run) => tagsOf(run, "graph").some((tag) => matches(tag)));
  const graphsOf = (/** @type {Run | undefined} */ run) =>
    tagsOf(run, "graph").filter((tag) => (hasMatch ? matches(tag) : tag === ""));

  const names = runs.filter((run) => graphsOf(run).length > 0).map(({ name }) => name);
  const run = pick("graph.run", names, names[0]);
  const chosen = runs.find(({ name }) => name === run.value);
  const graphs = graphsOf(chosen);
  const graph = pick("graph.tag", graphs, graphs[0]);
  const traces = tagsOf(chosen, "trace")
    .filter((tag) => matches(tag))
    .sort(compareNames);
  return { run, graph, trace: pick("graph.trace", traces, traces.find((tag) => tag === graph.value) ?? traces.at(-1)) };
}
