local support = require("support")

describe("TensorFlow", function()
  it("runs our Print nodes, and writes the text that we do", function()
    support.needs(pending, "oracle")
    local path = support.folder() .. "/graph.pb"
    support.output(support.shell("$cglua tests/support/printed.lua " .. path))
    assert.equal(support.read("tests/files/printed.txt"), support.oracle("run_prints.py", path))
  end)
end)
