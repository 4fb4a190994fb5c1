-- Events of each kind that the board shows, and its routes without a server.
local Logdir = require("cg.board.logdir")
local cg = require("cg")
local g = require("support.graph_text")
local harness = require("fuzz.harness")
local hosts = require("cg.board.hosts")
local native = require("cg.native")
local routes = require("cg.board.routes")

local M = {}

local KERAS_MODEL = [=[{"class_name": "Functional", "config": {"name": "m", "layers": [
{"class_name": "InputLayer", "name": "a", "config": {"batch_shape": [null, 3], "b": {"class_name": "U", "config": {}}}},
{"class_name": "Sequential", "name": "s", "inbound_nodes": [[["a", 0, 0, {}]]], "config": {"layers": [
{"class_name": "Dense", "config": {"name": "d", "k": Infinity}, "build_config": {"input_shape": [null, 5]}}]}},
{"class_name": "Add", "name": "z", "inbound_nodes": [{"args": [{"class_name": "__keras_tensor__",
"config": {"shape": [null, 3], "keras_history": ["s", 0, 0]}}], "kwargs": {}}]}],
"input_layers": [["a", 0, 0]], "output_layers": [["z", 0, 0]]}}]=]

local function summary(value) return { summary = native.encode("Summary", { value = { value } }) } end

-- As TensorFlow 2 writes a value.
local function tensor(plugin, values)
  local metadata = { plugin_data = { plugin_name = plugin }, summary_description = "*a*" }
  return summary({ tag = "t", tensor = cg.make_tensor_proto(values), metadata = metadata })
end

local function kinds()
  local graph = cg.GraphDef({
    node = {
      g.const("a/x", { 1, 2 }),
      g.node("b", "f", { "a/x:0", "^a/x" }, { l = { list = { i = { 1 }, s = { "s" } } } }),
    },
    library = { ["function"] = { g.func("f", { g.node("n", "Neg", { "x" }) }, "n:y:0") } },
  })
  local ran = { node_name = "b", all_end_rel_micros = 5, memory = { { total_bytes = 8 } } }
  ran.output = { { tensor_description = { dtype = 1, shape = { dim = { { size = 2 } } } } } }
  local trace = native.encode("RunMetadata", {
    step_stats = { dev_stats = { { device = "/cpu:0", node_stats = { ran } } } },
    function_graphs = { { pre_optimization_graph = graph } },
  })
  local histogram = { min = -1, max = 2, num = 6, bucket_limit = { 0, 1, 1e308 }, bucket = { 1, 2, 3 } }
  return {
    summary({ tag = "s", simple_value = 1.5 }),
    summary({ tag = "h", histo = histogram }),
    summary({ tag = "i", image = { height = 1, width = 1, encoded_image_string = "\137PNG" } }),
    summary({ tag = "a", audio = { sample_rate = 8000, encoded_audio_string = "RIFF....WAVE" } }),
    tensor("scalars", 2.5),
    tensor("histograms", { { 0, 1, 4 }, { 1, 2, 5 } }),
    tensor("images", { "1", "1", "GIF8", "BM" }),
    tensor("audio", { { "RIFF", "label" } }),
    tensor("text", { { "a", "b" } }),
    tensor("graph_keras_model", KERAS_MODEL),
    tensor("graph_run_metadata_graph", trace),
    tensor("graph_run_metadata", trace),
    { graph_def = graph:SerializeToString() },
    { meta_graph_def = native.encode("MetaGraphDef", { graph_def = graph }) },
    { tagged_run_metadata = { tag = "r", run_metadata = trace } },
    { session_log = { status = 1 } },
    { file_version = "brain.Event:2" },
  }
end

-- The bytes of an event of each kind.
function M.events(step)
  local events = kinds()
  for k, event in ipairs(events) do
    event.step, event.wall_time = step, 1000 + step
    events[k] = native.encode("Event", event)
  end
  return events
end

-- Returns a function that answers a request and checks the answer, and the Logdir.
function M.board(folder)
  local logdir = Logdir(folder)
  local handle = routes.handler(logdir, hosts.checker("127.0.0.1", true))
  logdir:search()
  logdir:read()
  return function(path, query, method, host)
    local status, headers, body =
      handle({ method = method or "GET", host = host or "localhost", path = path, query = query })
    if status ~= 204 and headers["Content-Type"] == "application/json" then
      local data, problem = native.parse_json(body:gsub("u0000", "u0001"), false) -- it takes no NUL
      assert(data, "the answer is no JSON: " .. tostring(problem))
      harness.check_message(data.error or "")
    end
    return status
  end,
    logdir
end

return M
