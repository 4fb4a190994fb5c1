local binary = require("support.bytes")
local cg = require("cg")
local checkpoints = require("support.checkpoints")
local support = require("support")

local named, train = checkpoints.named, cg.train

local function small_model()
  return {
    named("w", { { 1, 2, 3 }, { 4, 5, 6 } }),
    named("w/step", 7, cg.int64),
    named("words", { "ab", "", "c" }),
  }
end

describe("a checkpoint's reader", function()
  it("gives names, shapes, types and values", function()
    local prefix = checkpoints.of(small_model)
    local reader = train.NewCheckpointReader(prefix)
    assert.are.same({ { "w", { 2, 3 } }, { "w/step", {} }, { "words", { 3 } } }, train.list_variables(prefix))
    assert.are.same({ w = { 2, 3 }, ["w/step"] = {}, words = { 3 } }, reader:get_variable_to_shape_map())
    assert.are.equal(cg.int64, reader:get_variable_to_dtype_map()["w/step"])
    assert.are.equal(
      "w (DT_FLOAT) [2,3]\nw/step (DT_INT64) []\nwords (DT_STRING) [3]\n",
      reader:debug_string()
    )
    assert.are.same(
      { true, false, false },
      { reader:has_tensor("w"), reader:has_tensor("x"), reader:has_tensor("") }
    )
    support.same(
      { 7, { "ab", "", "c" } },
      { reader:get_tensor("w/step"), train.load_checkpoint(prefix):get_tensor("words") }
    )
    support.raises("NotFoundError", function() reader:get_tensor("word") end, prefix, "did you mean 'words'")
  end)

  it("finds keys in every block of a large index", function()
    local extras, stem = {}, ("_CGLUA_" .. ("x"):rep(9)):rep(2)
    local function key(k) return ("%s%d%s"):format(stem, k, ("y"):rep(500)) end
    for k = 1, 1200 do
      extras[key(k)] = cg.array(k)
    end
    local prefix = train
      .Saver({ allow_empty = true })
      :_save(cg.Session(), support.folder() .. "/m", nil, { extras = extras })
    assert.is_true(cg.gfile.Stat(prefix .. ".index").length > 2 * 2 ^ 18)
    local reader = train.load_checkpoint(prefix)
    for k = 1, 1200 do
      assert(reader:get_tensor(key(k)) == k)
    end
  end)

  it("says so if the checkpoint was replaced under it", function()
    local v = named("v", 1)
    local saver, sess = train.Saver(), checkpoints.initialized()
    local reader = train.load_checkpoint(saver:save(sess, support.folder() .. "/m"))
    v:load(2, sess)
    saver:save(sess, reader.prefix)
    support.raises("FailedPreconditionError", function() reader:get_tensor("v") end, "saved again")
  end)

  it("refuses the V1 format, with the reason", function()
    local folder = support.folder()
    support.write(folder .. "/old.ckpt", support.read(checkpoints.of(small_model) .. ".index"))
    support.write(folder .. "/checkpoint", 'model_checkpoint_path: "old.ckpt"')
    support.raises(
      "UnimplementedError",
      function() train.load_checkpoint(train.latest_checkpoint(folder)) end,
      "V1"
    )
  end)

  for _, case in ipairs({ "mnist-regression", "tf2-embedding", "two-shards" }) do
    it("reads a user's checkpoint: " .. case, function()
      support.needs(pending, "real")
      local folder = support.real_folder .. "/checkpoint-" .. case
      local expected = require("cg.core.json").read(folder .. "/case.json")
      local reader, count = train.load_checkpoint(folder .. "/" .. expected.checkpoint), 0
      for name, tensor in pairs(expected.tensors) do
        local value, dtype = reader:get_tensor(name), reader:get_variable_to_dtype_map()[name]
        assert.are.same(
          { tensor.dtype, { unpack(tensor.shape) } },
          { dtype.name, reader:get_variable_to_shape_map()[name] }
        )
        support.close(
          tensor.bytes or tensor.sum,
          tensor.bytes and #value or cg.array(value, cg.float64):sum(),
          1e-9,
          name
        )
        count = count + 1
      end
      assert.are.equal(count, #train.list_variables(folder))
    end)
  end
end)

describe(
  "damage gives a DataLossError with the path, and changes no variable, or else does not matter:",
  function()
    local function check_each(suffix, variants_of)
      local prefix, variables = checkpoints.of(small_model), small_model()
      local saver, sess, path = train.Saver(), checkpoints.initialized(), prefix .. suffix
      local right, before =
        support.plain(sess:run(variables)), { { { 0, 0, 0 }, { 0, 0, 0 } }, 0, { "x", "y", "z" } }
      local bytes, harmless = support.read(path), 0
      for at = 1, #bytes do
        for _, variant in ipairs(variants_of(bytes, at)) do
          for k, variable in ipairs(variables) do
            variable:load(before[k], sess)
          end
          os.remove(path) -- truncating a file would make some file systems flush it
          support.write(path, variant)
          local restored, err = pcall(saver.restore, saver, sess, prefix)
          assert(restored or (err.code == "DataLossError" and err.message:find(path, 1, true)), tostring(err))
          support.same(restored and right or before, sess:run(variables))
          harmless = harmless + (restored and 1 or 0)
        end
      end
      return harmless
    end

    local function cut(bytes, at) return { bytes:sub(1, at - 1) } end

    local function changed(bytes, at)
      local variants = {}
      for k, mask in ipairs({ 1, 0x80, 0xFF }) do
        variants[k] = binary.flipped(bytes, at - 1, mask)
      end
      return variants
    end

    it("an index cut at any byte", function() assert.are.equal(0, check_each(".index", cut)) end)
    it("data cut at any byte", function() assert.are.equal(0, check_each(".data-00000-of-00001", cut)) end)
    it(
      "data changed at any byte",
      function() assert.are.equal(0, check_each(".data-00000-of-00001", changed)) end
    )

    it("an index changed at any byte", function()
      local UNUSED_BYTES = 13 + 40 -- at most: the block of filters, and the footer's handles and padding
      assert.is_true(check_each(".index", changed) <= 3 * UNUSED_BYTES)
    end)
  end
)

describe("an index with right checksums", function()
  local function masked_crc(bytes) return binary.little_endian(bit.ror(binary.crc32c(bytes), 15) + 0xA282EAD8) end

  -- Replaces the only block of rows, whose size must stay.
  local function block_editor(prefix)
    local bytes = support.read(prefix .. ".index")
    local size = bytes:find("%z%z%z%z\1%z%z%z%z\192\242\161\176") - 6
    return bytes:sub(1, size + 1),
      function(block)
        os.remove(prefix .. ".index")
        support.write(prefix .. ".index", block .. masked_crc(block) .. bytes:sub(size + 6))
      end
  end

  local function read_all(prefix)
    local reader = train.load_checkpoint(prefix)
    for name in pairs(reader:get_variable_to_shape_map()) do
      reader:get_tensor(name)
    end
  end

  it("is refused by name for what is not supported or cannot be", function()
    local prefix = checkpoints.of(function() named("v", cg.zeros({ 1, 1, 2 })) end)
    local block, rewrite = block_editor(prefix)
    local SHAPE = "\18\2\8\1\18\2\8\1\18\2\8\2"
    for _, case in ipairs({
      { "%z$", "\1", "UnimplementedError", "Snappy" },
      { "\26\2\8\1", "\16\1\16\1", "UnimplementedError", "big-endian" },
      { "v\8\1", "v\8\8", "UnimplementedError", "'v'", "complex64" },
      { SHAPE, "\18\10\8\128\128\128\128\128\160\128\128\0", "DataLossError", "size does not fit" },
      { SHAPE, "\18\10\8\255\255\255\255\255\255\255\255\127", "DataLossError", "too large" },
    }) do
      rewrite((block:gsub(case[1], function() return case[2] end)))
      support.raises(case[3], function() read_all(prefix) end, prefix, unpack(case, 4))
    end
  end)

  it("never crashes the reader, whatever byte of its rows is changed", function()
    local prefix = support.folder() .. "/m"
    local keys, slices = { "p", "p", "s" }, { "3 2 0,1:-", "3 2 1,2:-", "" }
    local tensors =
      { cg.constant({ { "a", "b" } }), cg.constant({ { "c", "" }, { "e", "f" } }), cg.ones({ 2 }) }
    cg.Session():run(require("cg.core.build").node("SaveV2", { prefix, keys, slices, tensors }))
    local block, rewrite = block_editor(prefix)
    for at = 1, #block do
      for _, byte in ipairs({ 0, 1, 3, 19, 127, 255 }) do
        rewrite(block:sub(1, at - 1) .. string.char(byte) .. block:sub(at + 1))
        local succeeded, err = pcall(read_all, prefix)
        assert(succeeded or err.message:find(prefix, 1, true), tostring(err))
      end
    end
  end)
end)

describe("cglua checkpoint", function()
  local prefix

  setup(function()
    prefix = checkpoints.of(function() return small_model(), named("long", cg.range(2000)) end)
  end)

  local function command(words) return support.shell("$cglua checkpoint " .. words:gsub("PREFIX", prefix)) end

  it("lists the tensors of a checkpoint, or of a folder's latest", function()
    local expected = "long    int32    (2000,)\nw       float32  (2, 3)\nw/step  int64    ()\nwords   string   (3,)\n"
      .. (prefix .. ": 4 tensors, 2010 values\n")
    assert.are.equal(expected, support.output(command("PREFIX")))
    assert.are.equal(expected, support.output(command("--verify $(dirname PREFIX)")))
  end)

  it("prints one", function()
    assert.are.equal("[[1. 2. 3.]\n [4. 5. 6.]]\n", support.output(command("PREFIX.index w:0")))
    assert.are.equal("[   0    1    2 ... 1997 1998 1999]\n", support.output(command("PREFIX long")))
    assert.are.equal(2000, select(2, support.output(command("PREFIX long --all")):gsub("%d+", "")))
  end)

  it("explains itself and its failures", function()
    support.contains(support.output(command("--help")), "Usage: cglua checkpoint")
    local damaged = checkpoints.of(small_model)
    support.write(damaged .. ".data-00000-of-00001", "short")
    for words, expected in pairs({
      [""] = { 2, "Usage" },
      ["PREFIX --verfy"] = { 2, "did you mean '--verify'" },
      ["PREFIX word"] = { 1, "did you mean 'words'" },
      ["PREFIX-1"] = { 1, "not a valid checkpoint" },
      ["--verify " .. damaged] = { 1, "DataLossError" },
    }) do
      local result = command(words)
      assert.are.equal(expected[1], result.status, words)
      support.contains(result.err, expected[2])
    end
  end)
end)
