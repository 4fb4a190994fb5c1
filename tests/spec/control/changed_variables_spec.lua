local cg = require("cg")
local support = require("support")

local function after(op, make) return cg.control_dependencies({ op }, make) end

local function twice(step, start)
  return cg.while_loop(
    function(k) return cg.less(k, 2) end,
    function(k, y) return k + 1, step(y) end,
    { 0, start }
  )[2]
end

local function in_branch(step, start)
  return cg.cond(cg.constant(true), function() return step(start) end, function() return start end)
end

describe("the gradient of a body that changes a variable", function()
  local v, x
  local function set_up()
    v, x = cg.Variable(2), cg.constant(1)
  end

  local function use_then_change(y)
    y = y * y * v
    return after(after(y, function() return v:assign_add(1) end), function() return cg.identity(y) end)
  end

  it("uses the value that a branch read", function()
    set_up()
    support.same({ 4, 1 }, support.evaluate(cg.gradients(in_branch(use_then_change, x), { x, v })))
  end)

  it("uses the value that each iteration read, to any order and depth", function()
    set_up()
    local function nested(y) return in_branch(use_then_change, y) end
    for _, step in ipairs({ use_then_change, nested }) do
      local y = twice(step, x) -- (x^2 v)^2 (v + 1)
      local dx, dv = unpack(cg.gradients(y, { x, v }))
      support.same(
        { 12, 48, 16, 144, 64 },
        support.evaluate({ y, dx, dv, unpack(cg.gradients(dx, { x, v })) })
      )
    end
  end)

  it("follows the writes of a loop's condition", function()
    set_up()
    local y = cg.while_loop(
      function() return v:assign_add(1):less(5) end,
      function(y) return y * v end,
      { x }
    )
    support.same({ 12, 12 }, support.evaluate({ y, cg.gradients(y, x)[1] }))
  end)

  it("is refused if that reads it after the write, unless by read_value", function()
    set_up()
    for repeats, expected in pairs({ [twice] = 12, [in_branch] = 3 }) do
      local function gradient(read)
        local function step(y)
          return after(v:assign_add(1), function() return y * read(v) end)
        end
        return cg.gradients(repeats(step, x), x)[1]
      end
      support.raises("ValueError", function() gradient(cg.convert_to_tensor) end, "'Variable'", "read_value")
      assert.are.equal(expected, support.evaluate(gradient(v.read_value)))
    end
  end)

  it("passes batch normalization with its updates, as when unrolled", function()
    local training, rows = cg.placeholder(cg.bool, {}), cg.constant({ { 1, 2 }, { 4, 3 }, { 0, 7 } })
    local function gradient(repeats)
      local layer = cg.layers.BatchNormalization()
      local function step(y)
        local made = #cg.get_collection(cg.GraphKeys.UPDATE_OPS)
        y = layer(y, training)
        local updates = { unpack(cg.get_collection(cg.GraphKeys.UPDATE_OPS), made + 1) }
        return after(cg.group(updates), function() return cg.sin(y) end)
      end
      return cg.gradients(repeats(step, rows), rows)[1]
    end
    local both = { gradient(twice), gradient(function(step, y) return step(step(y)) end) }
    for _, is_training in ipairs({ true, false }) do
      support.close(unpack(support.evaluate(both, { [training] = is_training })))
    end
  end)
end)

describe("a variable's `read` that is fed", function()
  it("has the fed value inside branches and loops too, unless they change the variable", function()
    local w = cg.Variable(1, { name = "w" })
    local function count_up()
      return cg.while_loop(function(y) return cg.less(y, 10) end, function(y) return y + w end, { 0 })
    end
    local y = cg.cond(cg.placeholder_with_default(true, {}), count_up, count_up)
    local changes = cg.cond(
      cg.placeholder_with_default(true, {}),
      function() return w:assign_add(w) end,
      count_up
    )
    support.same({ 14, 1 }, support.evaluate({ y, w }, { ["w/read:0"] = 7 }))
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(changes, { ["w/read:0"] = 7 }) end,
      "which this run feeds"
    )
  end)
end)
