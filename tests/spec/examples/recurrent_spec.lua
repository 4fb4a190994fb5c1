local support = require("support")

local function example(command) return support.shell("$cglua --seed 1 examples/" .. command) end

describe("the example", function()
  it("char_rnn.lua learns a text, and samples it in whole characters #slow", function()
    local line = "früh übt sich, 损失 fällt; "
    local path = support.write(support.folder() .. "/text", line:rep(40))
    local options = " --steps 100 --units 32 --layers 1 --temperature 0.1 --length 60 --prime früh"
    local out = support.output(example("char_rnn.lua --text " .. path .. options))
    support.contains(out, "1000 characters, of 16 kinds", "Sample:\n" .. line:rep(2))
    assert.is_true(tonumber(out:match("Step 100: loss (%S+)")) < 0.2, out)
  end)

  it("char_rnn.lua explains a text that is too short, and a start that is not in it", function()
    local path = support.write(support.folder() .. "/text", "short")
    support.contains(example("char_rnn.lua --text " .. path).err, "more than 48 characters")
    support.write(path, ("abc"):rep(20))
    support.contains(example("char_rnn.lua --prime z --text " .. path).err, "'z' is not in the text")
  end)

  it("mnist_lstm.lua passes 0.97 #slow", function()
    support.needs(pending, "mnist")
    local out = support.output(example("mnist_lstm.lua --log_dir " .. support.folder()))
    assert.is_true(tonumber(out:match("Test accuracy: (%S+)")) > 0.97, out)
  end)
end)
