local graphs = require("cg.board.graphs")
local shown = require("support.shown_graphs")
local support = require("support")

local function layers(json) return shown.index(graphs.graph("keras_model", json)) end

describe("the board's form of a Keras model", function()
  it("chains the layers of a Sequential, and shows their settings", function()
    local nodes = layers([[{"class_name": "Sequential", "config": {"name": "s", "layers": [
      {"class_name": "InputLayer", "config": {"name": "in", "batch_input_shape": [null, 4]}},
      {"class_name": "ReLU", "config": {"name": "relu", "max_value": Infinity, "axes": [1, null],
        "initializer": {"class_name": "Uniform", "config": {"limit": 0.5, "seed": null}}}},
      {"class_name": "Dense", "config": {"name": "out"}, "build_config": {"input_shape": [null, 5]}}]}}]])
    assert.are.same({ { "data in:0" }, { "data relu:0" } }, { nodes.relu.edges, nodes.out.edges })
    assert.are.same({ { { -1, 4 } }, { { -1, 5 } } }, { nodes["in"].shapes, nodes.relu.shapes })
    assert.are.equal("ReLU", nodes.relu.op)
    assert.are.same(
      { max_value = "Infinity", axes = "[1, None]", initializer = "Uniform(limit=0.5)" },
      nodes.relu.attr
    )
  end)

  it("connects a Keras 2 model through the model inside it", function()
    local nodes = layers([=[{"class_name": "Functional", "config": {"layers": [
      {"class_name": "InputLayer", "name": "a", "config": {}, "inbound_nodes": []},
      {"class_name": "Functional", "name": "inner", "inbound_nodes": [[["a", 0, 0, {}]]], "config": {"layers": [
        {"class_name": "InputLayer", "name": "x", "inbound_nodes": []},
        {"class_name": "LSTM", "name": "lstm", "inbound_nodes": [[["x", 0, 0, {}]]]}],
        "input_layers": [["x", 0, 0]], "output_layers": [["lstm", 0, 0], ["lstm", 0, 2]]}},
      {"class_name": "TFOpLambda", "name": "sum", "inbound_nodes": [["inner", 1, 1, {"y": ["a", 0, 0]}]]}],
      "input_layers": [["a", 0, 0]], "output_layers": [["sum", 0, 0]]}}]=])
    assert.are.same({ "data a:0" }, nodes["inner/x"].edges)
    assert.are.same({ "data inner/lstm:2", "data a:0" }, nodes.sum.edges)
  end)

  it("connects a Keras 3 model, with the shapes of its tensors", function()
    local function tensor(name)
      return ('{"class_name": "__keras_tensor__", "config": {"shape": [null, 3], "keras_history": ["%s", 0, 0]}}'):format(
        name
      )
    end
    local nodes = layers(
      ([=[{"class_name": "Functional", "config": {"layers": [
      {"class_name": "InputLayer", "name": "a", "config": {"batch_shape": [null, 3]}, "inbound_nodes": []},
      {"class_name": "Dense", "name": "d", "inbound_nodes": [{"args": [%s], "kwargs": {}}]},
      {"class_name": "Add", "name": "add", "inbound_nodes": [{"args": [[%s, %s]], "kwargs": {"mask": null}}]}],
      "input_layers": ["a", 0, 0], "output_layers": ["add", 0, 0]}}]=]):format(
        tensor("a"),
        tensor("d"),
        tensor("a")
      )
    )
    assert.are.same({ "data d:0", "data a:0" }, nodes.add.edges)
    assert.are.same({ { -1, 3 } }, nodes.d.shapes)
  end)

  it("survives parts of the wrong type, and says when there is no model", function()
    local nodes = layers([=[{"config": {"output_layers": 1, "layers": [{"name": 3, "config": null}, 7, null,
      {"name": "n", "inbound_nodes": [["nowhere", 0, -5]]}]}}]=])
    assert.are.same({ "layer_1", "data nowhere:0" }, { nodes[1].name, nodes.n.edges[1] })
    support.raises("ValueError", function() layers("{") end, "not valid JSON")
    support.raises("ValueError", function() layers('{"class_name": "Mine"}') end, "no layers")
  end)
end)
