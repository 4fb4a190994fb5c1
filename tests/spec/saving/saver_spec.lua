local build = require("cg.core.build")
local cg = require("cg")
local checkpoints = require("support.checkpoints")
local support = require("support")

local initialized, listing, named = checkpoints.initialized, checkpoints.listing, checkpoints.named
local train = cg.train

local function hex(bytes)
  return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

describe("a Saver", function()
  it("writes the bytes that TensorFlow writes", function()
    local prefix = checkpoints.of(function() named("v", { 1, 2 }) end)
    assert.are.equal("0000803f00000040", hex(support.read(prefix .. ".data-00000-of-00001")))
    assert.are.equal(
      "00000608011a02080100010f760801120412020802280835593ce5350000000001000000003055935800000000010000000"
        .. "0c0f2a1b00001027700240000000001000000009460b2cd2908360e"
        .. ("00"):rep(36)
        .. "57fb808b247547db",
      hex(support.read(prefix .. ".index"))
    )
  end)

  it("restores every type, with all its bits, into a Session that was never initialized", function()
    local odd = cg.decode_raw("\1\0\0\0\0\0\0\64", cg.int64)[1] -- 2^62 + 1, which no Lua number holds
    local variables = {
      named("exact", cg.reshape(odd, {})),
      named("bool", { true, false }),
      named("words", { { "", "a\0b" }, { ("x"):rep(300), "损失" } }),
      named("word", "one"),
      named("no_words", cg.zeros({ 0 }, cg.string)),
      named("empty", cg.zeros({ 2, 0 })),
      named("large", cg.random_normal({ 300, 500 })),
    }
    for _, dtype in ipairs({ cg.float32, cg.float64, cg.int32, cg.int64, cg.int16, cg.uint8 }) do
      table.insert(variables, named(dtype.name, { { 1, 2, 3 }, { 4, 5, 255 } }, dtype))
    end
    local saver, sess, later = train.Saver(), initialized(), cg.Session()
    saver:restore(later, saver:save(sess, support.folder() .. "/model"))
    support.same(sess:run(variables), later:run(variables))
    assert.are.equal(1, later:run(variables[1] % 2))
  end)

  it("lets training go on as if it had not stopped", function()
    local w, step = named("w", { 1, -2 }), train.get_or_create_global_step()
    local update = train.AdamOptimizer(0.1):minimize(cg.reduce_sum(w ^ 4), step)
    local saver, sess, later = train.Saver(), initialized(), initialized()
    sess:run(update)
    local fetched = later:run(w)
    saver:restore(later, saver:save(sess, support.folder() .. "/model"))
    sess:run(update)
    later:run(update)
    support.same(sess:run(cg.global_variables()), later:run(cg.global_variables()))
    support.same({ 1, -2 }, fetched)
  end)

  it("adds TensorFlow's nodes, which save and restore by themselves", function()
    local b, a = named("b", 2), named("a", { 1 })
    local first = #a.graph:get_operations()
    local saver, names =
      cg.control_dependencies({ cg.placeholder(cg.bool) }, function() return train.Saver() end), {}
    for k, op in ipairs({ unpack(a.graph:get_operations(), first + 2) }) do
      names[k] = op.name:sub(#"save/" + 1)
    end
    assert.are.equal(
      "filename/input filename Const SaveV2/tensor_names SaveV2/shape_and_slices SaveV2 control_dependency "
        .. "RestoreV2/tensor_names RestoreV2/shape_and_slices RestoreV2 Assign Assign_1 restore_all",
      table.concat(names, " ")
    )
    local def, later = saver:as_saver_def(), cg.Session()
    assert.are.same({
      filename_tensor_name = "save/Const:0",
      save_tensor_name = "save/control_dependency:0",
      restore_op_name = "save/restore_all",
      max_to_keep = 5,
      sharded = false,
      keep_checkpoint_every_n_hours = 10000,
      version = train.SaverDef.V2,
    }, def)
    local feeds = { [def.filename_tensor_name] = support.folder() .. "/new/model" }
    assert.is_true(train.checkpoint_exists(initialized():run(def.save_tensor_name, feeds)))
    later:run(def.restore_op_name, feeds)
    support.same({ { 1 }, 2 }, later:run({ a, b }))
    local other = checkpoints.of(function() named("a", 1, cg.int32) end)
    local function restore_other() later:run(def.restore_op_name, { [def.filename_tensor_name] = other }) end
    support.raises("InvalidArgumentError", restore_other, "'a' is int32", "not float32")
    other = checkpoints.of(function() named("a", { 1 }) end)
    support.raises("NotFoundError", restore_other, "Key b not found in checkpoint", other)
  end)

  it("saves and restores without adding nodes", function()
    local step = train.get_or_create_global_step()
    local saver, sess = train.Saver(), initialized()
    sess.graph:finalize()
    local prefix = saver:save(sess, support.folder() .. "/model", step)
    step:load(9, sess)
    saver:restore(sess, prefix)
    assert.are.equal(0, sess:run(step))
  end)

  it("takes a list or a map of some variables", function()
    local a, b, c = named("a", 1), named("b", 2), named("c", 3)
    local sess, folder = initialized(), support.folder()
    train.Saver({ b, { a, sess.graph:get_tensor_by_name("a:0") } }):save(sess, folder .. "/list")
    assert.are.same({ { "a", {} }, { "b", {} } }, train.list_variables(folder .. "/list"))
    train.Saver({ var_list = { b = c } }):restore(sess, folder .. "/list")
    train.Saver({ ["x/y"] = c }):save(sess, folder .. "/map")
    assert.are.equal(2, train.load_variable(folder .. "/map", "x/y"))
  end)

  it("restores the averages of an ExponentialMovingAverage in place of the variables", function()
    local v, average = named("v", 0), train.ExponentialMovingAverage(0.5)
    local update, sess = average:apply({ v }), initialized()
    v:load(8, sess)
    sess:run(update)
    local prefix = train.Saver():save(sess, support.folder() .. "/model")
    train.Saver({ var_list = average:variables_to_restore() }):restore(sess, prefix)
    assert.are.equal(4, sess:run(v))
  end)

  it("puts the step into the prefix", function()
    local step, folder = named("step", 7), support.folder()
    local saver, sess = train.Saver(), initialized()
    for expected, global_step in pairs({ [7] = step, [8] = step + 1, [2 ^ 40] = 2 ^ 40, [0] = cg.array(0) }) do
      assert.are.equal(("%s/m-%d"):format(folder, expected), saver:save(sess, folder .. "/m", global_step))
    end
    assert.are.equal(
      folder .. "/m-00000007",
      train.Saver({ pad_step_number = true }):save(sess, folder .. "/m", step)
    )
    support.raises("TypeError", function() saver:save(sess, folder .. "/m", 1.5) end, "global_step", "1.5")
  end)

  it("writes the files that its options ask for", function()
    named("v", 1)
    local saver, sess = train.Saver(), initialized()
    local function files_with(options)
      local folder = support.folder() .. "/made/too"
      saver:save(sess, folder .. "/m", options)
      return listing(folder)
    end
    assert.are.equal("checkpoint m.data-00000-of-00001 m.index m.meta", files_with({}))
    assert.are.equal(
      "m.data-00000-of-00001 m.index",
      files_with({ write_meta_graph = false, write_state = false })
    )
    assert.are.equal(
      "best m.data-00000-of-00001 m.graph m.index",
      files_with({ latest_filename = "best", meta_graph_suffix = "graph" })
    )
    local path = support.folder() .. "/m.txt"
    assert.are.equal(
      "save/restore_all",
      saver:export_meta_graph(path, { as_text = true }).saver_def.restore_op_name
    )
    assert.are.same(
      saver:as_saver_def(),
      train.Saver({ saver_def = saver:export_meta_graph().saver_def }):as_saver_def()
    )
    support.contains(support.read(path), 'restore_op_name: "save/restore_all"')
  end)

  it("stores further tensors beside the variables", function()
    local v, extras = named("v", 1), { _CGLUA_position = cg.array("a\0b") }
    local saver, later = train.Saver(), cg.Session()
    local prefix = saver:_save(initialized(), support.folder() .. "/m", 3, { extras = extras })
    assert.are.equal("a\0b", train.load_variable(prefix, "_CGLUA_position"))
    saver:restore(later, prefix)
    assert.are.equal(1, later:run(v))
  end)

  it("reshapes if asked, and lets a variable without a fixed shape take any", function()
    local prefix = checkpoints.of(function() return named("a", { 1, 2, 3, 4 }), named("b", { 5, 6, 7 }) end)
    local a, b = named("a", cg.zeros({ 2, 2 })), cg.Variable(0, { name = "b", validate_shape = false })
    local saver, sess = train.Saver({ reshape = true }), initialized()
    assert.are.equal(0, sess:run(b * 2))
    saver:restore(sess, prefix)
    support.same({ { { 1, 2 }, { 3, 4 } }, { 10, 12, 14 } }, sess:run({ a, b * 2 }))
  end)

  it("can be built later, or be empty", function()
    support.raises("ValueError", train.Saver, "No variables to save")
    local folder = support.folder()
    assert.is_nil(train.Saver({ allow_empty = true }):save(cg.Session(), folder .. "/m"))
    assert.are.equal("", listing(folder))
    local saver = train.Saver({ defer_build = true, name = "keeper" })
    named("late", 4)
    local function save() return saver:save(initialized(), folder .. "/m") end
    support.raises("RuntimeError", save, "build()")
    saver:build()
    assert.are.equal(4, train.load_variable(save(), "late"))
    assert.are.equal("keeper/restore_all", saver.saver_def.restore_op_name)
  end)

  it("refuses what it cannot do, on the user's line, and writes nothing", function()
    local v, folder = named("v", 1), support.folder()
    local saver, sess, closed = train.Saver(), initialized(), initialized()
    local foreign = cg.Graph():as_default(function() return named("w", 1) end)
    closed:close()
    local function make(...)
      local arguments = { ... }
      return function() train.Saver(unpack(arguments)) end
    end
    local function save(session, name, options)
      return function() saver:save(session, folder .. name, options) end
    end
    for _, case in ipairs({
      { "TypeError", make({ v * 2 }), "must hold Variables", "mul:0" },
      { "TypeError", make(v), "a list or a map" },
      { "TypeError", make({ v, ["a/b"] = v }), "either a list" },
      { "ValueError", make({ ["a/b"] = v, c = v }), "two names" },
      { "ValueError", make({ [""] = v }), "empty" },
      { "ValueError", make({ v, foreign }), "another" },
      { "ValueError", make({ max_to_keep = -1 }), "max_to_keep" },
      { "ValueError", make({ v }, { saver_def = saver.saver_def }), "var_list" },
      { "ValueError", make({ saver_def = { restore_op = "x" } }), "no field 'restore_op'" },
      { "UnimplementedError", make({ write_version = train.SaverDef.V1 }), "V1" },
      { "UnimplementedError", make({ builder = {} }), "builder" },
      { "FailedPreconditionError", save(cg.Session(), "/m"), "uninitialized value v" },
      { "RuntimeError", save(closed, "/m"), "closed Session" },
      { "ValueError", save(cg.Session({ graph = foreign.graph }), "/m"), "not an element of this graph" },
      { "ValueError", save(sess, "/checkpoint"), "collides" },
      { "ValueError", save(sess, "/m", { latest_filename = "a/b" }), "latest_filename" },
      { "ValueError", save(sess, "/m", { meta_graph_suffix = "index" }), "meta_graph_suffix" },
      { "UnimplementedError", save(sess, "/m", { strip_default_attrs = true }), "strip_default_attrs" },
      { "ValueError", function() saver:restore(sess, train.latest_checkpoint(folder)) end, "nil" },
    }) do
      support.contains(support.raises(unpack(case)).where, "saver_spec.lua")
    end
    assert.are.equal("", listing(folder))
  end)
end)

describe("a restore that fails changes no variable:", function()
  local function fails(code, make_stored, ...)
    local first, last = named("a", 5), named("dense_1/kernel", { 6, 7 })
    local prefix, sess = checkpoints.of(make_stored), initialized()
    local err = support.raises(code, function() train.Saver():restore(sess, prefix) end, prefix, ...)
    support.same({ 5, { 6, 7 } }, sess:run({ first, last }))
    return err
  end

  it("for a missing key, it shows the checkpoint's names beside the graph's", function()
    local err = fails(
      "NotFoundError",
      function() return named("a", 1), named("dense/kernel", { 1, 2 }), named("other", 0) end,
      "Key dense_1/kernel not found in checkpoint",
      [[
    In the graph           In the checkpoint (* is on one side only)
  * dense_1/kernel (2,)  * dense/kernel (2,)
                         * other ()
    a ()                   a ()
]]
    )
    assert.are.equal("dense_1/kernel", err.node)
  end)

  it("for a model that was built twice, it says so", function()
    local function make() return named("a", 1), named("dense/kernel", { 1, 2 }) end
    named("dense/kernel", { 0, 0 })
    fails("NotFoundError", make, "reset_default_graph")
  end)

  it("for another shape", function()
    local function make() return named("a", 1), named("dense_1/kernel", { 1, 2, 3 }) end
    fails("InvalidArgumentError", make, "'dense_1/kernel'", "lhs shape= [2] rhs shape= [3]")
  end)

  it("for another type", function()
    local function make() return named("a", 1), named("dense_1/kernel", { 1, 2 }, cg.float64) end
    fails("InvalidArgumentError", make, "'dense_1/kernel' is float32 in the graph, but float64")
  end)
end)

describe("a Saver made from a saver_def", function()
  local function restored(prefix, names, slices)
    local types = {}
    for k in ipairs(names) do
      types[k] = cg.float32
    end
    return build.node("RestoreV2", { prefix, names, slices }, { dtypes = types }).outputs
  end

  it("finds its variables under nested groups, with one RestoreV2 for each or for several", function()
    local a, b, c = named("a", 1), named("b", { 2 }), named("c", 3)
    local prefix = cg.placeholder(cg.string)
    local single, pair = restored(prefix, { "x" }, { "" }), restored(prefix, { "y", "z" }, { "", "" })
    local shard = cg.group(b:assign(cg.identity(pair[2])), c:assign(pair[1]))
    cg.group(a:assign(single[1]), cg.group(shard), { name = "imported/restore_all" })
    local saver =
      train.Saver({ saver_def = { restore_op_name = "restore_all", max_to_keep = 1 }, name = "imported" })
    local folder, later = support.folder(), cg.Session()
    saver:save(initialized(), folder .. "/m", 1)
    saver:restore(later, saver:save(initialized(), folder .. "/m", 2))
    assert.are.same({ { "x", {} }, { "y", {} }, { "z", { 1 } } }, train.list_variables(folder))
    assert.are.same({ folder .. "/m-2" }, saver.last_checkpoints)
    support.same({ 1, { 2 }, 3 }, later:run({ a, b, c }))
  end)

  it("saves and restores the parts of a partitioned variable", function()
    local top, bottom = named("w/part_0", { { 1, 2 } }), named("w/part_1", { { 3, 4 }, { 5, 6 } })
    local parts = restored("", { "w", "w" }, { "3 2 0,1:0,2", "3 2 1,2:-" })
    local restore = cg.group(top:assign(parts[1]), bottom:assign(parts[2]))
    local saver, later = train.Saver({ saver_def = { restore_op_name = restore.name } }), cg.Session()
    local prefix = saver:save(initialized(), support.folder() .. "/m")
    assert.are.same({ { "w", { 3, 2 } } }, train.list_variables(prefix))
    support.same({ { 1, 2 }, { 3, 4 }, { 5, 6 } }, train.load_variable(prefix, "w"))
    saver:restore(later, prefix)
    support.same({ { { 1, 2 } }, { { 3, 4 }, { 5, 6 } } }, later:run({ top, bottom }))
    local smaller = checkpoints.of(function() named("w", { { 1, 2 } }) end)
    support.raises("InvalidArgumentError", function() saver:restore(later, smaller) end, "[3,2]", "[1,2]")
  end)
end)
