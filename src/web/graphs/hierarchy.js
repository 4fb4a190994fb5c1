// Turns a list of nodes into a tree of scopes and series.

/** @import { Edge, GraphData, GraphNode, Hierarchy, Item } from "./types.js" */

import { attachToHosts, findHosts } from "./attachments.js";
import { linkSiblings } from "./links.js";
import { findSeries } from "./series.js";

/** The rest of a longer name stays in the label. This bounds all recursion over the tree. */
const DEEPEST_SCOPE = 48;

/** @param {Item} item */
export const isGroup = (item) => !item.node;

/**
 * Its parent first, and without the root.
 * @param {Item} item
 */
export function ancestors(item) {
  const found = [];
  for (let group = item.parent; group?.parent; group = group.parent) found.push(group);
  return found;
}

/**
 * @param {Item} group
 * @param {Item} item
 */
export function isWithin(group, item) {
  while (item.parent && item.depth > group.depth) item = item.parent;
  return item === group;
}

/**
 * @param {GraphNode} node
 * @returns {Item["kind"]}
 */
function kindOf({ op, inputs }) {
  if (/^(Const|HostConst|prim::Constant)$/.test(op) && inputs.every(({ kind }) => kind === "control"))
    return "constant";
  return /^[A-Za-z]+Summary(V2)?$/.test(op) ? "summary" : "op";
}

/**
 * @param {Map<string, Item>} byId
 * @returns {(kind: Item["kind"], name: string, node?: GraphNode) => Item}
 */
function createItems(byId) {
  /** @type {Map<string, number>} */
  const repeats = new Map();
  return (kind, name, node) => {
    const wanted = kind === "scope" ? `${name}/` : name;
    let id = wanted;
    while (!id || byId.has(id)) {
      repeats.set(wanted, (repeats.get(wanted) ?? 1) + 1);
      id = `${wanted} (${repeats.get(wanted)})`;
    }
    const item = {
      id,
      name,
      label: name,
      kind,
      node,
      parent: undefined,
      depth: 0,
      count: node ? 1 : 0,
      children: [],
      inputs: [],
      outputs: [],
      hosts: [],
      attached: [],
      links: [],
    };
    byId.set(id, item);
    return item;
  };
}

/** @param {Item[]} nodes */
function connect(nodes) {
  for (const to of nodes) {
    for (const { node, output, kind } of to.node?.inputs ?? []) {
      const from = nodes[node ?? -1];
      if (!from) continue;
      /** @type {Edge} */
      const edge = { from, to, output, kind, shape: from.node?.shapes[output] };
      from.outputs.push(edge);
      to.inputs.push(edge);
    }
  }
}

/**
 * The names of the scopes around a node, the outermost first.
 * @param {string} name
 */
function scopeNames(name) {
  const names = [];
  for (let at = name.indexOf("/", 1); at > 0 && at < name.length - 1; at = name.indexOf("/", at + 2)) {
    if (names.push(name.slice(0, at)) === DEEPEST_SCOPE) break;
  }
  return names;
}

/**
 * @param {Item} parent
 * @param {Item} item
 */
function adopt(parent, item) {
  item.parent = parent;
  if (parent.name) item.label = item.name.slice(parent.name.length + 1);
}

/**
 * Makes a node a child, and with it the scopes that it is the first in. So children are in the order of the file.
 * @param {Item} item
 */
function enlist(item) {
  while (item.parent && item.parent.children.push(item) === 1) item = item.parent;
}

/**
 * @param {Item} root
 * @param {Item[]} nodes
 * @param {ReturnType<typeof createItems>} create
 * @returns {Item[]} The scopes.
 */
function sortIntoScopes(root, nodes, create) {
  /** @type {Map<string, Item>} */
  const scopes = new Map();
  for (const item of nodes) {
    let parent = root;
    for (const name of item.hosts.length === 0 ? scopeNames(item.name) : []) {
      let scope = scopes.get(name);
      if (!scope) {
        scopes.set(name, (scope = create("scope", name)));
        adopt(parent, scope);
      }
      parent = scope;
    }
  }
  for (const item of nodes) {
    const home = [...scopeNames(item.name), item.name].findLast((name) => scopes.has(name));
    const parent = scopes.get(home ?? "") ?? root;
    adopt(parent, item);
    if (home === item.name) item.label = `(${parent.label})`;
    if (item.hosts.length > 0) item.label = attachedLabel(item);
    else enlist(item);
  }
  return [...scopes.values()];
}

/** @param {Item} item */
function attachedLabel({ name }) {
  return name.slice(name.lastIndexOf("/") + 1) || name;
}

/**
 * @param {Item} scope
 * @param {ReturnType<typeof createItems>} create
 */
function stackSeries(scope, create) {
  for (const { label, members } of findSeries(scope.children)) {
    const series = create("series", scope.name ? `${scope.name}/${label}` : label);
    Object.assign(series, { label, parent: scope, children: members });
    for (const member of members) member.parent = series;
  }
  scope.children = [
    ...new Set(scope.children.map((child) => (child.parent === scope ? child : (child.parent ?? child)))),
  ];
}

/**
 * @param {GraphData} graph
 * @param {{ stacks: boolean }} options
 * @returns {Hierarchy}
 */
export function buildHierarchy(graph, { stacks }) {
  /** @type {Map<string, Item>} */
  const byId = new Map();
  const create = createItems(byId);
  const root = createItems(new Map())("scope", "");
  const nodes = graph.nodes.map((node) => create(kindOf(node), node.name, node));
  connect(nodes);
  findHosts(nodes);
  const scopes = sortIntoScopes(root, nodes, create);
  if (stacks && !graph.layers) for (const scope of [root, ...scopes]) stackSeries(scope, create);

  const groups = [root];
  for (const group of groups) {
    for (const child of group.children) {
      child.depth = group.depth + 1;
      if (isGroup(child)) groups.push(child);
    }
  }
  for (const item of nodes) {
    item.depth = (item.parent?.depth ?? 0) + 1;
    for (let group = item.parent; group; group = group.parent) group.count++;
  }
  linkSiblings(attachToHosts(nodes));
  return { root, nodes, groups, byId };
}

/**
 * The scopes that are open at first: those that hold nearly all of the graph, as PyTorch's outermost module does.
 * @param {Hierarchy} hierarchy
 */
export function wrappers({ root }) {
  const found = [];
  for (let group = /** @type {Item | undefined} */ (root); group && group.children.length <= 4;) {
    group = group.children.find(({ kind, count }) => kind === "scope" && count >= 0.8 * root.count);
    if (group) found.push(group);
  }
  return found;
}
