// The fills of boxes: by structure, or by what a traced run cost.

/** @import { Hierarchy, Item, NodeCost, TraceData } from "./types.js" */

import { formatBytes, formatMicros } from "../lib/format.js";

/**
 * @typedef {{ micros: number, bytes: number, own?: NodeCost }} Cost A group's is the sum over its nodes.
 * @typedef {object} Coloring
 * @property {(item: Item) => string | undefined} fill Nothing for the plain fill.
 * @property {(item: Item) => boolean} isFaded
 * @property {{ colors: string[], labels: string[] }} [scale] Evenly spaced stops, for the legend.
 */

/** Neighbours differ much. Yellow is left to reference edges. */
const HUES = [212, 145, 22, 275, 178, 340, 88, 245, 0, 195, 310, 115];

/**
 * Groups are alike if they hold the same ops and groups, joined in the same ways.
 * @param {Hierarchy} hierarchy
 * @returns {Map<Item, number>} For the groups that have a like, a number that they share. Outer ones have the lowest.
 */
export function findAlike({ groups }) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  /** @type {Map<Item, number>} */
  const forms = new Map();
  /** @param {string} description */
  const numberOf = (description) => numbers.get(description) ?? numbers.set(description, numbers.size).size - 1;
  const formOf = (/** @type {Item} */ item) => forms.get(item) ?? numberOf(`op ${item.node?.op}`);
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const group of groups.toReversed()) {
    const joints = group.links.map(({ from, to }) => `${formOf(from)}>${formOf(to)}`);
    const form = numberOf(`${group.kind} ${group.children.map(formOf).sort()} ${joints.sort()}`);
    forms.set(group, form);
    counts.set(form, (counts.get(form) ?? 0) + 1);
  }

  /** @type {Map<number, number>} */
  const shared = new Map();
  const alike = new Map();
  for (const group of groups) {
    const form = formOf(group);
    if (counts.get(form) === 1) continue;
    if (!shared.has(form)) shared.set(form, shared.size);
    alike.set(group, shared.get(form));
  }
  return alike;
}

/**
 * @param {Map<Item, number>} alike
 * @param {boolean} isDark
 * @returns {Coloring}
 */
export function byStructure(alike, isDark) {
  return {
    fill(item) {
      const number = alike.get(item);
      return number === undefined ? undefined : fromHsl(HUES[number % HUES.length], ...(isDark ? DARK : LIGHT));
    },
    isFaded: () => false,
  };
}

/** @type {[saturation: number, lightness: number][]} */
const [LIGHT, DARK] = [
  [0.68, 0.84],
  [0.38, 0.3],
];

/**
 * As "#rrggbb", which every program that opens SVG files understands.
 * @param {number} hue
 * @param {number} saturation
 * @param {number} lightness
 */
function fromHsl(hue, saturation, lightness) {
  const channels = [0, 8, 4].map((offset) => {
    const turn = (offset + hue / 30) % 12;
    const swing = saturation * Math.min(lightness, 1 - lightness) * Math.max(-1, Math.min(turn - 3, 9 - turn, 1));
    return Math.round(255 * (lightness - swing));
  });
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @param {Hierarchy} hierarchy
 * @param {TraceData} trace
 * @returns {Map<Item, Cost>} Of what ran.
 */
export function sumCosts({ byId }, trace) {
  /** @type {Map<Item, Cost>} */
  const costs = new Map();
  for (const own of trace.nodes) {
    // Some versions of TensorFlow write "name:Op".
    const item = byId.get(own.name) ?? byId.get(own.name.split(":")[0]);
    for (let at = item?.node ? item : undefined; at; at = at.parent) {
      const cost = costs.get(at) ?? { micros: 0, bytes: 0, own: at === item ? own : undefined };
      cost.micros += own.micros;
      cost.bytes += own.bytes;
      costs.set(at, cost);
    }
  }
  return costs;
}

/**
 * The scale follows the square root, or else all but the costliest would look alike.
 * @param {Map<Item, Cost>} costs
 * @param {"micros" | "bytes"} measure
 * @param {boolean} isDark
 * @returns {Coloring}
 */
export function byCost(costs, measure, isDark) {
  let most = 0;
  for (const [item, cost] of costs) if (item.parent) most = Math.max(most, cost[measure]);
  /** @param {number} heat */
  const color = (heat) =>
    isDark
      ? fromHsl(30 - 24 * heat, 0.2 + 0.55 * heat, 0.19 + 0.24 * heat)
      : fromHsl(36 - 28 * heat, 0.95, 0.96 - 0.33 * heat);
  const format = measure === "micros" ? formatMicros : formatBytes;
  return {
    fill(item) {
      const cost = costs.get(item);
      return cost && color(Math.sqrt(cost[measure] / (most || 1)));
    },
    isFaded: (item) => !costs.has(item),
    scale: { colors: [0, 0.25, 0.5, 0.75, 1].map(color), labels: [0, most / 4, most].map(format) },
  };
}
