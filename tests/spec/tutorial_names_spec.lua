-- tests/files/tutorial_names.txt has the names of TensorFlow 1 that its best-known tutorials use.
local cg = require("cg")
local support = require("support")

local function names_that_fail(test)
  local failing = {}
  for name in io.lines("tests/files/tutorial_names.txt") do
    failing[#failing + 1] = not test(name) and name or nil
  end
  return table.concat(failing, " ")
end

describe("each name that TensorFlow's tutorials use", function()
  it("exists", function()
    assert.equal(
      "",
      names_that_fail(function(name)
        local value = cg
        for part in name:gmatch("[^.]+") do
          value = value and value[part]
        end
        return value
      end)
    )
  end)

  it("is used by a test", function()
    -- A test may hold a namespace in a local of its name, so a use is a name with the one before it.
    local command = [[grep -rhv '^ *--' --include='*.lua' tests/spec tests/ops tests/conformance/lua]]
    local used = {}
    for path in support.output(support.shell(command)):gmatch("[%a_][%w_]*%.[%w_.]+") do
      local parent
      for part in path:gmatch("[^.]+") do
        used[(parent or "") .. "." .. part], parent = true, part
      end
    end
    assert.equal("", names_that_fail(function(name) return used[("cg." .. name):match("[^.]+%.[^.]+$")] end))
  end)
end)

describe("of the names that no other test has,", function()
  it("errors.OutOfRangeError is the code at the end of a dataset", function()
    local element = cg.data.Dataset.range(0):make_one_shot_iterator():get_next()
    support.raises(cg.errors.OutOfRangeError, function() support.evaluate(element) end)
  end)

  it("glorot_uniform_initializer fills the range that the fans give", function()
    local w = cg.get_variable("w", { 100, 50 }, { initializer = cg.glorot_uniform_initializer({ seed = 1 }) })
    local value = support.evaluate(w)
    support.close({ -0.2, 0.2 }, { value:min(), value:max() }, 1e-3)
  end)

  it("moving_average_variables lists what is averaged", function()
    local averaged, _ = cg.Variable(1), cg.Variable(2)
    cg.train.ExponentialMovingAverage(0.9):apply({ averaged })
    local listed = cg.moving_average_variables()
    assert.is_true(#listed == 1 and listed[1] == averaged)
  end)

  it("python_io.TFRecordWriter writes what a TFRecordDataset reads", function()
    local path = support.folder() .. "/records"
    cg.with(cg.python_io.TFRecordWriter(path), function(writer) writer:write("one") end)
    assert.equal("one", support.evaluate(cg.data.TFRecordDataset(path):make_one_shot_iterator():get_next()))
  end)
end)
