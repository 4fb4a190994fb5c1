local cg = require("cg")
local imported = require("support.imported")
local support = require("support")

describe("TensorFlow's branches, loops, variables and datasets", function()
  it("give its values and gradients and train as there, also once we have exported them", function()
    support.needs(pending, "oracle")
    local folder = support.folder()
    support.oracle("export_control_flow.py", folder)
    local names = cg.gfile.ListDirectory(folder)
    assert.are.equal(34, #names)
    for _, name in ipairs(names) do
      local succeeded, problem = pcall(function()
        local once = imported.replay(folder .. "/" .. name)
        local twice = imported.replay(folder .. "/" .. name, once)
        assert.is_true(
          twice:ByteSize() < once:ByteSize() * 1.01 + 1000,
          "the graph grows when it is imported"
        )
      end)
      assert(succeeded, name .. ": " .. tostring(problem))
    end
  end)
end)
