local build = require("cg.core.build")
local cg = require("cg")
local checkpoints = require("support.checkpoints")
local save_loop = require("support.save_loop")
local support = require("support")

local named, train = checkpoints.named, cg.train

local MANY = 12000

local function key_of(k) return ("layer_%d/%s"):format(k * 7 % MANY, ("kernel"):rep(k % 9)) end

local writers = {}

function writers.types(folder)
  for _, dtype in ipairs({ cg.float32, cg.float64, cg.int32, cg.int64, cg.int16, cg.uint8, cg.bool }) do
    named("w/" .. dtype.name, cg.cast(cg.random_uniform({ 3, 70, 400 }, 0, 3), dtype))
    named("W" .. dtype.name, cg.cast(1, dtype))
  end
  named("words", { { "", "a\0b" }, { ("x"):rep(300000), "损失" } })
  named("word", "one")
  named("empty", cg.zeros({ 2, 0 }))
  train.Saver():save(checkpoints.initialized(), folder .. "/types", { write_meta_graph = false })
end

function writers.many(folder)
  local extras = {}
  for k = 1, MANY do
    extras[key_of(k)] = cg.array({ k }, cg.int32)
  end
  train.Saver({ allow_empty = true }):_save(cg.Session(), folder .. "/many", nil, { extras = extras })
end

function writers.slices(folder)
  local parts = cg.split(cg.reshape(cg.range(40000), { 20000, 2 }), { 70, 9000, 10930 })
  local slices = { "20000 2 0,70:-", "20000 2 70,9000:0,2", "20000 2 9070,10930:-" }
  cg.Session():run(build.node("SaveV2", { folder .. "/slices", { "p", "p", "p" }, slices, parts }))
end

function writers.model(folder)
  local v = named("v", { 1, 2 })
  cg.Variable({ 1 }, { validate_shape = false })
  cg.assign(v, v * 2, { name = "double" })
  train.Saver():save(checkpoints.initialized(), folder .. '/模型 "a"/模"', 3)
end

-- The moment at which a checkpoint that replaces another has two shards, and the old data file is gone.
function writers.interrupted(folder)
  local source = [[
    local loop = dofile("tests/support/save_loop.lua")
    local faults, model = loop.faults(), loop.model()
    for call = 1, 100 do
      loop.save(model, arg[1], 1)
      faults.fault_countdown, faults.fault_errno = call, 5
      local _, err = pcall(loop.save, model, arg[1], 2)
      if cg.gfile.Exists(arg[1] .. "/model.data-00001-of-00002") and err.message:find("00000-of-00001", 1, true) then
        return
      end
    end
    error("no save stopped there")]]
  support.output(support.run(source, { before = save_loop.preload(), arguments = folder .. "/interrupted" }))
end

describe("TensorFlow and checkpoints:", function()
  local folder, printed

  -- One run of TensorFlow serves all the tests.
  local function theirs(pending, name)
    support.needs(pending, "oracle")
    if not folder then
      folder = support.folder()
      for _, write in pairs(writers) do
        cg.Graph():as_default(function() write(folder .. "/ours") end)
      end
      printed = support.oracle("checkpoints.py", folder)
    end
    return folder .. "/theirs/" .. name
  end

  it("it writes the same bytes for each type, for slices, and for an index of several blocks", function()
    local many = theirs(pending, "many")
    assert.is_true(cg.gfile.Stat(many .. ".index").length > 2 ^ 19)
    local reader = train.load_checkpoint(many)
    for k = 1, MANY do
      assert(reader:get_tensor(key_of(k))[1] == k)
    end
  end)

  it("it imports our Saver, and restores and saves with it", function()
    local latest = train.latest_checkpoint(theirs(pending, "模型"))
    assert.are.equal(theirs(pending, '模型/"doubled"-4'), latest)
    support.same({ 2, 4 }, train.load_variable(latest, "v"))
  end)

  it("it reads what an interrupted save leaves", function()
    theirs(pending, "")
    assert.are.equal("2\n", printed)
  end)

  it("we restore its shards, strings and partitioned variables", function()
    local prefix = theirs(pending, "shards")
    assert.is_true(cg.gfile.Exists(prefix .. ".data-00001-of-00002"))
    local variables = {
      words = named("words", cg.fill({ 2, 2 }, "")),
      empty = named("empty", cg.zeros({ 0, 3 }, cg.float64)),
      rows = named("rows", cg.zeros({ 10, 3 })),
      columns = named("columns", cg.zeros({ 2, 5 })),
      flags = named("flags", { false, false }),
    }
    local sess = cg.Session()
    train.Saver():restore(sess, prefix)
    support.same({
      words = { { "a", "" }, { "\0b", ("c"):rep(200) } },
      empty = {},
      rows = cg.np.arange(30):reshape({ 10, 3 }),
      columns = cg.np.arange(10):reshape({ 2, 5 }),
      flags = { true, false },
    }, sess:run(variables))
  end)

  it("we list the types that we lack, and widen or refuse them when they are read", function()
    local reader = train.load_checkpoint(theirs(pending, "other-types"))
    for name, expected in pairs({
      float16 = { 1.5, -65504, 2 ^ -24, math.huge, 0 },
      bfloat16 = { 1.5, -2 ^ 100 },
      int8 = { -128, 127 },
      uint16 = { 0, 65535 },
      uint32 = { 0, 2 ^ 32 - 1 },
    }) do
      assert.are.equal(name, reader:get_variable_to_dtype_map()[name].name)
      support.same(expected, reader:get_tensor(name))
    end
    support.contains(reader:debug_string(), "complex64 (DT_COMPLEX64) [1]", "[1,1,1,1,1,1,1,1,1]")
    support.raises("UnimplementedError", function() reader:get_tensor("complex64") end, "type complex64")
    support.raises("UnimplementedError", function() reader:get_tensor("nine") end, "'nine'", "9 axes")
    local saver = train.Saver({ named("float16", cg.zeros({ 5 })) })
    support.raises(
      "InvalidArgumentError",
      function() saver:restore(cg.Session(), reader.prefix) end,
      "but float16"
    )
  end)

  it("we refuse its V1 format with the reason", function()
    for _, name in ipairs({ "v1", "v1-sharded" }) do
      local latest = train.latest_checkpoint(theirs(pending, name))
      support.raises("UnimplementedError", function() train.list_variables(latest) end, "V1")
    end
  end)
end)
