import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  becomes,
  eventually,
  exampleLogs,
  exportBoard,
  needsExamples,
  openBoard,
  openPage,
  setting,
  tensorboard,
  writeLog,
} from "./support/harness.js";

const open = (t, logdir, state = {}, options = {}) =>
  openBoard(t, logdir, { hash: String(new URLSearchParams({ tab: "graphs", ...state })), ...options });

const node = (page, id) => page.locator(`.graph-canvas .node[data-id=${JSON.stringify(id)}]`);
const attributes = (page, selector, ...names) =>
  page.$$eval(
    selector,
    (parts, names) => parts.map((part) => names.map((name) => part.getAttribute(name)).join(" ")).sort(),
    names,
  );
const ids = (page, selector) => attributes(page, `.graph-canvas ${selector}`, "data-id");
const cardOf = (page) => page.getByRole("complementary", { name: "Selected node" });
const titleOf = (page) => cardOf(page).locator("h2").textContent();
const listed = (page, title) =>
  cardOf(page).getByRole("region", { name: title, exact: true }).locator("li > :first-child").allTextContents();
const fact = (page, name) => cardOf(page).locator(`dt:text-is("${name}") + dd`).textContent();
const fillOf = (page, id) => node(page, id).locator(".outline").first().getAttribute("fill");
const camera = (page) =>
  page.$eval(".graph-canvas > g", (world) => {
    const { a, e, f } = world.transform.baseVal.consolidate().matrix;
    return { scale: a, x: e, y: f };
  });

async function find(page, name) {
  await page.getByRole("combobox", { name: "Find a node" }).fill(name);
  await page.keyboard.press("Enter");
  await becomes(() => titleOf(page), name);
}

/** The messages of a field at one indentation, in the text format that TensorBoard serves. */
const blocks = (text, indent, field) =>
  text.match(new RegExp(`^${indent}${field} \\{$[^]*?^${indent}\\}$`, "gm")) ?? [];
const values = (text, field) =>
  [...text.matchAll(new RegExp(`^ +${field}: "?(.*?)"?$`, "gm"))].map((match) => match[1]);

async function servedNodes(run) {
  const text = String(await (await tensorboard()).bytes("graphs/graph", { run }));
  return blocks(text, "", "node").map((block) => ({
    name: values(block, "name")[0],
    op: values(block, "op")[0],
    inputs: values(block, "input"),
  }));
}

const MODEL = `
  local x = cg.placeholder(cg.float32, { cg.None, 300 }, "x")
  local function layer(input, name) return cg.layers.dense(input, 300, cg.tanh, { name = name }) end
  local y = cg.reduce_mean(layer(layer(x, "first"), "second"), { name = "y" })
  for _ = 1, 6 do y = cg.negative(y) end
  cg.summary.scalar("loss", y)
  local count = cg.Variable(0.0, { name = "count" })
  cg.control_dependencies({ y }, function() cg.assign_add(count, 1, { name = "bump" }) end)
  cg.summary.FileWriter(logdir .. "/model", cg.get_default_graph())`;
let modelLog;
const model = () => (modelLog ??= writeLog(MODEL));

for (const [run, script, auxiliary] of [
  ["mnist/train", "mnist", ["train/", "init"]],
  ["xor", "xor", ["gradients/", "Adam/", "init"]],
]) {
  test(`the graph of ${script}.lua has TensorBoard's nodes and edges`, needsExamples, async (t) => {
    const served = await servedNodes(run);
    const page = await open(t, exampleLogs(), { "graph.run": run });
    const edges = served.flatMap(({ name, inputs }) => inputs.map((input) => [input.replace(/^\^|:\d+$/g, ""), name]));
    await becomes(() => page.locator(".graph-totals").textContent(), `${served.length} nodes, ${edges.length} edges`);
    await node(page, "init").waitFor();
    const aside = await ids(page, ".node.auxiliary");
    assert.deepEqual(
      auxiliary.filter((id) => !aside.includes(id)),
      [],
    );

    const ops = new Set(served.filter(({ op }) => !/^Const$|Summary$/.test(op)).map(({ name }) => name));
    const outermost = (name) => name.split("/")[0];
    const pairs = edges.filter((ends) => ends.every((name) => ops.has(name))).map((ends) => ends.map(outermost));
    const main = new Set((await ids(page, ".node:not(.auxiliary)")).map(outermost));
    const expected = pairs.filter(([from, to]) => from !== to && main.has(from) && main.has(to));
    const wires = await attributes(page, ".wire", "data-from", "data-to");
    assert.deepEqual(
      new Set(wires.map((wire) => wire.replaceAll("/", ""))),
      new Set(expected.map((pair) => pair.join(" "))),
    );
    const stubs = (await attributes(page, ".stub", "data-host", "data-id")).map((stub) => stub.replaceAll("/", ""));
    for (const [from, to] of pairs) if (main.has(from) && !main.has(to)) assert.ok(stubs.includes(`${from} ${to}`));

    const lines = readFileSync(new URL(`../../examples/${script}.lua`, import.meta.url), "utf8").split("\n");
    for (const [op, call] of [
      ["MatMul", /matmul|dense/],
      ["ApplyAdam", /train_step =|apply_gradients/],
      ["Placeholder", /placeholder/],
    ]) {
      const { name, inputs } = served.find((other) => other.op === op);
      await find(page, name);
      await node(page, name).waitFor();
      assert.deepEqual(await listed(page, "Inputs"), inputs);
      assert.deepEqual(
        await listed(page, "Outputs"),
        edges.filter(([from]) => from === name).map(([, to]) => to),
      );
      const [file, line] = (await cardOf(page).locator("code").textContent()).split(":");
      assert.equal(file, `examples/${script}.lua`);
      assert.match(lines[line - 1], call);
    }
  });
}

test("time and memory are those of TensorBoard's run metadata", needsExamples, async (t) => {
  const [run, tag] = ["mnist/train", "step199"];
  const text = String(await (await tensorboard()).bytes("graphs/run_metadata", { run, tag }));
  const stats = blocks(text, "    ", "node_stats").map((block) => ({
    name: values(block, "node_name")[0],
    micros: Number(values(block, "all_end_rel_micros")[0]),
    bytes: Number(values(block, "total_bytes")[0] ?? 0),
  }));
  const page = await open(t, exampleLogs(), { "graph.run": run });
  const data = await page.evaluate(async (url) => (await fetch(url)).json(), `data/trace?run=${run}&tag=${tag}`);
  assert.deepEqual(
    data.nodes.map(({ name, micros, bytes }) => ({ name, micros, bytes })),
    stats,
  );

  await page.getByRole("combobox", { name: "Trace" }).selectOption(tag);
  const units = { µs: 1, ms: 1e3, s: 1e6, B: 1, kB: 1e3, MB: 1e6 };
  const total = (start, key) =>
    stats.reduce((sum, stat) => sum + (`${stat.name}/`.startsWith(start) ? stat[key] : 0), 0);
  for (const name of ["layer1/Wx_plus_b/MatMul", "layer2", "train"]) {
    await find(page, name);
    await cardOf(page)
      .getByRole("region", { name: `Trace ${tag}` })
      .waitFor();
    for (const [title, key] of [
      ["Compute time", "micros"],
      ["Memory", "bytes"],
    ]) {
      const [number, unit] = (await fact(page, title)).split(" ");
      assert.ok(Math.abs((number * units[unit]) / total(`${name}/`, key) - 1) < 0.006, `${title} of ${name}`);
    }
  }

  await page.getByRole("button", { name: "Collapse all" }).click();
  const scopes = ["layer1/", "layer2/", "loss/", "evaluation/", "train/"];
  for (const [choice, key] of [
    ["Time", "micros"],
    ["Memory", "bytes"],
  ]) {
    await page.getByRole("radio", { name: choice }).check();
    await eventually(async () => {
      const ordered = scopes.toSorted((a, b) => total(a, key) - total(b, key));
      const greens = await Promise.all(ordered.map(async (id) => parseInt((await fillOf(page, id)).slice(3, 5), 16)));
      assert.deepEqual(
        greens,
        greens.toSorted((a, b) => b - a),
      );
      assert.ok(greens[0] > greens.at(-1) + 50);
      assert.equal(await node(page, "init").getAttribute("opacity"), "0.45");
    });
    assert.equal(await setting(page, "graph.color"), choice.toLowerCase());
    assert.match(await page.locator(".graph-scale-labels").textContent(), key === "micros" ? /s$/ : /B$/);
  }
});

test("each kind of node and edge has its look, which the legend names", async (t) => {
  const page = await open(t, model());
  const tops = [];
  for (const id of ["x", "first/", "second/", "y", "Neg_[0-5]", "bump"])
    tops.push((await node(page, id).boundingBox()).y);
  assert.deepEqual(
    tops,
    tops.toSorted((a, b) => b - a),
  );
  const count = (locator, selector) => locator.locator(selector).count();
  assert.deepEqual([await count(node(page, "first/"), "rect"), await count(node(page, "y"), "ellipse")], [1, 1]);
  assert.equal(await count(node(page, "Neg_[0-5]"), "ellipse"), 3);
  assert.equal(await count(page, '.mark.constant[data-host="bump"] circle'), 1);
  assert.deepEqual(await ids(page, ".mark.summary"), ["loss"]);

  const line = (from, name) => page.locator(`.wire[data-from="${from}"] .line`).getAttribute(name);
  assert.equal(await page.locator('.wire-label[data-from="x"]').textContent(), "?×300");
  assert.equal(await page.locator('.wire-label[data-from="y"]').textContent(), "scalar");
  assert.ok(Number(await line("x", "stroke-width")) > 2 * Number(await line("y", "stroke-width")));
  assert.deepEqual([await line("Neg_[0-5]", "stroke-dasharray"), await line("x", "stroke-dasharray")], ["4 3", null]);
  assert.equal(await line("count/", "stroke"), "#f0b400");
  assert.equal(await fillOf(page, "first/"), await fillOf(page, "second/"));
  assert.notEqual(await fillOf(page, "first/"), await fillOf(page, "count/"));
  assert.match(
    await page.locator(".graph-legend ul").textContent(),
    /Scope.*Op.*Control.*Series.*Reference.*Constant.*Summary/,
  );

  await page.emulateMedia({ colorScheme: "dark" });
  await becomes(() => fillOf(page, "y"), "#1b1f27");
  await page.getByRole("radio", { name: "Time" }).check();
  await page.getByText("This needs a trace").waitFor();
});

test("scopes and series open and close, and the URL keeps that and the selection", async (t) => {
  const page = await open(t, model());
  await node(page, "first/").dblclick();
  await node(page, "first/MatMul").click();
  await becomes(() => titleOf(page), "first/MatMul");
  assert.deepEqual([await fact(page, "transpose_a"), await fact(page, "Shape")], ["false", "?×300"]);
  await cardOf(page).getByRole("button", { name: "first/kernel/read" }).click();
  await becomes(() => ids(page, ".node.selected"), ["first/kernel/read"]);
  await find(page, "Neg_3");
  await becomes(() => setting(page, "graph.open"), "first/,first/kernel/,Neg_[0-5]");

  await page.reload();
  await becomes(() => ids(page, ".node.open"), ["Neg_[0-5]", "first/", "first/kernel/"]);
  assert.deepEqual(await ids(page, ".node.selected"), ["Neg_3"]);
  await page.getByRole("button", { name: "Fit to the window" }).click();
  await node(page, "first/").locator(".toggle").click();
  await becomes(() => ids(page, ".node.open"), ["Neg_[0-5]"]);
  await page.getByLabel("Stack numbered series").uncheck();
  await becomes(() => ids(page, ".node.series"), []);
  await node(page, "Neg_3").waitFor();
});

test("the mouse pans and zooms", async (t) => {
  const page = await open(t, model());
  await node(page, "y").hover();
  const [start, before] = [await camera(page), await node(page, "y").boundingBox()];
  await page.mouse.wheel(0, -300);
  await eventually(async () => assert.ok((await camera(page)).scale > start.scale * 1.5));
  const zoomed = await node(page, "y").boundingBox();
  assert.ok(Math.abs(zoomed.x + zoomed.width / 2 - before.x - before.width / 2) < 3);
  await page.mouse.down();
  await page.mouse.move(before.x + before.width / 2 + 100, before.y, { steps: 4 });
  await page.mouse.up();
  await eventually(async () => assert.ok(Math.abs((await node(page, "y").boundingBox()).x - zoomed.x - 100) < 3));
  assert.equal(await setting(page, "graph.node"), null);
  await page.getByRole("button", { name: "Fit to the window" }).click();
  await becomes(() => camera(page), start);
});

test("the keyboard selects, opens, closes, pans, zooms and finds", async (t) => {
  const page = await open(t, model());
  await node(page, "x").waitFor();
  await page.getByRole("button", { name: "Download SVG" }).focus();
  const press = async (key, read, expected) => {
    await page.keyboard.press(key);
    await becomes(read, expected);
  };
  const selection = () => ids(page, ".node.selected");
  await page.keyboard.press("Tab");
  await press("ArrowUp", selection, ["x"]);
  await press("ArrowUp", selection, ["first/"]);
  await press("Enter", () => ids(page, ".node.open"), ["first/"]);
  await press("ArrowDown", selection, ["first/Tanh"]);
  await press("Backspace", async () => [await selection(), await ids(page, ".node.open")], [["first/"], []]);
  await press("Escape", selection, []);
  const { scale, x } = await camera(page);
  await press("Shift+ArrowLeft", async () => Math.round((await camera(page)).x - x), 80);
  await press("+", async () => ((await camera(page)).scale / scale).toFixed(1), "1.3");
  await page.keyboard.press("f");
  await page.keyboard.type("tanh");
  await page.keyboard.press("ArrowDown");
  await press("Enter", selection, ["second/Tanh"]);
  await press("ArrowDown", selection, ["second/BiasAdd"]);
});

test("odd names stay text, in the page and in a downloaded picture that stands alone", async (t) => {
  const names = ['<img src=x onerror="alert(1)">', "__proto__", "a,b%2C/c\u0001]]>", '"]\\'];
  const rows = names.map(
    (name, i) => `{ name = [=[${name}]=], op = "<b>", input = { [=[${names.at(i - 1)}]=], "gone" } }`,
  );
  const logdir = writeLog(`cg.summary.FileWriter(logdir, cg.GraphDef({ node = { ${rows} } }))`);
  const page = await open(t, logdir);
  for (const name of names) {
    await find(page, name);
    await becomes(() => ids(page, ".node.selected"), [name]);
  }
  assert.deepEqual(await listed(page, "Inputs"), [names[2], "gone"]);
  assert.equal(await page.locator("main img, main b").count(), 0);

  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download SVG" }).click();
  const download = await downloading;
  assert.equal(download.suggestedFilename(), "graph.svg");
  const file = join(logdir, "graph.svg");
  await download.saveAs(file);
  assert.doesNotMatch(readFileSync(file, "utf8"), /var\(|url\(/);
  const picture = await openPage(t, `file://${file}`);
  assert.equal(await picture.locator("parsererror").count(), 0);
  assert.deepEqual([await picture.locator("ellipse").count(), await picture.locator(".wire").count()], [4, 6]);
  assert.equal(await picture.$eval("ellipse", (shape) => getComputedStyle(shape).fill), "rgb(255, 255, 255)");
});

test("the tab follows the filters, and the log as it grows", async (t) => {
  const write = (run, name, logdir) =>
    writeLog(`cg.summary.FileWriter(logdir .. "/${run}", cg.no_op("${name}").graph)`, logdir);
  const logdir = write("b", "old", writeLog('cg.summary.FileWriter(logdir .. "/a")'));
  const page = await open(t, logdir);
  await becomes(() => ids(page, ".node"), ["old"]);
  write("b", "new", logdir);
  write("c", "other", logdir);
  await becomes(() => ids(page, ".node"), ["new"]);
  await page.getByRole("combobox", { name: "Run" }).selectOption("c");
  await becomes(() => ids(page, ".node"), ["other"]);
  await page.getByPlaceholder("Filter runs").fill("b");
  await becomes(() => ids(page, ".node"), ["new"]);
  await page.getByPlaceholder("Filter runs").fill("a");
  await page.getByText("No graph passes").waitFor();
});

test("an unrolled RNN of 7,000 nodes opens, and only what is near the view is drawn", async (t) => {
  const logdir = writeLog(`
    local steps = cg.unstack(cg.placeholder(cg.float32, { 420, 2, 4 }))
    cg.nn.static_rnn(cg.nn.rnn_cell.BasicLSTMCell(4), steps, { dtype = cg.float32 })
    cg.summary.FileWriter(logdir, cg.get_default_graph())`);
  const page = await open(t, logdir);
  await node(page, "rnn/basic_lstm_cell/MatMul_[0-419]").waitFor();
  assert.match(await page.locator(".graph-totals").textContent(), /^7,\d{3} nodes/);
  await page.getByLabel("Stack numbered series").uncheck();
  await becomes(() => ids(page, ".node.series"), []);
  await find(page, "rnn/basic_lstm_cell/MatMul_300");
  await node(page, "rnn/basic_lstm_cell/MatMul_300").waitFor();
  assert.ok((await page.locator(".graph-canvas .node").count()) < 500);
});

test("an exported page has the graph", async (t) => {
  const page = await openPage(t, `${exportBoard(model())}#tab=graphs`);
  await find(page, "second/MatMul");
  await node(page, "second/MatMul").waitFor();
});

const real = join(process.env.CGLUA_DATA ?? ".", "../real");
const needsReal = { skip: !process.env.CI && !existsSync(real) && "there is no folder `real` beside CGLUA_DATA" };

test("the graphs of Keras and PyTorch are drawn", needsReal, async (t) => {
  const page = await open(t, real, { "graph.run": "events-keras" });
  await becomes(() => page.locator(".graph-totals").textContent(), "80 nodes, 89 edges");
  await page.getByRole("combobox", { name: "Graph" }).selectOption("keras");
  await becomes(() => attributes(page, ".wire", "data-from", "data-to"), ["Inputs dense", "dense dense_1"]);
  await page.getByRole("combobox", { name: "Run" }).selectOption("events-pytorch");
  await node(page, "Net/Conv2d[conv1]/").waitFor();
  assert.match(await page.locator(".graph-totals").textContent(), /^59 nodes/);
  await page.getByRole("combobox", { name: "Run" }).selectOption("events-tf2-tensors");
  await page.getByText("This graph has no nodes").waitFor();
});
