local binary = require("support.bytes")
local cg = require("cg")
local make = require("support.resumed_graph")
local native = require("cg.native")
local resume = require("support.resuming")
local resuming = require("cg.resuming")
local seeds = require("support.seeds")
local support = require("support")

local function stored_state()
  local reader, state = cg.train.load_checkpoint("tests/files/resuming-1"), {}
  for key in pairs(reader:get_variable_to_shape_map()) do
    state[key] = reader:get_tensor(key)
  end
  return state
end

local function as_text(value)
  if type(value) ~= "table" then
    return type(value) == "number" and ("%.9g"):format(value)
      or ('"%s"'):format((tostring(value):gsub("[^ -~]", string.byte)))
  end
  local parts = {}
  for k, part in ipairs(value) do
    parts[k] = as_text(part)
  end
  return "{" .. table.concat(parts, " ") .. "}"
end

local function with(state, key, value)
  local changed = {}
  for name, tensor in pairs(state) do
    changed[name] = tensor
  end
  changed[key] = type(value) == "string"
      and native.array_from_bytes(value, 0, cg.uint8.as_datatype_enum, #value)
    or value
  return changed
end

describe("the state of version 1", function()
  it("gives the run that it was saved from", function()
    local sess, fetches, initializer = resume.fresh(make)
    local lines = {}
    resume.silently(function()
      resume.restore(sess, stored_state())
      sess:run(initializer)
      local train = cg.datasets.mnist.read_data_sets(
        resume.small_mnist(0),
        { validation_size = 2, dtype = cg.uint8 }
      ).train
      for k, result in ipairs(resume.steps(8, sess, fetches)) do
        lines[k] = as_text({
          result,
          cg.np.random.randint(1000),
          math.random(1000),
          train.epochs_completed,
          support.plain((train:next_batch(3))),
        }) .. "\n"
      end
    end)
    assert.are.equal(support.read("tests/files/resuming-1.txt"), table.concat(lines))
  end)
end)

describe("a checkpoint", function()
  -- Asserts that the restore warns once, and changes nothing.
  local function refuses(state, sess, ...)
    local before = resuming.capture(sess)
    resume.warns_once(function() resume.restore(sess, state) end, ...)
    local after = resuming.capture(sess)
    for _, key in ipairs({ "_CGLUA_SESSION", "_CGLUA_NP_RANDOM", "_CGLUA_MATH_RANDOM" }) do
      assert.are.equal(native.array_bytes(before[key]), native.array_bytes(after[key]))
    end
  end

  it("without a state is fine", function()
    local number, sess = cg.data.Dataset.range(3):make_one_shot_iterator():get_next(), cg.Session()
    resume.silently(function() resume.restore(sess, {}) end)
    assert.are.equal(0, sess:run(number))
  end)

  it(
    "with a newer state is a warning",
    function()
      refuses(
        with(stored_state(), "_CGLUA_VERSION", cg.array({ 2 }, cg.int64)),
        resume.fresh(make),
        "version 2",
        "newer"
      )
    end
  )

  it("with a tensor of the state in a wrong form is a warning", function()
    local state, sess = stored_state(), resume.fresh(make)
    for key, good in pairs(state) do
      local forms = { 3, "", cg.array({ 1.5 }), cg.array({ "a" }), cg.np.zeros({ 0, 2 }, good.dtype) }
      if good.dtype == cg.int64 and good.size > 4 then table.insert(forms, good * 0) end
      for _, bad in ipairs(forms) do
        refuses(with(state, key, bad), sess, "is damaged")
      end
    end
    refuses(with(state, "_CGLUA_SESSION", nil), sess, "is damaged")
  end)

  it("with any byte of the Session's state changed or cut off is a warning", function()
    local state, sess = stored_state(), resume.fresh(make)
    local bytes = native.array_bytes(state._CGLUA_SESSION)
    for at = 1, #bytes, 37 do
      local changed = binary.flipped(bytes, at - 1, 0xFF)
      refuses(with(state, "_CGLUA_SESSION", changed), sess, "is damaged")
      refuses(with(state, "_CGLUA_SESSION", bytes:sub(1, at - 1)), sess, "is damaged")
    end
  end)

  -- Only then do the bytes get as far as the pipelines.
  it(
    "with changed bytes under a good checksum gives runs, and iterators that are resumed whole or not at all",
    function()
      local state = stored_state()
      state._CGLUA_READERS = nil
      local bytes = native.array_bytes(state._CGLUA_SESSION):sub(1, -5)
      local _, fetches, initializer = resume.fresh(make)
      local first, last = seeds(1, 400)
      local lost, options = 0, { options = cg.RunOptions({ timeout_in_ms = 5000 }) }
      for seed = first, last do
        math.randomseed(seed)
        local changed = bytes
        for _ = 1, math.random(2) do
          local at = math.random(#bytes)
          local byte = ({ 0, math.random(0, 8), math.random(0, 255), (bytes:byte(at) + 2) % 256 })[math.random(
            4
          )]
          changed = changed:sub(1, at - 1) .. string.char(byte) .. changed:sub(at + 1)
        end
        local sess, element = cg.Session(), nil
        local warnings = resume.warnings(function()
          resume.restore(
            sess,
            with(state, "_CGLUA_SESSION", changed .. binary.little_endian(binary.crc32c(changed)))
          )
          sess:run(initializer)
          element = select(2, pcall(sess.run, sess, fetches[1], options))
          for _ = 1, 4 do
            pcall(sess.run, sess, fetches, options) -- changed elements may be bad ones
          end
          resuming.capture(sess)
        end)
        if table.concat(warnings):find("the iterator 'OneShotIterator'") then
          lost = lost + 1
          assert.are.same({ 0.5, "n,t", { 1, "a" }, "n,t\n" }, { unpack(element, 4, 7) }, "seed " .. seed)
        end
        sess:close()
      end
      assert.is_true(lost > 0)
    end
  )
end)
