local cg = require("cg")
local column = require("support.column")
local native = require("cg.native")
local support = require("support")

local Builder = cg.profiler.ProfileOptionBuilder
local TRACE = cg.RunOptions(cg.RunOptions.FULL_TRACE)

-- A traced run of two layers on `rows` rows, whose nodes are given these times, so that no test depends on the clock.
local NANOS = { MatMul = 3e6, BiasAdd = 2e3, Tanh = 5e5 }
local function network()
  local x = cg.placeholder(cg.float32, { cg.None, 20 })
  local y = cg.variable_scope(
    "größe",
    function() return cg.layers.dense(x, 50, cg.tanh, { name = "in" }) end
  )
  y = cg.layers.dense(y, 5, { name = "out" })
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  return function(rows, metadata)
    metadata = metadata or cg.RunMetadata()
    sess:run(y, { [x] = cg.np.ones({ rows, 20 }, cg.float32) }, TRACE, metadata)
    for _, node in ipairs(metadata.step_stats.dev_stats[1].node_stats) do
      node.all_end_rel_nanos = NANOS[node.timeline_label:match("= (%w+)")] or 0
    end
    return metadata
  end
end

local function quiet(options) return Builder(options):with_empty_output() end

describe("cg.profiler.report", function()
  it("shows time and memory by op and by scope, and returns them", function()
    local path = support.folder() .. "/report.txt"
    local report = cg.profiler.report(network()(100), { outfile = path, min_percent = 7 })
    assert.are.equal(
      [[
Op             Time   Share   Memory   Share  Nodes
MatMul      6.00 ms   92.3%  22.0 kB   31.8%      2
Tanh         500 µs    7.7%  20.0 kB   28.9%      1
BiasAdd        4 µs    0.1%  22.0 kB   31.8%      2
VariableV2     0 µs    0.0%  5.22 kB    7.5%      4
Total       6.50 ms  100.0%  69.2 kB  100.0%      9

Scope          Time   Share   Memory   Share  Nodes
größe       3.50 ms   53.8%  64.2 kB   92.7%      5
  in        3.50 ms   53.8%  64.2 kB   92.7%      5
out         3.00 ms   46.2%  5.02 kB    7.3%      4
  MatMul    3.00 ms   46.1%  2.00 kB    2.9%      1
  (3 more)     2 µs    0.0%  3.02 kB    4.4%      3
Total       6.50 ms  100.0%  69.2 kB  100.0%      9

]],
      (support.read(path):gsub("Memory is the size.*", ""))
    )
    assert.are.same({ 6000, 500, 4, 0 }, column(report.by_op.children, "total_exec_micros"))
    assert.are.same({ 64200, 5020 }, column(report.by_scope.children, "total_requested_bytes"))
    assert.is_true(report.peak_bytes >= 20000)
  end)

  it("prints, and takes a run with a loop that leaves out a result", function()
    local printed = support.output(support.run([[
        local n = cg.placeholder(cg.float32, {})
        local turns = cg.while_loop(function(k) return cg.less(k, n) end, function(k, v) return { k + 1, v * 2 } end, { 0, cg.zeros({ 2 }) })
        local sess, metadata = cg.Session(), cg.RunMetadata()
        sess:run(turns[1], { [n] = 3 }, cg.RunOptions(3), metadata)
        cg.profiler.report(metadata)]]))
    support.contains(printed, "\nWhile ", "\nwhile ", "peaked at")
  end)

  it("says how to trace", function()
    local metadata = cg.RunMetadata()
    cg.Session():run(cg.constant(1), {}, cg.RunOptions(), metadata)
    for _, action in ipairs({
      function() cg.profiler.report(metadata) end,
      function() cg.profiler.profile({ run_meta = metadata, options = Builder.time_and_memory() }) end,
      function() cg.profiler.Profiler():add_step(1, metadata) end,
      function() cg.profiler.Profiler():report() end,
      function() cg.timeline.Timeline(metadata.step_stats) end,
    }) do
      support.raises("ValueError", action, "trace_level = cg.RunOptions.FULL_TRACE")
    end
    support.raises("TypeError", function() cg.timeline.Timeline({ 1 }) end, "a RunMetadata or its step_stats")
  end)
end)

describe("cg.profiler.profile", function()
  it("sorts, limits and filters the rows", function()
    local metadata = network()(100)
    local function names(cmd, builder)
      local root = cg.profiler.profile(nil, metadata, nil, cmd, builder:build())
      return table.concat(column(root.children, "name"), " "), root
    end
    local function timed() return quiet(Builder.time_and_memory()) end
    assert.are.equal("MatMul Tanh BiasAdd", (names("op", timed())))
    assert.are.equal("BiasAdd MatMul Tanh", (names("op", timed():order_by("bytes"))))
    assert.are.equal("MatMul Tanh", (names("op", timed():with_max_depth(2))))
    assert.are.equal("MatMul", (names("op", timed():with_min_execution_time(501))))
    assert.are.equal("MatMul BiasAdd", (names("op", timed():with_min_memory(21000))))
    assert.are.equal("MatMul BiasAdd", (names("op", timed():with_min_occurrence(2))))
    assert.are.equal("Tanh BiasAdd", (names("op", timed():with_accounted_types({ "Tanh", "Bias.*" }))))
    assert.are.equal("out", (names("scope", timed():with_node_names({ show_name_regexes = { "o.*" } }))))
    assert.are.equal("größe", (names("scope", timed():with_node_names({ hide_name_regexes = { "o.*" } }))))
    local _, root = names("scope", timed():with_max_depth(2))
    assert.are.same({ "größe/in" }, column(root.children[1].children, "name"))
    assert.are.same({}, root.children[1].children[1].children)
    assert.are.equal(6504, root.total_exec_micros)
  end)

  it("counts the trainable variables without a trace", function()
    network()
    cg.Variable({ 1, 2 }, { trainable = false })
    local path, options = support.folder() .. "/sizes.txt", Builder.trainable_variables_parameter()
    local root = cg.profiler.profile({ options = Builder(options):with_file_output(path):build() })
    assert.are.equal(1305, root.total_parameters)
    support.contains(support.read(path), "\n    kernel       1,000   76.6%\n")
    root = cg.profiler.profile({ options = quiet(options):with_min_parameters(256):build() })
    assert.are.same({ "größe" }, column(root.children, "name"))
  end)

  it("counts floating-point operations, with the sizes of a trace where the graph lacks them", function()
    local path, metadata = support.folder() .. "/ops.txt", network()(100)
    local options =
      Builder(Builder.float_operation()):with_file_output(path):with_min_float_operations(2):build()
    local root = cg.profiler.profile({ run_meta = metadata, cmd = "op", options = options })
    assert.are.same({ 2 * 100 * (20 * 50 + 50 * 5), 100 * 55 }, column(root.children, "total_float_ops"))
    cg.profiler.profile({ run_meta = cg.RunMetadata(), cmd = "op", options = options })
    support.contains(support.read(path), "Not counted: 4 nodes")

    cg.reset_default_graph()
    local x, w = cg.zeros({ 2, 8, 8, 3 }), cg.zeros({ 5, 5, 3, 7 })
    cg.gradients(cg.nn.conv2d(x, w, 1, "VALID"), { x, w })
    cg.matmul(cg.zeros({ 4, 3, 2 }), cg.zeros({ 4, 3, 5 }), { transpose_a = true })
    local each = 2 * (2 * 4 * 4 * 7) * (5 * 5 * 3)
    root = cg.profiler.profile({ cmd = "op", options = options })
    assert.are.same({ each, each, each, 2 * 4 * 2 * 5 * 3 }, column(root.children, "total_float_ops"))
  end)

  it("refuses what it cannot show", function()
    local function refused(options, ...)
      support.raises("ValueError", function() cg.profiler.profile({ options = options }) end, ...)
    end
    refused({ max_dept = 2 }, "did you mean 'max_depth'")
    refused({ select = { "time" } }, '"micros"')
    refused({ order_by = "time" }, '"micros"')
    refused({ output = "pprof:outfile=x" }, "file:outfile=PATH")
    refused({ show_name_regexes = { "a|b" } }, "Lua patterns")
    support.raises("ValueError", function() cg.profiler.profile({ cmd = "code" }) end, '"scope" or "op"')
    local metadata = network()(1)
    support.raises("ValueError", function() cg.profiler.profile(cg.Graph(), metadata) end, "another graph")
  end)
end)

describe("a Profiler", function()
  it("gives the mean of its steps, or one of them, though one RunMetadata serves all", function()
    local run, metadata, profiler = network(), cg.RunMetadata(), cg.profiler.Profiler(cg.get_default_graph())
    profiler:add_step(10, run(100, metadata))
    profiler:add_step(20, run(300, metadata))
    local builder = quiet(Builder.time_and_memory()):with_accounted_types({ "Tanh" })
    local mean = profiler:profile_operations(builder:build())
    assert.are.same({ 500, 40000 }, { mean.total_exec_micros, mean.total_requested_bytes })
    assert.are.equal(20000, profiler:profile_name_scope(builder:with_step(10):build()).total_requested_bytes)
    local path = support.folder() .. "/trace.json"
    profiler:profile_name_scope(builder:with_step(20):with_timeline_output(path):build())
    assert.are.equal(cg.timeline.Timeline(metadata):generate_chrome_trace_format(), support.read(path))
    support.raises("ValueError", function() profiler:profile_operations({ step = 5 }) end, "no step 5")
  end)
end)

describe("a Timeline", function()
  local function events(metadata, options)
    local json = cg.timeline.Timeline(metadata.step_stats):generate_chrome_trace_format(options)
    local by_phase = {}
    for _, event in ipairs(assert(native.parse_json(json, cg.None)).traceEvents) do
      by_phase[event.ph] = by_phase[event.ph] or {}
      table.insert(by_phase[event.ph], event)
    end
    return by_phase
  end

  it("has a bar for each node, and keeps its name as it is", function()
    local x, metadata = cg.placeholder(cg.float32, { 3 }, "x"), cg.RunMetadata()
    cg.Session():run(cg.tanh(x, "größe\\u0041>"), { [x] = { 1, 2, 3 } }, TRACE, metadata)
    local bar, node = events(metadata, {}).X[1], metadata.step_stats.dev_stats[1].node_stats[1]
    assert.are.same({ name = "größe\\u0041>", op = "Tanh", input0 = "x" }, bar.args)
    assert.are.same({ node.all_start_micros, node.all_end_rel_micros }, { bar.ts, bar.dur })
  end)

  it("shows memory and the flow of data on request", function()
    local metadata = network()(100)
    for _, node in ipairs(metadata.step_stats.dev_stats[1].node_stats) do
      node.all_start_micros = 1000 -- so that each has a lane of its own
    end
    local usual, other = events(metadata, {}), events(metadata, { show_memory = true, show_dataflow = false })
    assert.are.same({ 4, 4 }, { #usual.s, #usual.t })
    assert.is_nil(usual.C or other.s)
    assert.are.same({ 9, 9, 18, 0 }, { #other.N, #other.D, #other.C, other.C[18].args.cpu })
  end)
end)
