local cg = require("cg")
local support = require("support")

local NETWORK = [[
{
  "layers": [
    {"name": "conv", "type": "conv2d", "filters": 2, "kernel_size": [3, 1], "padding": "same", "activation": "relu",
     "kernel_initializer": {"type": "truncated_normal", "stddev": 0.5, "seed": 1}, "bias_initializer": 0.25},
    {"name": "norm", "type": "batch_norm", "momentum": 0.5, "gamma_regularizer": null},
    {"name": "pool", "type": "max_pool", "pool_size": 2},
    {"type": "flatten"},
    {"type": "dropout", "rate": 0.5, "seed": 2},
    {"name": "größe", "type": "dense", "units": 3, "kernel_initializer": "ones", "kernel_regularizer": {"l1": 0.5, "l2": 2}}
  ]
}
]]

local function saved(contents) return support.write(support.folder() .. "/net.json", contents) end

local function images() return cg.reshape(cg.sin(cg.range(32, { dtype = cg.float32 })), { 2, 4, 4, 1 }) end

local function outcome(make)
  return cg.Graph():as_default(function()
    local logits, names = make(), {}
    for k, variable in ipairs(cg.global_variables()) do
      names[k] = variable.name
    end
    return support.plain({
      names,
      #cg.get_collection(cg.GraphKeys.UPDATE_OPS),
      support.evaluate({ logits, cg.losses.get_regularization_loss() }),
    })
  end)
end

local function utf16(source)
  return "\255\254" .. require("cg.native").convert_text(source, "UTF-8", "UTF-16LE")
end

describe("cg.layers.from_config", function()
  local expected = outcome(function()
    local layers, initializer = cg.layers, cg.truncated_normal_initializer({ stddev = 0.5, seed = 1 })
    local h = layers.conv2d(images(), 2, { 3, 1 }, 1, "same", {
      activation = cg.nn.relu,
      kernel_initializer = initializer,
      bias_initializer = cg.constant_initializer(0.25),
      name = "conv",
    })
    h = layers.max_pooling2d(
      layers.batch_normalization(h, { momentum = 0.5, training = true, name = "norm" }),
      2,
      2
    )
    h = layers.dropout(layers.flatten(h), 0.5, { seed = 2, training = true })
    return layers.dense(h, 3, {
      kernel_initializer = cg.ones_initializer(),
      kernel_regularizer = cg.l1_l2_regularizer(0.5, 2),
      name = "größe",
    })
  end)

  for title, contents in pairs({
    ["as it is"] = NETWORK,
    ["with a byte-order mark"] = "\239\187\191" .. NETWORK,
    ["with CRLF"] = NETWORK:gsub("\n", "\r\n"),
    ["as UTF-16"] = utf16(NETWORK),
    ["as Windows-1252"] = NETWORK:gsub("öß", "\246\223"),
    ["with escapes"] = NETWORK:gsub("öß", "\\u00f6\\u00df"),
    ["with types in any case"] = NETWORK:gsub("conv2d", "Conv2D")
      :gsub("batch_norm", "BatchNormalization")
      :gsub('"dense"', '"DENSE"')
      :gsub("max_pool", "Max-Pooling")
      :gsub("same", "SAME")
      :gsub("relu", "ReLU"),
    ["as a bare list"] = NETWORK:match("%b[]"),
  }) do
    it("builds what the functions would, from a file " .. title, function()
      assert.are.same(
        expected,
        outcome(function() return cg.layers.from_config(saved(contents))(images(), { training = true }) end)
      )
    end)
  end

  it("puts each layer's nodes in its own scope, and shares the variables between calls", function()
    local x = images()
    local first = #cg.get_default_graph():get_operations()
    local network = cg.layers.from_config(saved(NETWORK))
    network(x, { training = true })
    local seen = {}
    for _, op in ipairs({ unpack(cg.get_default_graph():get_operations(), first + 1) }) do
      seen[op.name:match("^[^/]*")] = true
    end
    assert.are.same(
      { conv = true, norm = true, pool = true, flatten = true, dropout = true, ["größe"] = true },
      seen
    )
    network(x)
    assert.are.same({ 8, 8, 6 }, { #cg.global_variables(), #network.weights, #network.layers })
    assert.are.equal("(2, 2, 2, 2)", tostring(network.outputs.pool.shape))
  end)

  it("takes a table, with Lua's own functions and a name for the whole", function()
    local description = {
      name = "net",
      layers = {
        { type = "dense", units = 2, activation = cg.abs, kernel_regularizer = cg.l2_regularizer(1) },
        { type = "dense", units = 1 },
      },
    }
    for _, scope in ipairs({ "net", "net_1" }) do
      local network = cg.layers.from_config(description)
      assert.are.equal(scope .. "/dense_1/BiasAdd:0", network(cg.zeros({ 1, 3 })).name)
      assert.are.equal(scope .. "/dense/kernel:0", network.layers.dense.kernel.name)
    end
  end)

  for _, mistake in ipairs({
    { '"filters"', '"filtres"', "layer 1 ('conv')", "'filtres'", "did you mean 'filters'" },
    { '"filters": 2, ', "", "layer 1 ('conv')", "needs 'filters'" },
    { '"filters": 2', '"filters": "2"', "layer 1 ('conv')", "'filters' must be a whole number" },
    { "%[3, 1%]", "[3, 0]", "layer 1 ('conv')", "'kernel_size'" },
    { '"same"', '"full"', "layer 1 ('conv')", "'padding'" },
    { '"relu"', '"reul"', "layer 1 ('conv')", "'activation'", "did you mean 'relu'" },
    { '"stddev"', '"stdev"', "layer 1 ('conv')", "'kernel_initializer'", "'stdev'" },
    { "0.25", "true", "layer 1 ('conv')", "'bias_initializer'" },
    {
      '"batch_norm"',
      '"batch_normalisation"',
      "layer 2 ('norm')",
      "'type'",
      "did you mean 'batch_normalization'",
    },
    { '"momentum": 0.5', '"momentum": 50', "layer 2 ('norm')", "'momentum'" },
    { '"momentum": 0.5', '"axis": 7', "layer 2 ('norm')", "'axis'" },
    { '"pool"', '""', "layer 3", "'name' is empty" },
    { '"type": "flatten"', '"Type": "flatten"', "layer 4", "'type' is missing; it has: Type" },
    {
      '"ones"',
      '{"type": "constant", "value": [' .. ("1,"):rep(40) .. "1]}",
      "layer 6 ('größe')",
      "'kernel_initializer'",
    },
    { '"pool"', '"conv"', "layer 3 ('conv')", "'name'" },
    { '"pool"', '"my pool"', "layer 3 ('my pool')", "not a valid name" },
    { '"pool_size": 2', '"pool size": 2', "layer 3 ('pool')", "'pool size'" },
    { '"pool_size": 2', '"pool_size": 9', "layer 3 ('pool')", "9" },
    { '{"type": "flatten"},', "", "layer 5 ('größe')", '"flatten"' },
    { '{"type": "flatten"}', "{}", "layer 4", "'type'" },
    { '{"type": "flatten"}', '"flatten"', "layer 4", "a layer is a table" },
    { '"rate": 0.5', '"rate": 50', "layer 5", "'rate'" },
    { '"l1"', '"l3"', "layer 6 ('größe')", "'kernel_regularizer'", "l3" },
    { '"layers"', '"layer"', "'layer'", "only 'layers' and 'name'" },
    { '"seed": 2', '"rate": 0.1', "line 8", "duplicate", "rate" },
    { '"flatten"},', '"flatten"}', "line 8", "a comma may be missing" },
    { "2}}\n", "2}},\n", "line 10", "a comma may not follow" },
    { '{"type": "flatten"},', "// flatten", "line 7", "no comments" },
    { ".*", " \n", "is empty" },
  }) do
    it(("names the place of %s in place of %s"):format(mistake[2], mistake[1]), function()
      local path = saved((NETWORK:gsub(mistake[1], mistake[2], 1)))
      local succeeded, err = pcall(function() cg.layers.from_config(path)(images()) end)
      assert.is_false(succeeded)
      support.contains(err.message, path, unpack(mistake, 3))
      support.contains(err.where, "config_spec.lua")
    end)
  end

  it("refuses what is no description", function()
    support.raises("NotFoundError", function() cg.layers.from_config("absent.json") end, "absent.json")
    support.raises("ValueError", function() cg.layers.from_config({}) end, "at least one layer")
    support.raises("TypeError", function() cg.layers.from_config(7) end, "path_or_table")
    support.raises(
      "ValueError",
      function() cg.layers.from_config(saved(("["):rep(1000) .. ("]"):rep(1000))) end,
      "deep"
    )
  end)
end)
