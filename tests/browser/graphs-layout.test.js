// The Graphs tab's modules that need no page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { extractAuxiliary } from "../../src/web/graphs/auxiliary.js";
import { choose } from "../../src/web/graphs/choice.js";
import { byCost, findAlike, sumCosts } from "../../src/web/graphs/coloring.js";
import { buildHierarchy, wrappers } from "../../src/web/graphs/hierarchy.js";
import { layOut } from "../../src/web/graphs/layout.js";
import { linkLabel, linkWidth } from "../../src/web/graphs/links.js";
import { overlap } from "../../src/web/graphs/rects.js";
import { findItems } from "../../src/web/graphs/search.js";

/** A row is [name, op, ...inputs]. "^x" is a control input and "&x" a reference. */
function build(rows, { shapes = {}, stacks = true } = {}) {
  const positions = new Map(rows.map(([name], i) => [name, i]));
  const nodes = rows.map(([name, op, ...inputs]) => ({
    name,
    op,
    attributes: [],
    shapes: Object.hasOwn(shapes, name) ? [shapes[name]] : [],
    inputs: inputs.map((input) => {
      const kind = { "^": "control", "&": "reference" }[input[0]];
      return { node: positions.get(kind ? input.slice(1) : input), output: 0, kind: kind ?? "data" };
    }),
  }));
  return buildHierarchy({ nodes }, { stacks });
}

const range = (count) => [...Array(count).keys()];
const labels = (items) => [...items].map(({ label }) => label);
const linksOf = (links) => links.map(({ from, to, kind }) => `${from.label} ${kind} ${to.label}`);
const extractedFrom = (rows) => labels(extractAuxiliary(build(rows, { stacks: false }).root).extracted);

/** What every picture must be. */
function assertSound(scene) {
  const boxes = new Map(scene.boxes.map((box) => [box.item, box]));
  const holds = (outer, { x, y, width = 0, height = 0 }) =>
    x > outer.x - 1 &&
    y > outer.y - 1 &&
    x + width < outer.x + outer.width + 1 &&
    y + height < outer.y + outer.height + 1;
  const whole = { ...scene, x: 0, y: 0 };
  const byHeight = scene.boxes.toSorted((a, b) => a.y - b.y);
  byHeight.forEach((box, i) => {
    assert.ok(holds(boxes.get(box.item.parent) ?? whole, box), `${box.item.id} sticks out`);
    for (let j = i + 1; byHeight[j]?.y < box.y + box.height; j++) {
      const other = byHeight[j];
      if (other.item.parent === box.item.parent && overlap(box, other))
        assert.fail(`${box.item.id} is on ${other.item.id}`);
    }
  });
  for (const { link, points } of scene.wires) {
    assert.ok(
      points.every((point) => holds(whole, point)),
      "a wire leaves the scene",
    );
    const ends = [link.from, link.to].map((item, i) => boxes.has(item) && holds(boxes.get(item), points.at(-i)));
    assert.ok(ends.includes(true), "a wire touches neither of its boxes");
  }
  for (const mark of scene.marks) assert.ok(holds(whole, mark));
}

test("slashes make scopes, and a node that is also a scope goes inside it", () => {
  const { root, byId } = build([
    ["a/w", "VariableV2"],
    ["a/w/read", "Identity", "a/w"],
    ["out", "Neg", "a/w/read"],
  ]);
  assert.deepEqual(labels(root.children), ["a", "out"]);
  assert.deepEqual(labels(byId.get("a/w/").children), ["(w)", "read"]);
  assert.deepEqual(linksOf(root.links), ["a data out"]);
  assert.deepEqual(linksOf(byId.get("a/w/").links), ["(w) data read"]);
});

test("constants and summaries are drawn beside their nodes, unless nothing would show them", () => {
  const { root, byId } = build([
    ["x", "Placeholder"],
    ["s/add/y", "Const", "^x"],
    ["s/add", "AddV2", "s/add/y"],
    ["tag", "Const"],
    ["loss", "ScalarSummary", "tag", "s/add"],
    ["unused", "Const"],
    ["fixed", "TensorSummaryV2", "tag"],
  ]);
  assert.deepEqual(labels(root.children), ["x", "s", "unused", "fixed"]);
  assert.deepEqual(labels(byId.get("s/add").attached), ["y", "loss"]);
  assert.deepEqual(labels(byId.get("s/").attached), ["loss"]);
  assert.deepEqual(linksOf(root.links), ["x control s"]);
});

test("a line is dashed only if it carries no data, and a reference has a line of its own", () => {
  const { root } = build(
    [
      ["a/u", "V"],
      ["a/v", "V"],
      ["b/n", "N", "^a/u", "a/v", "a/v", "&a/v"],
      ["c", "N", "^a/u"],
      ["d", "N", "a/u", "a/v"],
    ],
    { shapes: { "a/v": [-1, 784] } },
  );
  assert.deepEqual(linksOf(root.links), ["a data b", "a reference b", "a control c", "a data d"]);
  assert.deepEqual(root.links.map(linkLabel), ["?×784", "?×784", "", "2 tensors"]);
});

test("larger tensors have wider lines", () => {
  const linkWith = (shape) =>
    build(
      [
        ["a", "A"],
        ["b", "B", "a"],
      ],
      { shapes: { a: shape } },
    ).root.links[0];
  const widths = [[], [10], [-1, 784], [784, 500], [1e300, 1e300]].map((shape) => linkWidth(linkWith(shape)));
  assert.ok(widths.every((width, i) => i === 0 || width > widths[i - 1]));
  assert.deepEqual(
    [widths[0], widths.at(-1), linkLabel(linkWith([])), linkLabel(linkWith(false))],
    [1, 8, "scalar", ""],
  );
});

test("five consecutive nodes of one op are a series", () => {
  const numbered = (stem, op, numbers) => numbers.map((n) => [n ? `${stem}_${n}` : stem, op]);
  const rows = [
    ...numbered("add", "AddV2", [0, 1, 2, 3, 4, 6]),
    ...numbered("mul", "Mul", [1, 2, 3, 4]),
    ["mul_5", "Other"],
    ...range(5).map((n) => [`layer_${n}/x`, "X"]),
  ];
  const series = (options) => build(rows, options).root.children.filter(({ kind }) => kind === "series");
  assert.deepEqual(labels(series()), ["add_[0-4]"]);
  assert.deepEqual(labels(series()[0].children), ["add", "add_1", "add_2", "add_3", "add_4"]);
  assert.deepEqual(series({ stacks: false }), []);
});

test("the steps of a loop are stacked, but not one op from each of a model's layers", () => {
  const steps = (between) =>
    range(6).flatMap((n) => [
      [`add_${n + 1}`, "Add", between(n - 1)],
      [between(n), "Tanh", `add_${n + 1}`],
    ]);
  const stacked = (rows) => labels(build(rows).groups.filter(({ kind }) => kind === "series"));
  assert.deepEqual(stacked(steps((n) => `tanh_${n + 1}`)), ["add_[1-6]", "tanh_[1-6]"]);
  assert.deepEqual(stacked(steps((n) => `layer_${n + 1}/tanh`)), []);
});

test("gradients, optimizers, savers, init and hubs are auxiliary, but not a scope around a whole model", () => {
  const model = [
    ["x", "X"],
    ["w", "VariableV2"],
    ["y", "Mul", "x", "w"],
  ];
  const training = [
    ["gradients/g", "G", "y"],
    ["opt/step", "ApplyAdam", "&w", "gradients/g"],
  ];
  const saving = [
    ["save/r", "RestoreV2"],
    ["save/a", "Assign", "&w", "save/r"],
    ["init", "NoOp", "^w"],
  ];
  assert.deepEqual(extractedFrom([...model, ...training, ...saving]).sort(), ["gradients", "init", "opt", "save"]);
  const checks = ["report_uninitialized_variables", "report_uninitialized_variables_1"];
  const checking = checks.map((scope) => [`${scope}/check`, "IsVariableInitialized", "w"]);
  assert.deepEqual(extractedFrom([...model, ...checking]).sort(), checks);
  const wrapped = [...model, ...training].map(([name, op, ...inputs]) => [
    `m/${name}`,
    op,
    ...inputs.map((input) => input.replace(/^&?/, "$&m/")),
  ]);
  assert.deepEqual(extractedFrom([...wrapped, ["a", "A", "m/y"], ["b", "B", "a"]]), []);
  const counting = [
    ["global_step", "VariableV2"],
    ["m/count", "AssignAdd", "&global_step"],
    ["init", "NoOp", "^global_step", "^m/w"],
  ];
  assert.deepEqual(extractedFrom([...wrapped, ...counting]), ["init"]);
  assert.deepEqual(extractedFrom([["hub", "H"], ...range(20).map((n) => [`n${n}`, "N", "hub", `n${n - 1}`])]), ["hub"]);
});

test("a picture flows upward, and has stubs for the links of auxiliary nodes", () => {
  const { root } = build([
    ["x", "X"],
    ["l/w", "VariableV2"],
    ["l/y", "Mul", "x", "l/w"],
    ["z", "Z", "l/y"],
    ["Adam/step", "ApplyAdam", "&l/w"],
  ]);
  const stubs = ({ marks }) =>
    marks.map(({ host, kind, item, side }) => `${host.id} ${side} ${kind} ${item.id}`).sort();
  const [closed, open] = [false, true].map((isOpen) => layOut(root, ({ id }) => isOpen && id === "l/"));
  assert.deepEqual(labels(closed.boxes.map(({ item }) => item)).sort(), ["Adam", "l", "x", "z"]);
  assert.deepEqual(stubs(closed), ["Adam/ -1 reference l/", "l/ 1 reference Adam/"]);
  assert.deepEqual(stubs(open), ["Adam/ -1 reference l/", "l/w 1 reference Adam/"]);
  assert.ok(open.wires.every(({ points }) => points[0].y > points.at(-1).y));
  const wire = (from, to) => open.wires.find(({ link }) => link.from.id === from && link.to.id === to).points;
  assert.deepEqual(wire("x", "l/").at(-1), wire("x", "l/y")[0]);
  assert.deepEqual(wire("l/y", "z").at(-1), wire("l/", "z")[0]);
});

test("a cycle starts at its earliest node, and only the edge that closes it points down", () => {
  const { root } = build([
    ["w", "V"],
    ["x", "X"],
    ["join", "J", "x", "act"],
    ["product", "P", "join", "w"],
    ["act", "A", "product"],
  ]);
  const downward = layOut(root, () => true).wires.filter(({ points }) => points[0].y < points.at(-1).y);
  assert.deepEqual(linksOf(downward.map(({ link }) => link)), ["act data join"]);
});

test("random graphs with cycles, duplicates and dangling inputs have sound pictures", () => {
  let state = 1;
  const random = (count) => (state = (state * 48271) % 2147483647) % count;
  const pick = (list) => list[random(list.length)];
  const parts = ["a", "b", "gradients", "__proto__", "", "n_1", "n_2", "n_3", "n_4", "n_5", "<b>", "数据"];
  for (let round = 0; round < 60; round++) {
    const names = range(1 + random(70)).map(() =>
      range(1 + random(3))
        .map(() => pick(parts))
        .join("/"),
    );
    const input = () => pick(["", "", "", "^", "&"]) + pick([...names, "missing"]);
    const ops = ["Add", "Add", "Add", "Const", "NoOp", "ScalarSummary", "MergeSummary", "ApplyAdam"];
    const hierarchy = build(names.map((name) => [name, pick(ops), ...range(random(4)).map(input)]));
    const open = new Set(hierarchy.groups.filter(() => round % 2 || random(2)));
    const scene = layOut(hierarchy.root, (item) => open.has(item));
    assertSound(scene);
    findAlike(hierarchy);
    if (round % 2 === 0) continue;
    const drawn = new Set(scene.boxes.map(({ item }) => item));
    assert.ok(hierarchy.nodes.every((item) => drawn.has(item) || item.hosts.length > 0));
    assert.equal(new Set(hierarchy.nodes.map(({ id }) => id)).size, names.length);
  }
});

for (const [shape, inputsOf] of Object.entries({
  chain: (n) => [n - 1],
  ring: (n) => [(n + 1) % 7000],
  "set of loose nodes": () => [],
  star: (n) => (n ? [0] : []),
  "chain with long skips": (n) => (n > 3500 ? [n - 1, 7000 - n] : [n - 1]),
})) {
  test(`a flat ${shape} of 7,000 is laid out`, () => {
    const { root } = build(range(7000).map((n) => [`${n}n`, "Op", ...inputsOf(n).map((from) => `${from}n`)]));
    const scene = layOut(root, () => true);
    assert.equal(scene.boxes.length, 7000);
    assertSound(scene);
  });
}

test("an unrolled loop of lopsided steps stays in a narrow column", () => {
  const step = (n) => [
    [`${n}w`, "V"],
    [`${n}product`, "P", `${n}w`, `${n - 1}sum`],
    [`${n}sum`, "S", `${n}product`, `${n - 1}sum`],
  ];
  assert.ok(layOut(build(range(1000).flatMap(step)).root, () => true).width < 1500);
});

test("a name with thousands of slashes is laid out", () => {
  const { root } = build([
    ["x", "X"],
    ["a/".repeat(20000) + "n", "N", "x"],
  ]);
  const scene = layOut(root, () => true);
  assert.equal(scene.boxes.length, 50);
  assertSound(scene);
});

test("only a scope that holds nearly everything starts open", () => {
  const rows = (count) => [["input", "IO"], ...range(count).map((n) => [`Net/part${n}/x`, "X"])];
  assert.deepEqual([labels(wrappers(build(rows(20)))), labels(wrappers(build(rows(3))))], [["Net"], []]);
});

test("scopes that are built alike share a number", () => {
  const layer = (scope, op, input) => [
    [`${scope}/w`, "V"],
    [`${scope}/y`, op, input ?? `${scope}/w`],
  ];
  const alike = findAlike(
    build([...layer("a", "Relu"), ...layer("b", "Relu"), ...layer("c", "Tanh"), ...layer("d", "Relu", "c/y")]),
  );
  assert.deepEqual(
    [...alike].map(([{ id }, number]) => [id, number]),
    [
      ["a/", 0],
      ["b/", 0],
    ],
  );
});

test("a scope costs what its nodes do, summaries included", () => {
  const hierarchy = build([
    ["s/a", "A"],
    ["s/h", "HistogramSummary", "s/a"],
    ["b", "B"],
    ["idle", "I"],
  ]);
  const nodes = [
    ["s/a", 10],
    ["s/h:HistogramSummary", 5],
    ["b", 1],
    ["_SOURCE", 99],
  ];
  const costs = sumCosts(hierarchy, { nodes: nodes.map(([name, micros]) => ({ name, micros, bytes: 4 })) });
  const [scope, small, idle] = ["s/", "b", "idle"].map((id) => hierarchy.byId.get(id));
  assert.deepEqual([costs.get(scope).micros, costs.get(scope).bytes], [15, 8]);
  const { fill, isFaded, scale } = byCost(costs, "micros", false);
  assert.deepEqual([fill(scope), scale.labels.at(-1)], [scale.colors.at(-1), "15 µs"]);
  assert.notEqual(fill(small), fill(scope));
  assert.deepEqual([isFaded(idle), isFaded(small)], [true, false]);
});

test("search takes words as they are, and puts the closest match first", () => {
  const hierarchy = build([
    ["net/Loss/sum", "Sum"],
    ["loss", "Mean"],
    ["fc[1]/x", "aten::linear"],
  ]);
  const found = (query) => findItems(hierarchy, query).map(({ id }) => id);
  assert.deepEqual(found("LOSS"), ["loss", "net/Loss/", "net/Loss/sum"]);
  assert.deepEqual([found("[1 linear"), found(" "), found(".*")], [["fc[1]/x"], [], []]);
});

test("the choice of run, graph and trace follows the URL as far as the filters allow", () => {
  const run = (name, ...tags) => ({ name, tags: tags.map(([kind, tag]) => ({ kind, tag })) });
  const runs = [
    run("bare", ["scalars", "loss"]),
    run("one", ["graph", ""], ["trace", "step199"], ["trace", "step99"]),
    run("two", ["graph", ""], ["graph", "keras"]),
  ];
  const chosen = (url, filter = "") => {
    const settings = { get: (key, fallback) => url[key] ?? fallback };
    return Object.values(choose({ runs, settings, matches: (tag) => tag.includes(filter) })).map(({ value }) => value);
  };
  assert.deepEqual(chosen({}), ["one", "", "step199"]);
  assert.deepEqual(chosen({ "graph.run": "bare", "graph.trace": "step99" }), ["one", "", "step99"]);
  assert.deepEqual(chosen({ "graph.run": "two", "graph.tag": "keras" }), ["two", "keras", undefined]);
  assert.deepEqual(chosen({}, "keras"), ["two", "keras", undefined]);
  assert.deepEqual(chosen({}, "step9"), ["one", "", "step99"]);
});
